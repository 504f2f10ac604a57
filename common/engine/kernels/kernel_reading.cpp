#include "engine/kernels/kernel_reading.hpp"

#include <fmt/format.h>

#include <boost/compute/buffer.hpp>

#include "clgauge/opencl_errors.hpp"
#include "engine/kernels/program_build.hpp"
#include "engine/kernels/source_units.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

/// Lines of NAME=VALUE, for those of `names` that the device's compiler defines.
std::string ask_for_macros(device& device, const std::vector<std::string>& names,
                           const std::string& options) try {
  std::string text =
      "#define clgauge_quoted(text) #text\n"
      "#define clgauge_expanded(name) clgauge_quoted(name)\n"
      "__constant char clgauge_macros[] =\n";
  for (const std::string& name : names) {
    text += fmt::format("#ifdef {0}\n\"{0}=\" clgauge_expanded({0}) \"\\n\"\n#endif\n", name);
  }
  std::string answer(1 << 16, '\0');
  text += fmt::format(
      "\"\";\n__kernel void clgauge_macro_probe(__global char* clgauge_copy) {{\n"
      "for (uint at = 0; at < sizeof clgauge_macros && at < {}; ++at) "
      "clgauge_copy[at] = clgauge_macros[at];\n}}\n",
      answer.size());
  compute::kernel probe =
      device.program(text, options + " -w").create_kernel("clgauge_macro_probe");
  const compute::buffer copy(device.context(), answer.size());
  probe.set_arg(0, copy);
  device.queue().enqueue_1d_range_kernel(probe, 0, 1, 1);
  device.queue().enqueue_read_buffer(copy, 0, answer.size(), answer.data());
  return answer.substr(0, answer.find('\0'));
} catch (const compute::opencl_error& error) {
  throw source::unreadable("the driver does not tell its macros: " +
                           first_error(clgauge::describe(error)));
}

}  // namespace

std::vector<source::kernel_reading> read_kernels(device& device, const program_source& program,
                                                 const std::string& name) {
  if (program.units.size() > 1)
    throw source::unreadable("its program is linked from several units");
  const program_source::unit& unit = program.units[0];
  source::request wanted{unit.text, unit.options + program.tuning_options, name};
  wanted.undefined = source::names_to_ask_driver(all_text_of(unit));
  const std::string macros =
      ask_for_macros(device, wanted.undefined, source::options_after_preprocessing(wanted.options));
  for (const std::string& line : split(macros, '\n')) {
    const std::size_t equals = line.find('=');
    if (equals != std::string::npos)
      wanted.macros[line.substr(0, equals)] = line.substr(equals + 1);
  }
  std::optional<sources_on_disk> files;
  if (unit.copies) files.emplace(*unit.copies);
  return source::read_kernels(wanted, !program.has_open_includes);
}

}  // namespace clgauge
