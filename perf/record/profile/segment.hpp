#pragma once

// One file of a journal, as perf_record reads it.

#include <cstring>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "record/journal/journal.hpp"

namespace clgauge::record {

/// Calls `use` with the kind and the payload of each entry. Throws if the segment is damaged.
void for_each_entry(std::string_view segment,
                    const std::function<void(entry_kind, std::string_view)>& use);

/// A payload that is no JSON.
template <class Entry>
Entry entry_in(std::string_view payload) {
  Entry entry;
  if (payload.size() != sizeof entry) throw std::length_error("an entry has the wrong size");
  std::memcpy(&entry, payload.data(), payload.size());
  return entry;
}

/// A far smaller segment, in which similar commands are summed up and all other entries stay.
std::string summed_up(std::string_view segment);

}  // namespace clgauge::record
