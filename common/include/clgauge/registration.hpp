#pragma once

#include <boost/preprocessor/stringize.hpp>

#include "clgauge/detail/registry.hpp"

namespace clgauge::detail {

template <class Operation>
concept has_reference = requires(Operation op) { op.reference(); };

template <template <class> class Operation, element... Types>
struct operation_family {
  static operation_builder add(const char* name, const char* origin) {
    static_assert(sizeof...(Types) > 0, "CLGAUGE_OPERATION needs at least one element type");
    static_assert((has_reference<Operation<Types>> && ...),
                  "an operation needs a member `void reference()` that sets what is expected");
    return operation_builder({name, origin, {&type_of<Types>()...}, {&declare<Types>...}});
  }

  template <template <class> class Body>
  static bool implement(const char* operation, const char* name, const char* origin,
                        implementation_options options) {
    return add_implementation({operation,
                               name,
                               origin,
                               with_implied_options(name, std::move(options)),
                               {&prepare<Body, Types>...}});
  }

 private:
  template <class T>
  static std::unique_ptr<problem> declare(const row& row) {
    return std::make_unique<problem_of<Operation<T>>>(row);
  }

  template <template <class> class Body, class T>
  static call prepare(problem& problem, compute::command_queue& queue, const row& row) {
    return Body<T>::prepare(static_cast<problem_of<Operation<T>>&>(problem).op, queue, row);
  }
};

}  // namespace clgauge::detail

#define CLGAUGE_ORIGIN __FILE__ ":" BOOST_PP_STRINGIZE(__LINE__)

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments name templates.

/// Registers the struct template `name` for the element types that follow. It may stand in a
/// header, and be followed by the members of `operation_builder`.
#define CLGAUGE_OPERATION(name, ...)                                                    \
  using clgauge_family_##name = ::clgauge::detail::operation_family<name, __VA_ARGS__>; \
  [[maybe_unused]] static const ::clgauge::operation_builder clgauge_operation_##name = \
      clgauge_family_##name::add(#name, CLGAUGE_ORIGIN)

/// Starts the body of an implementation, which sees `T`, `op`, `queue` and `row`, prepares untimed
/// and returns the call to time. Members of `implementation_options` may follow the name.
#define CLGAUGE_IMPLEMENTATION(operation, ...) \
  CLGAUGE_IMPLEMENTATION_WITH_OPTIONS(operation, __VA_ARGS__, )

#define CLGAUGE_IMPLEMENTATION_WITH_OPTIONS(operation, name, ...)                                 \
  namespace {                                                                                     \
  template <class T>                                                                              \
  struct clgauge_##operation##_by_##name {                                                        \
    static ::clgauge::call prepare(operation<T>& op, ::boost::compute::command_queue& queue,      \
                                   const ::clgauge::row& row);                                    \
  };                                                                                              \
  [[maybe_unused]] const bool clgauge_has_##operation##_by_##name =                               \
      clgauge_family_##operation::implement<clgauge_##operation##_by_##name>(                     \
          #operation, #name, CLGAUGE_ORIGIN, ::clgauge::implementation_options{__VA_ARGS__});     \
  }                                                                                               \
  template <class T>                                                                              \
  ::clgauge::call clgauge_##operation##_by_##name<T>::prepare(                                    \
      [[maybe_unused]] operation<T>& op, [[maybe_unused]] ::boost::compute::command_queue& queue, \
      [[maybe_unused]] const ::clgauge::row& row)

// NOLINTEND(bugprone-macro-parentheses)
