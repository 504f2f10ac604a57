#pragma once

// libclgauge_faults.so makes a working OpenCL driver misbehave. docs/faults.md lists the faults.
//
//   LD_PRELOAD=build/libclgauge_faults.so CLGAUGE_FAULT=NAME[:NUMBER] build/perf_suite ...

namespace clgauge::faults {

enum class fault {
  none,
  slow,
  skip_kernels,
  short_copy,
  short_read,
  short_write,
  flip_bit,
  fail_allocation,
  fail_first_use,
  fail_build,
  fail_one_launch,
  lose_device,
  backward_clock,
  stopped_clock,
  racing_clock,
  constant_clock,
  crawling_clock,
  segfault,
  abort,
  exit,
  clean_exit,
  hang,
  segfault_at_start,
  hang_at_start,
  no_platform,
  swap_device,
  chatter,
  drop_overruns,
  no_icd,
  amd_board,
  refuse_local_memory,
};

bool is_chosen(fault candidate);

/// What follows the colon, or 0.
double chosen_number();

/// To be called at each chance for `candidate`. If that is the chosen fault, it lets NUMBER chances
/// pass and strikes at all later ones.
bool strikes(fault candidate);

bool has_struck(fault candidate);

}  // namespace clgauge::faults
