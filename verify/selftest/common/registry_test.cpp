#include <gtest/gtest.h>

#include "clgauge/clgauge.hpp"
#include "engine/checks/runner.hpp"
#include "engine/device/device_choice.hpp"
#include "engine/rows/describe_row.hpp"

namespace clgauge {
namespace {

template <class T>
struct written_at_run_time {
  result<T> number;

  void reference() { number.expected = 3; }
};

TEST(registry, takes_an_operation_at_run_time_and_runs_its_row_from_a_description) {
  using problem_type = problem_of<written_at_run_time<float>>;
  const std::size_t before = operations().size();
  operation_builder({"written_at_run_time", "here", {&type_of<float>()}, {[](const row& row) {
                       return std::make_unique<problem_type>(row);
                     }}});
  int calls = 0;
  const auto prepare = [&calls](problem& problem, compute::command_queue&, const row& row) -> call {
    return [&calls, &op = static_cast<problem_type&>(problem).op, value = row.axis("value")] {
      op.number.value = static_cast<float>(value);
      ++calls;
    };
  };
  add_implementation(
      {"written_at_run_time", "late", "here", {.axes = {integer_axis("value", {1})}}, {prepare}});
  EXPECT_EQ(operations().size(), before + 1);

  model::row_description description;
  description.operation = "written_at_run_time";
  description.implementation = "late";
  description.type = "float32";
  description.input = model::default_input;
  device device(choose_device(""));
  EXPECT_THROW(runner().verify(row_described_by(description, device), 1), wrong_result);
  description.tuning = {{"value", "3"}};
  const row row = row_described_by(description, device);
  EXPECT_EQ(row.name(), "written_at_run_time/late/float32/n:0/value:3");
  runner().verify(row, 2);
  EXPECT_EQ(calls, 3);
}

}  // namespace
}  // namespace clgauge
