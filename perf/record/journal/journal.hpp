#pragma once

// How the layer, which runs inside the recorded program, reports to perf_record.
//
// Each process appends entries to a journal of its own: a folder of segments named 0, 1, 2 and so
// on. A segment is a mapped file, so that its entries survive a crash and cost no system call.
// Both sides come from one build, so the format may change freely.

#include <CL/cl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "model/json.hpp"

namespace clgauge::record {

/// The layer's settings, as JSON. Without this variable the layer does nothing.
inline constexpr const char* settings_variable = "CLGAUGE_RECORD_SETTINGS";

struct layer_settings {
  std::string journals;  ///< The folder in which each process makes its journal.
  std::string store;     ///< The folder for data and sources, each named by its hash.
  bool captures = false;
  std::uint64_t max_bytes = 0;         ///< Of the store.
  std::vector<std::string> kernels{};  ///< If there are any, only these are captured.
};

enum class entry_kind : std::uint32_t {
  end,  ///< The rest of the segment is unused.
  command,
  process,
  queue,  ///< Its payload is a device_identity.
  kernel,
  host_step,
  snapshot,
  refusal,
  note,
  command_sum,
};

/// The payload follows: a command or a sum of them as it lies in memory, or any other entry as
/// JSON.
struct entry_header {
  entry_kind kind;  ///< Written last, so that a crash leaves no half of an entry.
  std::uint32_t payload_bytes;
};

constexpr std::size_t entry_bytes(std::size_t payload_bytes) {
  return sizeof(entry_header) + (payload_bytes + 7) / 8 * 8;
}

/// What tells devices apart, in any process. The name alone does not: AMD's drivers give several
/// cards the name of their architecture, such as gfx1100, and two drivers may offer one device.
struct device_identity {
  std::string name;
  std::string board;  ///< The card's own name. Only AMD's drivers tell it.
  std::uint32_t compute_units = 0;
  std::string driver;

  // NOLINTNEXTLINE(modernize-use-nullptr): it misreads the comparison that the compiler writes.
  auto operator<=>(const device_identity&) const = default;

  /// The name, with the board if there is one.
  std::string label() const { return board.empty() ? name : name + " (" + board + ")"; }
};

/// `get_info` is a parameter because the layer must not call the loader's function.
device_identity identity_of(cl_device_id device, decltype(&clGetDeviceInfo) get_info);

struct work_size {
  std::array<std::uint64_t, 3> global{1, 1, 1};
  std::array<std::uint32_t, 3> local{};  ///< Zeros if the driver picks.
  std::uint32_t dimensions = 1;

  std::uint64_t items() const { return global[0] * global[1] * global[2]; }

  /// Equal for all sizes between two powers of two of work-items.
  int scale() const { return std::bit_width(items()); }

  // NOLINTNEXTLINE(modernize-use-nullptr): it misreads the comparison that the compiler writes.
  auto operator<=>(const work_size&) const = default;
};

// All times are nanoseconds of the host's steady clock. Queues and kernels are numbered from 0 in
// each journal, in the order of their entries.

/// A command that has completed.
struct command_entry {
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::uint32_t queue = 0;
  std::uint32_t type = 0;             ///< A cl_command_type.
  std::uint64_t kernel_or_bytes = 0;  ///< Which kernel was launched, or what a transfer moved.
  work_size size{};

  bool is_launch() const { return type == CL_COMMAND_NDRANGE_KERNEL; }
};

/// What perf_record leaves of similar commands once it has read them, to keep a long journal small.
struct command_sum {
  command_entry total{};  ///< The first of them, with the duration and the bytes of all.
  std::uint64_t count = 0;
};

struct process_entry {
  int id = 0;
  std::string program;
};

struct kernel_entry {
  std::string function;
  std::string program;  ///< A hash of sources and options, which is the same in every process.
};

/// Time that a thread of the host has spent.
struct host_step_entry {
  bool is_build = false;  ///< Otherwise the layer took a snapshot.
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::string failure{};  ///< Of a build: the driver's error code, and then the log's lines.
};

/// What was compiled in one go, as a tree of files. All paths are relative to its top.
struct compiled_unit {
  std::string options;  ///< Without -I.
  std::string source;   ///< The path of the program's own text.
  std::vector<std::string> include_folders{};
  std::map<std::string, std::string> files{};  ///< In a snapshot, each path's name in the store.
};

/// An image, a range of a buffer, or an allocation of shared virtual memory, that a launch could
/// reach.
struct saved_memory {
  std::uint64_t bytes = 0;
  std::string before{};  ///< Its name in the store.
  std::string after{};
  std::vector<std::uint64_t> image_extents{};  ///< Empty for a buffer.
  std::uint32_t image_type = 0;
  std::uint32_t channel_order = 0;
  std::uint32_t channel_type = 0;
  bool is_read_only = false;  ///< Each argument that reaches it was made with CL_MEM_READ_ONLY.
  bool is_svm = false;

  bool is_changed() const { return before != after; }
  bool is_image() const { return !image_extents.empty(); }
};

/// The layer does not know what the kernel declares. A value that equals the handle of a memory
/// object or of a sampler is described both ways.
struct saved_argument {
  std::uint64_t bytes = 0;
  std::vector<std::uint8_t> value{};  ///< Empty for local memory, and for a null pointer.
  int memory = -1;                    ///< An index into `memories`.
  std::uint64_t memory_offset = 0;
  std::uint64_t memory_bytes = 0;
  std::vector<std::uint32_t> sampler{};  ///< Normalized coordinates, addressing and filter.
  bool is_svm = false;                   ///< `value` is a pointer into shared virtual memory.
};

/// One launch, with all that is needed to repeat it.
struct snapshot_entry {
  std::uint64_t kernel = 0;
  std::uint64_t launch = 0;  ///< Which of the kernel's launches in its process, from 1.
  device_identity target{};
  work_size size{};
  std::array<std::uint64_t, 3> offset{};
  double seconds = 0;
  std::vector<compiled_unit> units{};
  std::string link_options{};
  std::vector<saved_memory> memories{};
  std::vector<saved_argument> arguments{};

  bool changes_data() const { return std::ranges::any_of(memories, &saved_memory::is_changed); }
};

inline constexpr const char* nothing_changed = "none of the launches tried changed any data";

/// Why a launch gave no snapshot.
struct refusal_entry {
  std::uint64_t kernel = 0;
  std::string reason;
};

CLGAUGE_DECLARE_JSON(layer_settings);
CLGAUGE_DECLARE_JSON(device_identity);
CLGAUGE_DECLARE_JSON(work_size);
CLGAUGE_DECLARE_JSON(process_entry);
CLGAUGE_DECLARE_JSON(kernel_entry);
CLGAUGE_DECLARE_JSON(host_step_entry);
CLGAUGE_DECLARE_JSON(compiled_unit);
CLGAUGE_DECLARE_JSON(saved_memory);
CLGAUGE_DECLARE_JSON(saved_argument);
CLGAUGE_DECLARE_JSON(snapshot_entry);
CLGAUGE_DECLARE_JSON(refusal_entry);

inline double seconds_between(std::int64_t start, std::int64_t end) {
  return static_cast<double>(end - start) * 1e-9;
}

/// Now, by the clock that all processes share.
std::int64_t host_nanoseconds();

}  // namespace clgauge::record
