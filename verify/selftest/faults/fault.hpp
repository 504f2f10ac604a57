#pragma once

// libclgauge_faults.so makes a working OpenCL driver misbehave.
//
//   LD_PRELOAD=build/libclgauge_faults.so CLGAUGE_FAULT=NAME[:NUMBER] build/perf_suite ...
//
// In each process the first NUMBER chances pass, such as launches or allocations, and the fault
// strikes from then on. Two faults take NUMBER otherwise: with `slow`, each wait returns late by
// that percentage of the time since its call began, and `amd_board` names the card "Board NUMBER".
//
// With CLGAUGE_FAULT_MARKER=FILE, the first process that is struck writes its id there, and those
// that start later are spared. AddressSanitizer needs ASAN_OPTIONS=verify_asan_link_order=0.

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
