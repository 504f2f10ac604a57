#include "cases/export/exported_case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "cases/case_problem.hpp"
#include "cases/launch.hpp"
#include "cases/parameters.hpp"
#include "engine/data/lanes.hpp"
#include "engine/kernels/kernel_reading.hpp"
#include "main.c.hpp"
#include "support/files.hpp"

namespace clgauge::cases {
namespace {

constexpr const char* readme_of_export =
    R"(This folder runs one OpenCL kernel case, and says whether its result is right:

  {0}

It needs a C compiler, and OpenCL's headers and loader. Run it in this folder:

  cc main.c -o reproduce -lOpenCL
  ./reproduce        # on the first GPU, or else the first device
  ./reproduce 1      # on the device that it lists with that number

It prints PASSED and the time, and exits 0; or the wrong values, and exits 1; or an
OpenCL error, and exits 2.

The .bin files hold the data that the kernel was given, and the expected results.
For a recorded case, those are the data of whoever ran the program. Check that
they may be shared before you pass this folder on.

The sources hold only the functions and constants that the kernel reaches, with
their macros expanded as for {1}.
case.h has the arguments, the work sizes and the tolerances.
)";

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// A string of C. An octal escape has a fixed length, so no later letter can join it.
std::string c_string(std::string_view bytes) {
  std::string text = "\"";
  for (const unsigned char each : bytes) {
    const bool is_plain = each >= ' ' && each <= '~' && each != '"' && each != '\\' && each != '?';
    text += is_plain ? std::string(1, static_cast<char>(each)) : fmt::format("\\{:03o}", each);
  }
  return text + '"';
}

std::string three_sizes(std::vector<std::size_t> sizes) {
  sizes.resize(3);
  return fmt::format("{{{}}}", fmt::join(sizes, ", "));
}

class folder_writer {
 public:
  folder_writer(const case_problem& problem, std::filesystem::path folder)
      : problem_(problem),
        folder_(std::move(folder)),
        parameters_(parameters_of(problem.described(), problem.row())) {}

  /// `rounding` has the further error that each lane of each array may have.
  void write(const std::vector<std::vector<double>>& rounding) && {
    const row& row = problem_.row();
    const std::vector<launch_description>& launches = run_of(problem_.described(), row).launches;
    const std::vector<kernel> kernels = prepare_kernels(problem_.described(), launches, parameters_,
                                                        problem_.arrays(), *row.device);
    std::vector<std::string> launch_lines;
    for (const auto& [launch, prepared] : std::views::zip(launches, kernels)) {
      launch_lines.push_back(add_launch(launch, prepared, launch_lines.size()));
    }
    std::vector<std::string> array_lines;
    for (const case_array& array : problem_.arrays()) {
      array_lines.push_back(add_array(array, array_lines.size(), rounding[array_lines.size()]));
    }
    if (std::ranges::any_of(problem_.described().data, &data_description::is_in_svm)) {
      tables_ += "\n#define USES_SVM\n";
    }
    add_table("array arrays", array_lines);
    add_table("launch launches", launch_lines);
    save("case.h", tables_);
    save("main.c", main_c.text);
    const compute::device& info = row.device->info();
    save("README.txt",
         fmt::format(readme_of_export, row.name(),
                     fmt::format("{}, driver {}", info.name(), info.driver_version())));
  }

 private:
  /// Returns the name as a string of C.
  std::string save(const std::string& name, std::string_view content) const {
    output_file(folder_ / name).write(std::string(content));
    return c_string(name);
  }

  void add_table(const std::string& declaration, const std::vector<std::string>& lines) {
    tables_ += fmt::format("\nstatic const struct {}[] = {{\n    {{{}}},\n}};\n", declaration,
                           fmt::join(lines, "},\n    {"));
  }

