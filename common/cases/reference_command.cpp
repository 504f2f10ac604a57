#include "cases/reference_command.hpp"

#include <fmt/format.h>

#include "model/json.hpp"
#include "support/files.hpp"
#include "support/shell.hpp"
#include "support/text.hpp"

namespace clgauge::cases {
namespace {

json shape_as_json(const description& described, const parameter_values& parameters) {
  json shape = json::object();
  for (const axis_definition& axis : described.shape)
    shape[axis.name] = std::stoll(parameters.at(axis.name));
  for (const auto& [name, value] : described.derived) {
    shape[name] = std::visit([](auto each) { return json(each); }, value.value(parameters));
  }
  return shape;
}

}  // namespace

void run_reference_command(const description& described, const parameter_values& parameters,
                           std::deque<case_array>& arrays) {
  namespace fs = std::filesystem;
  const temporary_folder folder("clgauge-reference");
  const auto file_of = [&](const case_array& array) {
    return folder.path() / (array.data().name + ".npy");
  };
  // An `inout` comes back in the file that it went in, so a file's age tells whether it has.
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(2);
  output_file(folder.path() / "shape.json").write(json_text(shape_as_json(described, parameters)));
  for (const case_array& array : arrays) {
    if (array.data().role != data_role::input && array.data().role != data_role::inout) continue;
    write_npy(file_of(array), *array.data().type, array.all_initial(), array.extents());
    fs::last_write_time(file_of(array), long_ago);
  }

  std::string command;
  for (const std::string& word : described.reference_command) command += shell_quote(word) + " ";
  const shell_result ran = run_shell(fs::absolute(described.path).parent_path(),
                                     command + shell_quote(folder.path().string()) + " 2>&1");
  const auto failure = [&](const std::string& what) {
    const std::string_view printed = trim(ran.output);
    constexpr std::size_t most_letters = 2000;
    return failed_reference(
        fmt::format("{}: the reference `{}` {}{}{}", described.reference_origin, trim(command),
                    what, printed.empty() ? "" : ":\n",
                    printed.substr(printed.size() - std::min(printed.size(), most_letters))));
  };
  if (!ran.has_succeeded) throw failure("failed");
  for (case_array& array : arrays) {
    if (!array.data().is_checked()) continue;
    if (!fs::exists(file_of(array)) ||
        fs::last_write_time(file_of(array)) < long_ago + std::chrono::hours(1)) {
      throw failure(fmt::format("wrote no {}.npy", array.data().name));
    }
    const array_file written(file_of(array), array.data().type);
    array.expect_size_of(written);
    written.read(array.all_expected().data());
  }
}

}  // namespace clgauge::cases
