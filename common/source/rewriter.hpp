#pragma once

// Writes a kernel's functions out again, with a call of the run-time library before each access.
// Its parts are in five files:
//
//   instrument.cpp     functions and variables
//   control_flow.cpp   branches and jumps around barriers
//   stretches.cpp      the marks for line coverage
//   accesses.cpp       loads and stores that the language itself makes
//   built_ins.cpp      those of OpenCL's built-in functions; and barriers
//
// The new code uses statement expressions, `__auto_type` and `__typeof__`, so it never has to spell
// one of the user's types. Every driver's compiler is a Clang, and has those.

#include <algorithm>
#include <functional>
#include <map>
#include <span>

#include "source/reach.hpp"

namespace clgauge::source {

class rewriter {
 public:
  rewriter(const preprocessed_source& source, const syntax_tree& tree, const node& kernel);

  kernel_reading run() &&;

 private:
  /// One access through the pointer `clg_p`. The texts are expressions of OpenCL C.
  struct access {
    std::size_t at;  ///< Its offset in the source.
    source::origin origin;
    address_space space;
    std::uint64_t size;
    std::uint64_t alignment;
    bool reads = false;
    bool writes = false;
    bool is_atomic = false;
    bool has_padding = false;
    std::uint64_t lane_size = 0;  ///< Unless zero, only the lanes in `lane_mask` count.
    std::string lane_mask = "0";
    std::string stored = "0";  ///< The address of a private copy of the bytes that it writes.
    std::string elements{};    ///< If it has several of `size`: "COUNT, STRIDE, FIRST, STEP".
  };

  /// A place in memory, as the declaration of `clg_p` and what to append to `(*clg_p)`.
  struct memory_place {
    access whole;
    std::string declaration;
    std::string selector{};
  };

  /// All that is done through one variable.
  struct use {
    bool reads = false;
    bool writes = false;
    std::uint32_t granule = 4;

    use operator|(const use& other) const {
      return {reads || other.reads, writes || other.writes, std::min(granule, other.granule)};
    }
    bool operator==(const use&) const = default;
  };

  using renderer = std::function<std::string(const node&)>;

  // instrument.cpp
  std::string text_of(std::size_t begin, std::size_t end) const;
  std::string spliced(const node& parent, const renderer& render) const;
  std::string value(const node& expression);
  std::string value_even_if_unset(const node& expression);
  std::string function(const node& declared);
  std::string prologue(const node& definition);
  std::string variable(const node& declared);
  std::string registration(const node& declared, const std::string& pointer, address_space space);
  std::string own_call(const node& call);
  std::string region_of(const origin& start, address_space space);
  std::string region_of_sampler(const node& sampler) const;
  std::string region_passed_to(const node& variable, const node& pointer);
  bool is_watched(const origin& start) const;
  std::size_t site_at(std::size_t offset, const std::string& verb = "",
                      const node* variable = nullptr);
  std::size_t index_of(const node& variable);
  void note_use(const origin& start, const use& made);
  void settle_uses();

  // control_flow.cpp
  std::string block(const node& statements);
  std::string jump_statement(const node& statement);
  std::string branch(const node& statement);
  bool may_precede_barrier(const node& statement) const;
  bool has_barrier(const node& top) const;

  // stretches.cpp
  std::size_t add_stretch(std::span<const node> code);
  std::string marked_condition(const node& choice, const node& condition);
  std::string mark_before(const node& statement, const node& block);
  std::string marked_label(const node& label);

  // accesses.cpp
  std::string place(const node& expression);
  bool needs_check(const node& written) const;
  memory_place locate(const node& written);
  std::string check(const access& made);
  std::string load(const node& expression);
  std::string store(const node& change);
  std::string store_to_variable(const node& change);
  std::string check_of_being_set(const node& place);

  // built_ins.cpp
  std::string built_in(const node& call);
  access access_through(const node& call, const node& pointer) const;
  bool is_value_dropped(const node& call) const;
  std::string with_arguments(const node& call, const std::map<std::size_t, std::string>& replaced);
  std::string guarded(const node& call, std::size_t pointer, const access& made);
  std::optional<std::string> vector_access(const node& call);
  std::optional<std::string> block_access(const node& call);
  std::string async_copy(const node& call);
  std::string pixel_access(const node& call);
  std::string barrier(const node& call);
  std::string opaque_use(const node& use, const std::string& name);

  const preprocessed_source& source_;
  const syntax_tree& tree_;
  const node& kernel_;
  const reach reach_;
  kernel_reading result_;
  const node* function_ = nullptr;  ///< The one that is being written.
  std::map<std::tuple<std::string, std::uint32_t, std::string, const node*>, std::size_t> sites_;
  std::map<std::size_t, std::size_t> array_indices_;  ///< By the variable's `id`.

  // By the `id` of a variable. Zero stands for all untraced pointers.
  std::multimap<std::size_t, std::size_t> made_from_;
  std::map<std::size_t, use> uses_;
};

/// The expression for the number of a pointer into that space.
std::string address_of(const std::string& pointer, address_space space);

}  // namespace clgauge::source
