#pragma once

// Values as people type them after a flag. Each parser throws usage_error, naming `flag`.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/errors.hpp"

namespace clgauge {

inline constexpr std::int64_t max_count = std::int64_t{1} << 40;
inline constexpr std::size_t max_list_length = 10'000;

usage_error bad_value(const std::string& flag, const std::string& text, std::string_view cause);

/// "5%" or "5", as a fraction. A bare "0.05" could mean either, and is refused.
double parse_percent(const std::string& flag, const std::string& text);

/// "90", "90s", "250ms" or "5m".
double parse_seconds(const std::string& flag, const std::string& text);

struct time_limit {
  double seconds = 0;
  bool is_soft = false;  ///< What is still undecided then may go on past it.
};

/// A time, with "+" after it for a soft limit.
time_limit parse_time_limit(const std::string& text);

/// As `parse_positive`, and "200MB" and "200MiB" are "200M".
std::int64_t parse_bytes(const std::string& flag, const std::string& text);

/// The words of a command as a shell would split it, with `env` before any leading VAR=value.
std::vector<std::string> parse_command(const std::string& flag, const std::string& text);

/// The values between commas, each once.
std::vector<std::string> parse_list(const std::string& flag, const std::string& text);

/// A list of "4096", "-3", "64K", "1e6", "2^20", "2^24+1" or doubling ranges such as "2^10..2^28".
std::vector<std::int64_t> parse_integers(const std::string& flag, const std::string& text);

/// One whole number from 1 to `most`.
std::int64_t parse_positive(const std::string& flag, const std::string& text, std::int64_t most);

/// One of `choices`, typed in any letter case.
std::string parse_choice(const std::string& flag, const std::string& text,
                         const std::vector<std::string>& choices);

}  // namespace clgauge
