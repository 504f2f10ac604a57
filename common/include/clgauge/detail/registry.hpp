#pragma once

#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clgauge/detail/problem.hpp"
#include "clgauge/implementation.hpp"

namespace clgauge {

/// Stands for the element type in the rows of a case. Its name is empty.
const element_type& no_type();

struct implementation_entry {
  std::string operation;
  std::string name;
  std::string origin;  ///< File and line.
  implementation_options options{};

  /// One for each of the operation's types.
  std::vector<std::function<call(problem&, compute::command_queue&, const row&)>> prepare{};

  /// What gives the right outputs, as `model::row_description::reference` names it.
  std::string reference = "host";

  /// For a case: the names in [tune] whose value makes no difference to a row.
  std::function<std::vector<std::string>(const row&)> idle_tuning{};
};

/// A kind of the sanitizer's findings that is no fault in a case.
struct allowance {
  std::string finding;
  std::string array;  ///< As the kernel names it. Empty for any.
  std::string reason;
};

struct operation_entry {
  std::string name;
  std::string origin;
  std::vector<const element_type*> types;

  /// One for each type.
  std::vector<std::function<std::unique_ptr<problem>(const row&)>> declare{};
  std::string description{};
  std::vector<axis_definition> axes{};
  std::vector<std::string> patterns = standard_patterns;
  std::vector<std::size_t> sizes{};
  std::size_t max_default_size = std::numeric_limits<std::size_t>::max();
  std::size_t max_default_size_on_cpu = std::numeric_limits<std::size_t>::max();
  std::vector<const implementation_entry*> implementations{};

  /// For a case: its data or results are in files, so the tests try no other shapes.
  bool has_fixed_shape = false;

  /// For a case: its bytes are those of local memory, so the device's bandwidth is no limit to
  /// them.
  bool counts_local_bytes = false;

  std::vector<allowance> allowances{};

  /// For a recorded case: its kernel's part of the program's kernel time, from 0 to 1.
  double program_share = 0;

  /// A case has no element type and no n. Its axes give its shape.
  bool is_case() const { return types.front() == &no_type(); }

  std::size_t index_of(const element_type& type) const;
};

/// What may follow CLGAUGE_OPERATION(...).
class operation_builder {
 public:
  explicit operation_builder(operation_entry entry);

  /// One line for `--list_operations`.
  operation_builder description(std::string text) const;
  operation_builder axis(axis_definition axis) const;
  operation_builder axes(const std::vector<axis_definition>& axes) const;

  /// Further values of `--input`, which the inputs' generators know and the tests try.
  operation_builder patterns(const std::vector<std::string>& names) const;

  /// The default sizes of both suites, instead of the usual ones.
  operation_builder sizes(std::vector<std::size_t> sizes) const;

  /// Leaves out the usual sizes above these, for an operation with a slow implementation.
  operation_builder max_default_size(std::size_t on_cpu, std::size_t elsewhere) const;

 private:
  operation_entry* entry_;
};

/// Like an `operation_builder`, it may be used before `main` or at any time after.
bool add_implementation(implementation_entry entry);

/// Empties the registry, for cases to take the place of the operations.
void remove_all_operations();

/// All operations by name, with their implementations. Throws usage_error for a duplicate name.
const std::vector<const operation_entry*>& operations();

/// Gives the cause if a third party's code is known to get a row wrong on some devices, else "".
using defect_list = std::function<std::string(const row&)>;
std::vector<defect_list>& known_defects();

/// The git revision of the suite's own sources, which `clgauge_add_suites` records.
std::string& suite_revision();
bool record_revision(const char* revision);

/// The release of each peer's library, by name, for the results' context.
std::map<std::string, std::string>& peer_versions();

std::unique_ptr<problem> declare(const row& row);

}  // namespace clgauge
