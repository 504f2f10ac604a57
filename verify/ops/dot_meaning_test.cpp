// What the dot products mean, pinned by literals, and that the checks catch the usual mistakes.

#include <fmt/format.h>

#include <set>

#include "engine/rows/sweep.hpp"
#include "ops/dot/dot.hpp"
#include "suite/device_tests.hpp"

namespace clgauge::verify {
namespace {

using case_check = decltype(test_case::check);

void require(bool is_true, const std::string& otherwise) {
  if (!is_true) throw wrong_result(otherwise);
}

/// Prepares `row`'s implementation on `problem`, and returns a step that calls it and waits.
std::function<void()> prepared(const row& row, problem& problem) {
  const placement where = *row.implementation->options.memory;
  compute::command_queue& queue = row.device->queue();
  problem.place(*row.device, where);
  const call work =
      row.implementation->prepare[row.operation->index_of(*row.type)](problem, queue, row);
  return [=, &problem, &queue] {
    problem.preset_outputs(preset::poison);
    work.timed();
    where.device_side->wait(queue);
  };
}

/// The reference and the implementation must make `answer` of these stored vectors.
template <class T, bool Conjugates>
case_check gives(const std::vector<T>& x, const std::vector<T>& y, T answer) {
  return [=](runner& /*runner*/, const row& row) {
    problem_of<ops::dot_product<T, Conjugates>> problem(row);
    problem.generate_inputs();
    std::ranges::copy(x, const_cast<T*>(problem.op.x.host.data()));
    std::ranges::copy(y, const_cast<T*>(problem.op.y.host.data()));
    problem.compute_reference();
    require(problem.op.result.expected[0] == answer, "the reference gives another answer");
    prepared(row, problem)();
    problem.check_outputs();
  };
}

void expect_the_same_bits(row row, int calls) {
  row.pattern = "real";
  problem_of<ops::dot<float>> problem(row);
  problem.generate_inputs();
  problem.compute_reference();
  const auto call_and_wait = prepared(row, problem);
  std::set<std::string> results;
  while (calls-- > 0) {
    call_and_wait();
    results.insert(problem.op.result.format_element(0));
  }
  require(results.size() == 1, fmt::format("the calls gave {} different results", results.size()));
  require(std::abs(std::stof(*results.begin()) - problem.op.result.expected[0]) <= 0.1,
          "the result is far from the reference's: " + *results.begin());
}

using operands = tuned::dot_operands;

/// The right implementation passes, and the same with `mistake` in its operands fails.
template <class T, bool Conjugates>
case_check catches(void (*mistake)(operands&)) {
  return [=](runner& /*runner*/, const row& right) {
    implementation_entry faulty = *right.implementation;
    faulty.prepare[0] = [=](problem& problem, compute::command_queue& queue, const row& row) {
      auto given = static_cast<problem_of<ops::dot_product<T, Conjugates>>&>(problem).op.operands();
      mistake(given);
      return tuned::dot(row, given, queue);
    };
    row wrong = right;
    wrong.implementation = &faulty;
    runner own;
    own.verify(right, 1);
    try {
      own.verify(wrong, 1);
    } catch (const wrong_result&) {
      return;
    }
    throw wrong_result("the mistake was not caught");
  };
}

/// Cases of one operation, in its first type.
struct dot_cases {
  std::string operation;
  std::size_t n;
  case_check check;
  axis_lists axes{};
};

/// Of every implementation, if `implementation` is empty.
std::vector<test_case> cases_of(const std::vector<dot_cases>& groups,
                                const std::string& implementation, const axis_lists& given,
                                device& device) {
  std::vector<test_case> cases;
  for (dot_cases group : groups) {
    const auto* operation =
        *std::ranges::find(operations(), group.operation, &operation_entry::name);
    if (given.contains("strategy")) group.axes["strategy"] = given.at("strategy");
    const row start{
        .operation = operation, .type = operation->types.front(), .n = group.n, .device = &device};
    for_each_axis_value(start, group.axes, [&](const row& row) {
      if (!implementation.empty() && row.implementation->name != implementation) return;
      cases.push_back({row, group.check});
    });
  }
  return cases;
}

void add_meanings(const options& options, std::vector<device_test>& tests) {
  const auto add = [&](const char* suite, const char* name, const std::string& implementation,
                       const std::vector<dot_cases>& groups) {
    tests.push_back({suite, name, [=, &options](device& device) {
                       return cases_of(groups, implementation, options.suite.axes, device);
                     }});
  };
  const std::vector<complex64> x{{1, 2}, {3, -1}};
  const std::vector<complex64> y{{2, 5}, {-1, 4}};
  add("dot_meaning", "dotc_conjugates_x", "",
      {{"dotc", 1, gives<complex64, true>({{0, 1}}, {{1, 0}}, {0, -1})},
       {"dotc", 1, gives<complex64, true>({{1, 0}}, {{0, 1}}, {0, 1})},
       {"dotc", 2, gives<complex64, true>(x, y, {5, 12})}});
  add("dot_meaning", "dotu_conjugates_nothing", "",
      {{"dotu", 1, gives<complex64, false>({{0, 1}}, {{1, 0}}, {0, 1})},
       {"dotu", 2, gives<complex64, false>(x, y, {-7, 22})}});
  add("dot_meaning", "a_negative_increment_walks_backwards", "",
      {{"dot", 3, gives<float, false>({1, 2, 3}, {10, 100, 1000}, 1230), {{"incx", {"-1"}}}}});
  add("dot_meaning", "every_call_gives_the_same_bits", "tuned",
      {{"dot", std::min(1000003UL, options.suite.max_size), [&options](runner&, const row& row) {
          expect_the_same_bits(row, std::max(50, options.suite.calls));
        }}});

  const auto add_mistake = [&](const char* name, const std::vector<dot_cases>& groups) {
    add("dot_mistakes", name, "tuned", groups);
  };
  const auto in_dot = catches<float, false>;
  const auto in_dotc = catches<complex64, true>;
  add_mistake("no_conjugation",
              {{"dotc", 333, in_dotc([](operands& given) { given.conjugates_x = false; })}});
  add_mistake("y_conjugated",
              {{"dotc", 333, in_dotc([](operands& given) { std::swap(given.x, given.y); })}});
  add_mistake("incx_used_for_y", {{"dot",
                                   333,
                                   in_dot([](operands& given) { given.y.step = given.x.step; }),
                                   {{"incx", {"2"}}, {"incy", {"3"}}}}});
  std::vector<dot_cases> short_sums;
  for (std::size_t n = 1; n <= 64; ++n) {
    short_sums.push_back({"dot", n, in_dot([](operands& given) { given.n = 0; })});
  }
  add_mistake("always_zero", short_sums);
  add_mistake("one_element_of_64m_dropped", {{"dot", std::min(1UL << 26, options.suite.max_size),
                                              in_dot([](operands& given) { --given.n; })}});
  add_mistake("result_in_the_wrong_place",
              {{"dot",
                33,
                in_dot([](operands& given) { given.result_index = 0; }),
                {{"off_result", {"2"}}}}});
}

[[maybe_unused]] const bool has_meanings = add_test_source(add_meanings);

}  // namespace
}  // namespace clgauge::verify
