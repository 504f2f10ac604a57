#pragma once

#include <concepts>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/detail/problem.hpp"

namespace clgauge {

/// The summary gives each speed as a multiple of the `baseline`'s, and compares the `featured`
/// implementation with the fastest `peer`. A `context` implementation is only shown.
enum class role { peer, baseline, featured, context };

/// What an implementation returns: the work to time. Any callable converts to one.
struct call {
  call() = default;

  template <std::invocable Work>
  call(Work work) : timed(std::move(work)) {}

  std::function<void()> timed;

  /// Untimed, before each call. It needs `implementation_options::one_at_a_time`.
  std::function<void()> before;

  /// Untimed, once the outputs are poisoned: spoils any other place where a result lingers.
  std::function<void()> poison;

  /// Untimed, before each check: brings a result that lives elsewhere into the outputs.
  std::function<void()> collect;
};

/// Some names imply options: `std` runs on the host, `pinned` on page-locked host memory, and
/// `boost` takes counts below 2^31.
struct implementation_options {
  std::vector<axis_definition> axes{};

  /// Why a row is left out, or "".
  std::function<std::string(const row&)> cannot_run{};

  /// Sizes at which its code takes another path, such as a tile's. The tests try those around them.
  std::function<std::vector<std::size_t>(const row&)> boundaries{};

  std::optional<placement> memory{};
  std::optional<std::size_t> max_elements{};

  /// The memory that it allocates itself, as a multiple of its largest argument.
  double scratch = 0;

  /// The host does part of the job, so the device's timestamps would give a false time.
  bool works_on_host = false;

  /// Calls cannot be queued back to back.
  bool one_at_a_time = false;

  /// What the summary compares it with. A `peer` unless its name implies another.
  std::optional<clgauge::role> role{};
};

struct implementation_entry {
  std::string operation;
  std::string name;
  std::string origin;  ///< File and line.
  implementation_options options;

  /// One for each of the operation's types.
  std::vector<call (*)(problem&, compute::command_queue&, const row&)> prepare;
};

struct operation_entry {
  std::string name;
  std::string origin;
  std::vector<const element_type*> types;
  std::vector<std::unique_ptr<problem> (*)(const row&)> declare;  ///< One for each type.
  std::string description{};
  std::vector<axis_definition> axes{};
  std::vector<std::string> patterns = standard_patterns;
  std::vector<std::size_t> sizes{};
  std::size_t max_default_size = std::numeric_limits<std::size_t>::max();
  std::size_t max_default_size_on_cpu = std::numeric_limits<std::size_t>::max();
  std::vector<const implementation_entry*> implementations{};

  std::size_t index_of(const element_type& type) const;
};

/// What may follow CLGAUGE_OPERATION(...).
class operation_builder {
 public:
  explicit operation_builder(operation_entry entry);

  /// One line for `--list_operations`.
  operation_builder description(std::string text) const;
  operation_builder axis(axis_definition axis) const;
  operation_builder axes(const std::vector<axis_definition>& axes) const;

  /// Further values of `--input`, which the inputs' generators know and the tests try.
  operation_builder patterns(const std::vector<std::string>& names) const;

  /// The default sizes of both suites, instead of the usual ones.
  operation_builder sizes(std::vector<std::size_t> sizes) const;

  /// Leaves out the usual sizes above these, for an operation with a slow implementation.
  operation_builder max_default_size(std::size_t on_cpu, std::size_t elsewhere) const;

 private:
  operation_entry* entry_;
};

bool add_implementation(implementation_entry entry);

/// All operations by name, with their implementations. Throws usage_error for a duplicate name.
const std::vector<const operation_entry*>& operations();

/// The axes of all operations and implementations.
std::vector<const axis_definition*> all_axes();

/// The git revision of the suite's own sources, which `clgauge_add_suites` records.
std::string& suite_revision();
bool record_revision(const char* revision);

/// The release of each peer's library, by name, for the results' context.
std::map<std::string, std::string>& peer_versions();

std::unique_ptr<problem> declare(const row& row);

}  // namespace clgauge
