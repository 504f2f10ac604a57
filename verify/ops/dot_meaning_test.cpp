// What the dot products mean, pinned by literals, and that the checks catch the usual mistakes.

#include <gtest/gtest.h>

#include <set>

#include "engine/feasibility.hpp"
#include "engine/runner.hpp"
#include "engine/sweep.hpp"
#include "ops/dot/dot.hpp"
#include "suite/settings.hpp"

namespace clgauge::verify {
namespace {

using axis_settings = std::map<std::string, std::vector<std::string>>;

const operation_entry& operation_named(const std::string& name) {
  return **std::ranges::find(operations(), name, &operation_entry::name);
}

template <class T>
row row_of(const std::string& operation, const implementation_entry& implementation, std::size_t n,
           axis_settings axes = {}) {
  suite_options options;
  if (const auto& given = settings::current().suite.axes; given.contains("strategy")) {
    axes["strategy"] = given.at("strategy");
  }
  options.axes = std::move(axes);
  const operation_entry& entry = operation_named(operation);
  device& device = chosen_device();
  return {.operation = &entry,
          .implementation = &implementation,
          .type = &type_of<T>(),
          .n = n,
          .operation_axes = combinations(entry.axes, options, device).front(),
          .implementation_axes = combinations(implementation.options.axes, options, device).front(),
          .device = &device};
}

const implementation_entry& tuned_entry(const std::string& operation) {
  return **std::ranges::find(operation_named(operation).implementations, "tuned",
                             &implementation_entry::name);
}

/// Prepares `row`'s implementation on `problem`, and returns a step that calls it and waits.
std::function<void()> prepared(const row& row, problem& problem) {
  const placement where = *row.implementation->options.memory;
  compute::command_queue& queue = row.device->queue();
  problem.place(*row.device, where);
  const call work =
      row.implementation->prepare[row.operation->index_of(*row.type)](problem, queue, row);
  return [=, &problem, &queue] {
    problem.poison();
    work.timed();
    where.device_side->wait(queue);
  };
}

/// The reference and every implementation must make `answer` of these stored vectors.
template <class T, bool Conjugates>
void expect_answer(const std::string& operation, const std::vector<T>& x, const std::vector<T>& y,
                   T answer, const axis_settings& axes = {}) {
  for (const implementation_entry* implementation : operation_named(operation).implementations) {
    const row row = row_of<T>(operation, *implementation, x.size(), axes);
    problem_of<ops::dot_product<T, Conjugates>> problem(row);
    if (!obstacle(row, problem, capacity::of(*row.device)).empty()) continue;
    problem.generate();
    std::ranges::copy(x, const_cast<T*>(problem.op.x.host.data()));
    std::ranges::copy(y, const_cast<T*>(problem.op.y.host.data()));
    problem.op.reference();
    EXPECT_EQ(problem.op.result.expected[0], answer);
    prepared(row, problem)();
    EXPECT_NO_THROW(problem.check_outputs()) << row.name();
  }
}

TEST(dot_meaning, dotc_conjugates_x) {
  expect_answer<complex64, true>("dotc", {{0, 1}}, {{1, 0}}, {0, -1});
  expect_answer<complex64, true>("dotc", {{1, 0}}, {{0, 1}}, {0, 1});
  expect_answer<complex64, true>("dotc", {{1, 2}, {3, -1}}, {{2, 5}, {-1, 4}}, {5, 12});
}

TEST(dot_meaning, dotu_conjugates_nothing) {
  expect_answer<complex64, false>("dotu", {{0, 1}}, {{1, 0}}, {0, 1});
  expect_answer<complex64, false>("dotu", {{1, 2}, {3, -1}}, {{2, 5}, {-1, 4}}, {-7, 22});
}

TEST(dot_meaning, a_negative_increment_walks_backwards) {
  expect_answer<float, false>("dot", {1, 2, 3}, {10, 100, 1000}, 1230, {{"incx", {"-1"}}});
}

TEST(dot_meaning, every_call_gives_the_same_bits) {
  row row =
      row_of<float>("dot", tuned_entry("dot"), std::min(1000003UL, settings::current().max_size));
  row.pattern = "real";
  problem_of<ops::dot<float>> problem(row);
  problem.generate();
  const auto call_and_wait = prepared(row, problem);
  std::set<std::string> results;
  for (int calls = 0; calls < std::max(50, settings::current().calls); ++calls) {
    call_and_wait();
    results.insert(problem.op.result.format_element(0));
  }
  EXPECT_EQ(results.size(), 1U);
  EXPECT_NEAR(std::stof(*results.begin()), problem.op.result.expected[0], 0.1);
}

using mistake = void (*)(tuned::dot_operands&);

/// A right implementation passes, and the same with `Mistake` in its operands fails.
template <class T, bool Conjugates, mistake Mistake>
void expect_caught(const std::string& operation, std::size_t n, const axis_settings& axes = {}) {
  implementation_entry faulty = tuned_entry(operation);
  faulty.prepare[0] = [](problem& problem, compute::command_queue& queue, const row& row) {
    auto operands =
        static_cast<problem_of<ops::dot_product<T, Conjugates>>&>(problem).op.operands();
    Mistake(operands);
    return tuned::dot(row, operands, queue);
  };
  runner runner;
  EXPECT_NO_THROW(runner.verify(row_of<T>(operation, tuned_entry(operation), n, axes), 1));
  EXPECT_THROW(runner.verify(row_of<T>(operation, faulty, n, axes), 1), wrong_result);
}

void forget_to_conjugate(tuned::dot_operands& operands) { operands.conjugates_x = false; }
void conjugate_y(tuned::dot_operands& operands) { std::swap(operands.x, operands.y); }
void use_incx_for_y(tuned::dot_operands& operands) { operands.y.step = operands.x.step; }
void return_zero(tuned::dot_operands& operands) { operands.n = 0; }
void drop_an_element(tuned::dot_operands& operands) { --operands.n; }
void ignore_result_offset(tuned::dot_operands& operands) { operands.result_index = 0; }

TEST(dot_mistakes, no_conjugation) {
  expect_caught<complex64, true, forget_to_conjugate>("dotc", 333);
}
TEST(dot_mistakes, y_conjugated) { expect_caught<complex64, true, conjugate_y>("dotc", 333); }
TEST(dot_mistakes, incx_used_for_y) {
  expect_caught<float, false, use_incx_for_y>("dot", 333, {{"incx", {"2"}}, {"incy", {"3"}}});
}
TEST(dot_mistakes, always_zero) {
  for (std::size_t n = 1; n <= 64; ++n) expect_caught<float, false, return_zero>("dot", n);
}
TEST(dot_mistakes, one_element_of_64m_dropped) {
  expect_caught<float, false, drop_an_element>("dot",
                                               std::min(1UL << 26, settings::current().max_size));
}
TEST(dot_mistakes, result_in_the_wrong_place) {
  expect_caught<float, false, ignore_result_offset>("dot", 33, {{"off_result", {"2"}}});
}

}  // namespace
}  // namespace clgauge::verify
