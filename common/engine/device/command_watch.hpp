#pragma once

// Sees every command that this process enqueues, whoever enqueues it: the call, a library that
// returns no events, or code that has loaded OpenCL with dlopen. The timers need that to know
// which queues to wait for and which timestamps to read.

#include <CL/cl.h>

#include <cstdint>
#include <string>
#include <vector>

namespace clgauge::command_watch {

/// Starts watching the driver of `device`, if that has the table of cl_khr_icd.
void install(cl_device_id device);

/// The commands that were seen so far. It stays zero for a driver that is linked directly instead
/// of through the ICD loader, as under the `oclgrind` command.
std::uint64_t command_count();

/// The name of an extension's function that enqueues unseen, if this process has looked one up.
std::string unseen_function();

/// Names the queue that the caller waits for by itself, if any.
void set_awaited_queue(cl_command_queue queue);

/// Waits for each other queue that was used since the last call. Returns the first error.
cl_int finish_other_queues();

/// Gives each later command an event, until `take_events`.
void keep_events();

/// Whether the first of those commands that has not ended has not started either.
bool awaits_start();

/// The caller must release them.
std::vector<cl_event> take_events();

/// Notes each kernel that is launched, until `take_kernels`.
void keep_kernels();

/// Each once, in the order of their first launches. The caller must release them.
std::vector<cl_kernel> take_kernels();

}  // namespace clgauge::command_watch
