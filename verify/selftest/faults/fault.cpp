#include "fault.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace clgauge::faults {
namespace {

const std::initializer_list<std::pair<std::string_view, fault>> names{
    {"slow", fault::slow},
    {"skip_kernels", fault::skip_kernels},
    {"short_copy", fault::short_copy},
    {"short_read", fault::short_read},
    {"short_write", fault::short_write},
    {"flip_bit", fault::flip_bit},
    {"fail_allocation", fault::fail_allocation},
    {"fail_first_use", fault::fail_first_use},
    {"fail_build", fault::fail_build},
    {"fail_one_launch", fault::fail_one_launch},
    {"lose_device", fault::lose_device},
    {"backward_clock", fault::backward_clock},
    {"stopped_clock", fault::stopped_clock},
    {"racing_clock", fault::racing_clock},
    {"constant_clock", fault::constant_clock},
    {"crawling_clock", fault::crawling_clock},
    {"segfault", fault::segfault},
    {"abort", fault::abort},
    {"exit", fault::exit},
    {"clean_exit", fault::clean_exit},
    {"hang", fault::hang},
    {"segfault_at_start", fault::segfault_at_start},
    {"hang_at_start", fault::hang_at_start},
    {"no_platform", fault::no_platform},
    {"swap_device", fault::swap_device},
    {"chatter", fault::chatter},
    {"drop_overruns", fault::drop_overruns},
    {"no_icd", fault::no_icd},
    {"amd_board", fault::amd_board},
    {"refuse_local_memory", fault::refuse_local_memory}};

/// If set, the first process that a fault strikes writes its id there, and later ones are spared.
const char* const marker = std::getenv("CLGAUGE_FAULT_MARKER");

struct choice {
  fault kind = fault::none;
  double number = 0;
};

// A mistyped fault must not look like a fault that did no harm.
[[noreturn]] void refuse(const char* text) {
  std::fprintf(stderr, "CLGAUGE_FAULT=%s: expected NAME or NAME:NUMBER, with NAME one of", text);
  for (const auto& [name, kind] : names) {
    std::fprintf(stderr, " %.*s", static_cast<int>(name.size()), name.data());
  }
  std::fputc('\n', stderr);
  _exit(2);
}

choice read_choice() {
  const char* text = std::getenv("CLGAUGE_FAULT");
  if (text == nullptr || (marker != nullptr && access(marker, F_OK) == 0)) return {};
  const std::string_view given = text;
  const auto colon = given.find(':');
  double number = 0;
  if (colon != std::string_view::npos) {
    char* end = nullptr;
    number = std::strtod(text + colon + 1, &end);
    if (end == text + colon + 1 || *end != '\0' || !(number >= 0 && number < 1e15)) refuse(text);
  }
  for (const auto& [name, kind] : names) {
    if (name == given.substr(0, colon)) return {kind, number};
  }
  refuse(text);
}

void leave_marker() {
  if (std::FILE* file = marker != nullptr ? std::fopen(marker, "w") : nullptr) {
    std::fprintf(file, "%d\n", getpid());
    std::fclose(file);
  }
}

const choice chosen = read_choice();
std::atomic<long> chances = 0;
std::atomic<bool> struck = false;

}  // namespace

bool is_chosen(fault candidate) { return candidate == chosen.kind; }

double chosen_number() { return chosen.number; }

bool strikes(fault candidate) {
  if (!is_chosen(candidate) || static_cast<double>(chances++) < chosen.number) return false;
  if (!struck.exchange(true)) leave_marker();
  return true;
}

bool has_struck(fault candidate) { return is_chosen(candidate) && struck; }

}  // namespace clgauge::faults
