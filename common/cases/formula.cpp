#include "cases/formula.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "engine/data/lanes.hpp"
#include "support/quantities.hpp"

namespace clgauge::cases {

void formula::refuse(const std::string& cause) const {
  throw usage_error(fmt::format("{}: {}", origin, cause));
}

std::vector<std::string> formula::names() const {
  const auto* written = std::get_if<expression>(&content);
  return written == nullptr ? std::vector<std::string>() : written->names();
}

std::string formula::text() const {
  if (const auto* written = std::get_if<expression>(&content)) return written->text();
  return text_of(std::get<number>(content));
}

number formula::value(const parameter_values& parameters) const try {
  const auto* written = std::get_if<expression>(&content);
  if (written == nullptr) return std::get<number>(content);
  return written->evaluate(
      [&](const std::string& name) { return std::stoll(parameters.at(name)); });
} catch (const expression_error& error) {
  refuse(error.what());
}

std::int64_t formula::whole(const parameter_values& parameters) const {
  const number result = value(parameters);
  if (const auto* exact = std::get_if<std::int64_t>(&result)) return *exact;
  const double real = as_real(result);
  if (real == std::trunc(real) && std::abs(real) < 0x1p63) return static_cast<std::int64_t>(real);
  refuse(fmt::format("'{}' is {}, where a whole number of 64 bits is needed", text(), real));
}

std::size_t formula::count(const parameter_values& parameters, std::int64_t least) const {
  const std::int64_t result = whole(parameters);
  if (result >= least && result <= max_count) return static_cast<std::size_t>(result);
  refuse(fmt::format("'{}' is {}, and must be from {} to 2^40", text(), result, least));
}

void store(const formula& value, const parameter_values& parameters, const element_type& scalar,
           std::byte* to) {
  with_scalar_type(scalar, [&]<class T>(T stored) {
    bool fits = true;
    if constexpr (std::is_integral_v<T>) {
      const std::int64_t exact = value.whole(parameters);
      fits = std::in_range<T>(exact);
      stored = static_cast<T>(exact);
    } else {
      const double real = as_real(value.value(parameters));
      stored = static_cast<T>(real);
      fits = std::isfinite(+stored) || !std::isfinite(real);
    }
    if (!fits) {
      value.refuse(fmt::format("'{}' is {:.17g}, which does not fit the type {}", value.text(),
                               as_real(value.value(parameters)), scalar.opencl_name));
    }
    std::memcpy(to, &stored, sizeof stored);
  });
}

std::vector<std::byte> literal::as(const element_type& type,
                                   const parameter_values& parameters) const {
  std::vector<std::byte> bytes(type.size);
  for (const field& run : fields_of(type)) {
    if (!has_field(run.name)) continue;  // It stays zero, as in C.
    const std::vector<formula>& values = of_field(run.name);
    if (values.size() != 1 && values.size() != run.count) {
      throw usage_error(fmt::format("{}: {} has {} lanes, and there are {} numbers", origin,
                                    run.name.empty() ? type.opencl_name : run.name, run.count,
                                    values.size()));
    }
    for (std::size_t lane = 0; lane < run.count; ++lane) {
      store(values[lane % values.size()], parameters, *run.scalar,
            &bytes[run.offset + lane * run.scalar->size]);
    }
  }
  return bytes;
}

}  // namespace clgauge::cases
