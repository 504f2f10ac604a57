#pragma once

#include <boost/compute/command_queue.hpp>
#include <boost/compute/context.hpp>
#include <boost/compute/device.hpp>
#include <boost/compute/program.hpp>
#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <typeindex>

#include "clgauge/detail/program_source.hpp"

namespace clgauge {

namespace compute = boost::compute;

/// The chosen OpenCL device, and what all of its rows share. Listing rows needs no context, so
/// that is made at first use.
class device {
 public:
  /// `kernel_dir`, unless empty, is where kernels are read from instead of the program's copies.
  explicit device(compute::device info, bool profiling = false,
                  std::filesystem::path kernel_dir = {});
  device(const device&) = delete;
  device& operator=(const device&) = delete;

  const compute::device& info() const { return info_; }
  const std::filesystem::path& kernel_dir() const { return kernel_dir_; }
  bool is_cpu() const;
  bool shares_host_memory() const;

  /// Whether it is a simulator that reports any access outside a buffer by itself.
  bool checks_bounds() const;

  const compute::context& context();

  /// Queue 0 is the one that implementations are given.
  compute::command_queue& queue(std::size_t index = 0);

  /// Builds the program, unless it is one of the latest, and shows the compiler's warnings on
  /// stderr.
  compute::program program(const program_source& source);
  compute::program program(const std::string& text, const std::string& options) {
    return program({.units = {{text, options}}});
  }

  /// This device's one `Resource`, made from `*this` at first use.
  template <class Resource>
  Resource& shared() {
    std::shared_ptr<void>& resource = resources_[typeid(Resource)];
    if (!resource) resource = std::make_shared<Resource>(*this);
    return *static_cast<Resource*>(resource.get());
  }

 private:
  compute::device info_;
  bool profiling_;
  std::filesystem::path kernel_dir_;
  compute::context context_;
  std::map<std::size_t, compute::command_queue> queues_;
  std::list<std::pair<program_source, compute::program>> programs_;  ///< The latest used first.
  std::map<std::type_index, std::shared_ptr<void>> resources_;
};

}  // namespace clgauge
