#include "clgauge/detail/problem.hpp"

#include <stdexcept>

namespace clgauge {
namespace {

thread_local problem* being_declared = nullptr;

}  // namespace

problem::problem(clgauge::row row) : row_(std::move(row)) { being_declared = this; }

problem::~problem() { end_declaration(); }

void problem::end_declaration() {
  if (being_declared == this) being_declared = nullptr;
}

problem& problem::declaring() {
  if (being_declared == nullptr) {
    throw std::logic_error("inputs and outputs can only be members of an operation's struct");
  }
  return *being_declared;
}

std::size_t problem::add(argument& argument) {
  arguments_.push_back(&argument);
  return arguments_.size();
}

std::vector<footprint> problem::footprints(const placement& where) const {
  std::vector<footprint> all(arguments_.size());
  std::ranges::transform(arguments_, all.begin(),
                         [&](const argument* argument) { return argument->measure(where); });
  return all;
}

double problem::bytes() const {
  double moved = 0;
  for (const footprint& footprint : footprints({})) moved += footprint.moved;
  return moved;
}

void problem::generate() {
  uint64_t seed = row_.seed;
  for (argument* argument : arguments_) {
    seed = scramble(seed + 1);
    argument->generate({row_.pattern, seed});
  }
  run_reference();
}

void problem::place(device& device, const placement& where) {
  for (argument* argument : arguments_) argument->place(device, where);
}

void problem::poison() {
  for (argument* argument : arguments_) argument->poison();
}

void problem::restore() {
  for (argument* argument : arguments_) argument->restore();
}

void problem::check_outputs() {
  for (argument* argument : arguments_) argument->check_output();
}

void problem::check_inputs() {
  for (argument* argument : arguments_) argument->check_input();
}

void problem::dump(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  std::size_t number = 0;
  for (argument* argument : arguments_) argument->dump(folder / std::to_string(++number));
}

}  // namespace clgauge
