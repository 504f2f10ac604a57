#pragma once

#include <boost/compute/device.hpp>
#include <string>

namespace clgauge {

/// A table of every device. Throws usage_error if there is none.
std::string list_devices();

/// `choice` is an index, "cpu", "gpu" or part of a name; empty means the first GPU, else the first
/// device. Throws usage_error if nothing matches.
boost::compute::device choose_device(const std::string& choice);

/// The name of an AMD card, or "".
std::string board_of(const boost::compute::device& device);

/// "cpu", "gpu" or "accelerator".
std::string kind_of(const boost::compute::device& device);

}  // namespace clgauge
