#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clgauge::model {

/// The value that a row has on one axis.
struct axis_value {
  std::string name;
  std::string text;
  bool is_integer = false;
  bool is_in_name = true;  ///< False for the default of an axis that few people change.
};

/// What an implementation is there for, which decides what the summary compares it with.
enum class role {
  peer,      ///< A rival of the featured implementation.
  baseline,  ///< Every other implementation's speed is given as a multiple of this one's.
  featured,  ///< Compared with the fastest peer, and with its limit.
  context,   ///< Shown, but no rival: another kind of memory, or the host.
};

inline constexpr const char* default_input = "random";
inline constexpr const char* default_timer = "wall";
inline constexpr const char* default_cache = "warm";

/// One implementation of one operation, with every parameter fixed. Any worker that knows the
/// operation can run it from this description.
struct row_description {
  std::string operation;
  std::string implementation;

  // The problem.
  std::string type;  ///< Empty for a case, whose size is given by its parameters and not by `n`.
  std::uint64_t n = 0;
  std::string input;  ///< Empty if a 0.1.0 suite described the row: it gives axes only as `name`.
  std::uint64_t seed = 0;
  std::vector<axis_value> parameters;

  /// Settings of the implementation, which must not change the answer.
  std::vector<axis_value> tuning;

  // How it is timed.
  std::string timer = default_timer;
  std::string cache = default_cache;

  // Printed from the members above by `set_names`, and never parsed.
  std::string name;
  std::string problem;  ///< Equal for the rows that solve the same problem.

  // What the worker that listed the row knows of it.
  model::role role = role::peer;
  double bytes = 0;  ///< Per call, as are `items` and `flops`.
  double items = 0;
  double flops = 0;
  bool uses_float64 = false;
  /// What the bytes cross: "device", "local" or "host" memory, or the "link".
  std::string data_path;
  bool may_fit_in_cache = false;
  double memory_share = 0;  ///< How much of the usable memory it needs, from 0 to 1.
  /// What gives the right outputs: "host" code, a "kernel", the "same kernel", "files", a
  /// "command" or a "recording". Empty if a 0.1.0 suite described the row.
  std::string reference;
  /// For a recorded case: its kernel's part of the program's kernel time, from 0 to 1.
  double program_share = 0;
  std::string reproduce;  ///< Flags, quoted for a shell, that run this row alone.
};

/// Sets `name` and `problem`.
void set_names(row_description& row);

}  // namespace clgauge::model
