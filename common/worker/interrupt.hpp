#pragma once

#include <exception>

namespace clgauge::worker {

/// Thrown by any wait for a worker once SIGINT, SIGTERM or SIGHUP has arrived.
struct interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

/// Makes those signals end waits instead of the process, so that finished work can be saved.
/// A write to a closed pipe no longer ends the process either.
void catch_interrupts();

/// The signal that arrived, or 0. A program that saw one exits with 128 plus its number.
int interrupt_signal();

}  // namespace clgauge::worker
