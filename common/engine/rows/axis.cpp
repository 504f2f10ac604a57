#include "clgauge/axis.hpp"

#include <fmt/format.h>

#include "clgauge/device.hpp"
#include "support/quantities.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

std::vector<std::string> as_text(const std::vector<std::int64_t>& numbers) {
  std::vector<std::string> values(numbers.size());
  std::ranges::transform(numbers, values.begin(), [](auto value) { return std::to_string(value); });
  return values;
}

}  // namespace

std::vector<std::string> axis_definition::parse(const std::string& text) const {
  const std::string dashed = "--" + flag_name();
  if (all && lower_case(trim(text)) == "all") return {"all"};
  std::vector<std::string> given =
      is_integer ? as_text(parse_integers(dashed, text)) : parse_list(dashed, text);
  for (const std::string& value : given) {
    if (std::ranges::any_of(value, [](char c) { return c == '/' || c < ' ' || c > '~'; })) {
      throw bad_value(dashed, value, "a row's name takes printable ASCII other than '/'");
    }
    if (const std::string why = refusal ? refusal(value) : ""; !why.empty()) {
      throw bad_value(dashed, value, why);
    }
  }
  return given;
}

axis_definition integer_axis(std::string name, const std::vector<std::int64_t>& values,
                             std::string help, std::int64_t least, std::int64_t most) {
  return {std::move(name), as_text(values), std::move(help), true, [=](const std::string& text) {
            const std::int64_t value = std::stoll(text);
            return value >= least && value <= most
                       ? ""
                       : fmt::format("expected a whole number from {} to {}", least, most);
          }};
}

axis_definition text_axis(std::string name, std::vector<std::string> values, std::string help) {
  return {std::move(name), std::move(values), std::move(help)};
}

axis_definition work_group_axis() {
  axis_definition axis = integer_axis("wg", {32, 128, 256},
                                      "Work-group sizes of kernel rows: 64,256, 16..1024 or all");
  axis.flag = "work_group_sizes";
  axis.is_work_group_size = true;
  axis.all = [](const device& device) {
    const std::size_t most = device.info().max_work_group_size();
    return as_text(parse_integers("", fmt::format("{}..{}", std::min(most, 16UL), most)));
  };
  return axis;
}

}  // namespace clgauge
