#include "record/profile/trace.hpp"

#include <fmt/compile.h>

#include <algorithm>

#include "model/json.hpp"

namespace clgauge::record {

trace::trace(const std::filesystem::path& path, std::int64_t origin)
    : file_(path), origin_(origin) {
  file_ << R"({"displayTimeUnit":"ns","traceEvents":[)";
}

void trace::add_name(const char* kind, int process, int thread, const std::string& name) {
  const json event{
      {"ph", "M"}, {"name", kind}, {"pid", process}, {"tid", thread}, {"args", {{"name", name}}}};
  text_.append(std::exchange(separator_, ",\n") + json_text(event));
}

void trace::name_process(int process, const std::string& name) {
  add_name("process_name", process, 0, name);
}

std::string trace::label_of(const std::string& name, const std::string& detail_key,
                            const std::string& detail) {
  json keys{{"name", name}};
  if (!detail_key.empty()) keys["args"][detail_key] = detail;
  const std::string object = json_text(keys);
  return object.substr(1, object.size() - 2);
}

void trace::add_slice(track& row, std::int64_t start, std::int64_t end, std::string_view label) {
  constexpr std::size_t most_lanes = 64;
  if (is_full()) return;
  ++slices_;
  auto lane = std::ranges::find_if(row.lanes, [&](const auto& each) { return each.end <= start; });
  if (lane == row.lanes.end()) {
    if (row.lanes.size() < most_lanes) {
      // Viewers take a thread whose number is a process's for that process's main thread.
      constexpr int above_process_ids = 1 << 22;
      row.lanes.push_back({above_process_ids + ++threads_, end});
      add_name("thread_name", row.process, row.lanes.back().thread, row.name);
    }
    lane = row.lanes.end() - 1;
  }
  lane->end = end;
  const auto since_origin = static_cast<std::uint64_t>(std::max<std::int64_t>(start - origin_, 0));
  const auto length = static_cast<std::uint64_t>(end - start);
  // The format's unit is the microsecond.
  std::array<char, 128> numbers;
  char* last = fmt::format_to(
      numbers.data(),
      FMT_COMPILE(",\n{{\"ph\":\"X\",\"pid\":{},\"tid\":{},\"ts\":{}.{:03},\"dur\":{}.{:03},"),
      row.process, lane->thread, since_origin / 1000, since_origin % 1000, length / 1000,
      length % 1000);
  text_.append(numbers.data(), last);
  text_.append(label);
  text_.push_back('}');
  if (text_.size() > 1 << 16) flush();
}

void trace::flush() {
  file_.write(text_.data(), std::ssize(text_));
  text_.clear();
}

bool trace::finish() {
  flush();
  file_ << "\n]}\n";
  file_.close();
  return !file_.fail();
}

}  // namespace clgauge::record
