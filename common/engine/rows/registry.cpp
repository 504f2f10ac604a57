#include "clgauge/detail/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>

#include "support/errors.hpp"

namespace clgauge {
namespace {

// Registration runs before main, where an exception would be an abort. So it only collects, and
// operations() finds the mistakes.
std::deque<operation_entry>& operation_entries() {
  static std::deque<operation_entry> entries;
  return entries;
}

std::deque<implementation_entry>& implementation_entries() {
  static std::deque<implementation_entry> entries;
  return entries;
}

/// How many there were when `operations()` last made its list.
std::size_t implementations_linked = SIZE_MAX;

std::string without_folders(const std::string& origin) {
  return std::filesystem::path(origin).filename();
}

/// The baseline first, and those that share memory next to each other.
auto run_order(const implementation_entry* entry) {
  const placement where = *entry->options.memory;
  return std::tuple(entry->options.role != role::baseline, !where.device_side->is_on_device,
                    where.device_side != &opencl_memory, where.host_side != &pageable_memory,
                    entry->name);
}

usage_error duplicate(const std::string& name, const std::string& first,
                      const std::string& second) {
  return usage_error{fmt::format("{} is registered twice: at {} and at {}", name, first, second)};
}

std::vector<const operation_entry*> link_entries() {
  std::map<std::string, operation_entry*> by_name;
  for (operation_entry& entry : operation_entries()) {
    entry.implementations.clear();
    // An operation in a header registers from each file that includes it.
    const operation_entry* first = by_name.emplace(entry.name, &entry).first->second;
    if (without_folders(first->origin) != without_folders(entry.origin)) {
      throw duplicate("operation " + entry.name, first->origin, entry.origin);
    }
  }
  for (const implementation_entry& entry : implementation_entries()) {
    auto& siblings = by_name.at(entry.operation)->implementations;
    const auto namesake = std::ranges::find(siblings, entry.name, &implementation_entry::name);
    if (namesake != siblings.end()) {
      throw duplicate(entry.operation + "/" + entry.name, (*namesake)->origin, entry.origin);
    }
    siblings.push_back(&entry);
  }
  std::vector<const operation_entry*> linked;
  for (const auto& [name, entry] : by_name) {
    std::ranges::sort(entry->implementations, {}, run_order);
    if (!entry->implementations.empty()) linked.push_back(entry);
  }
  if (linked.empty()) throw usage_error("no operation has an implementation");
  return linked;
}

}  // namespace

std::size_t operation_entry::index_of(const element_type& type) const {
  return static_cast<std::size_t>(std::ranges::find(types, &type) - types.begin());
}

operation_builder::operation_builder(operation_entry entry)
    : entry_(&operation_entries().emplace_back(std::move(entry))) {}

operation_builder operation_builder::description(std::string text) const {
  entry_->description = std::move(text);
  return *this;
}

operation_builder operation_builder::axis(axis_definition axis) const {
  entry_->axes.push_back(std::move(axis));
  return *this;
}

operation_builder operation_builder::axes(const std::vector<axis_definition>& axes) const {
  for (const axis_definition& each : axes) axis(each);
  return *this;
}

operation_builder operation_builder::patterns(const std::vector<std::string>& names) const {
  entry_->patterns.insert(entry_->patterns.end(), names.begin(), names.end());
  return *this;
}

operation_builder operation_builder::sizes(std::vector<std::size_t> sizes) const {
  entry_->sizes = std::move(sizes);
  return *this;
}

operation_builder operation_builder::max_default_size(std::size_t on_cpu,
                                                      std::size_t elsewhere) const {
  entry_->max_default_size_on_cpu = on_cpu;
  entry_->max_default_size = elsewhere;
  return *this;
}

implementation_options with_implied_options(const std::string& name,
                                            implementation_options options) {
  if (name == "std" || name == "pinned") {
    const placement usual = name == "std" ? placement{&pageable_memory, &pageable_memory}
                                          : placement{&opencl_memory, &pinned_memory};
    options.memory = options.memory.value_or(usual);
    options.role = options.role.value_or(role::context);
  } else if (name == "boost") {
    // Boost.Compute casts counts to 32 bits, some of them signed, without a check.
    options.max_elements = options.max_elements.value_or(INT32_MAX);
    options.role = options.role.value_or(role::baseline);
    if (options.scratch == 0) options.scratch = 1;
  }
  return options;
}

bool add_implementation(implementation_entry entry) {
  implementation_options& options = entry.options;
  options.memory = options.memory.value_or(placement{});
  options.max_elements = options.max_elements.value_or(SIZE_MAX);
  options.role = options.role.value_or(role::peer);
  implementation_entries().push_back(std::move(entry));
  return true;
}

const element_type& no_type() {
  static const element_type none{};
  return none;
}

void remove_all_operations() {
  operation_entries().clear();
  implementation_entries().clear();
  implementations_linked = SIZE_MAX;
}

const std::vector<const operation_entry*>& operations() {
  static std::vector<const operation_entry*> linked;
  if (implementations_linked != implementation_entries().size()) linked = link_entries();
  implementations_linked = implementation_entries().size();
  return linked;
}

std::vector<defect_list>& known_defects() {
  static std::vector<defect_list> lists;
  return lists;
}

std::string& suite_revision() {
  static std::string revision = "unknown";
  return revision;
}

bool record_revision(const char* revision) {
  suite_revision() = revision;
  return true;
}

std::map<std::string, std::string>& peer_versions() {
  static std::map<std::string, std::string> versions;
  return versions;
}

std::unique_ptr<problem> declare(const row& row) {
  return row.operation->declare.at(row.operation->index_of(*row.type))(row);
}

}  // namespace clgauge