  std::string add_array(const case_array& array, std::size_t index,
                        std::span<const double> rounding) {
    const data_description& data = array.data();
    const element_type& type = *data.type;
    const tolerance bounds = data.is_checked() ? array.tolerance : tolerance();
    std::vector<std::string> fields;
    for (const field& run : fields_of(type)) {
      const element_type& lane = *run.scalar;
      fields.push_back(fmt::format(
          "'{}', {}, {}, {}, {:d}",
          lane.is_floating                    ? 'f'
          : lane.opencl_name.starts_with('u') ? 'u'
                                              : 'i',
          run.offset, lane.size, run.count,
          (bounds.is_exact() && rounding.empty()) || lane.is_floating != type.is_floating));
    }
    add_table(fmt::format("field fields_{}", index), fields);

    // The number keeps the names apart where a file system ignores their case.
    const std::string stem = fmt::format("{}-{}", index, data.name);
    std::vector<std::byte> initial(std::from_range, array.all_initial());
    initial.resize(array.size() * type.size, std::byte{0xFF});
    tolerance widest = bounds;
    if (!rounding.empty()) widest.absolute += std::ranges::max(rounding);
    if (data.role == data_role::output) widest.poison(type, array.all_expected(), initial.data());
    const std::string initial_file = save(stem + ".bin", as_text(initial));
    const std::string expected_file =
        data.is_checked() ? save(stem + "-expected.bin", as_text(array.all_expected()))
        : data.role == data_role::input ? initial_file
                                        : "NULL";
    const std::string rounding_file =
        rounding.empty() ? "NULL" : save(stem + "-rounding.bin", as_text(std::as_bytes(rounding)));
    const image_layout format = data.image.value_or(image_layout());
    std::vector<std::size_t> extents(array.extents().rbegin(), array.extents().rend());
    if (!data.image) extents.clear();
    return fmt::format(
        "{}, {}, {}, {}, {}, {}, fields_{}, {}, {}, {}, {:d}, {}, {{{:#x}, {:#x}}}, {:#x}, {:d}",
        c_string(data.name), initial_file, expected_file, rounding_file, array.size(), type.size,
        index, fields.size(), bounds.absolute, bounds.relative, data.is_in_any_order,
        three_sizes(extents), format.channel_order, format.channel_type, format.image_type,
        data.is_in_svm);
  }

  static std::string argument_line(const argument_description& written,
                                   const kernel::argument& given) {
    if (const auto* sampler = std::get_if<sampler_argument>(&written.form)) {
      return fmt::format("SAMPLER, {{{:d}, {:#x}, {:#x}}}, NULL", sampler->is_normalized,
                         sampler->addressing, sampler->filter);
    }
    if (std::holds_alternative<null_argument>(written.form)) return "BYTES, {sizeof(cl_mem)}, NULL";
    return fmt::format("BYTES, {{{}}}, {}", given.size,
                       given.value.empty() ? "NULL" : c_string(as_text(given.value)));
  }

  std::string argument_line(const data_argument& data) const {
    const bool is_svm = problem_.described().data[data.index].is_in_svm;
    if (!data.offset && !data.size && !is_svm)
      return fmt::format("WHOLE_ARRAY, {{{}}}, NULL", data.index);
    const auto [offset, size] = part_of(data, problem_.arrays()[data.index], parameters_);
    return fmt::format("{}, {{{}, {}, {}}}, NULL", is_svm ? "SVM_POINTER" : "PART_OF_ARRAY",
                       data.index, offset, size);
  }

  std::string add_launch(const launch_description& launch, const kernel& prepared,
                         std::size_t index) {
    device& device = *problem_.row().device;
    const program_source program = program_for(problem_.described(), launch, parameters_);
    const program_source::unit reached{
        read_kernels(device, program, launch.kernel).at(0).reached_source,
        source::options_after_preprocessing(program.units[0].options)};
    // Whoever gets the folder should not be the first to find that it does not build.
    device.program({.units = {reached}, .shows_warnings = false}).create_kernel(launch.kernel);

    std::vector<std::string> arguments;
    for (const auto& [written, given] : std::views::zip(launch.arguments, prepared.arguments())) {
      const auto* data = std::get_if<data_argument>(&written.form);
      arguments.push_back(data != nullptr ? argument_line(*data) : argument_line(written, given));
    }
    const std::string table = arguments.empty() ? "NULL" : fmt::format("arguments_{}", index);
    if (!arguments.empty()) add_table("argument " + table, arguments);
    const std::vector<std::size_t>& global = prepared.global_size();
    return fmt::format("{}, {}, {}, {}, {}, {}, {}, {}, {}",
                       save(fmt::format("kernel-{}.cl", index), reached.text),
                       c_string(reached.options), c_string(launch.kernel),
                       std::ranges::contains(global, 0) ? 0 : global.size(),
                       three_sizes(prepared.global_offset()), three_sizes(global),
                       three_sizes(prepared.local_size()), table, arguments.size());
  }

  const case_problem& problem_;
  std::filesystem::path folder_;
  parameter_values parameters_;
  std::string tables_ = "/* main.c declares these structs. */\n";
};

}  // namespace

void export_case(const row& row, const std::filesystem::path& folder) {
  const std::unique_ptr<problem> declared = declare(row);
  auto& problem = static_cast<case_problem&>(*declared);
  problem.generate_inputs();
  problem.compute_reference();
  problem.place(*row.device, {});
  const auto rounding = problem.expect_what_holds_on_any_device();
  folder_writer(problem, folder).write(rounding);
}

}  // namespace clgauge::cases
