#include "record/profile/segment.hpp"

#include <map>
#include <tuple>

namespace clgauge::record {

void for_each_entry(std::string_view segment,
                    const std::function<void(entry_kind, std::string_view)>& use) {
  while (segment.size() >= sizeof(entry_header)) {
    const auto header = entry_in<entry_header>(segment.substr(0, sizeof(entry_header)));
    if (header.kind == entry_kind::end) return;
    use(header.kind, segment.substr(sizeof header, header.payload_bytes));
    segment = segment.substr(entry_bytes(header.payload_bytes));
  }
}

std::string summed_up(std::string_view segment) {
  std::string kept;
  const auto keep = [&](entry_kind kind, std::string_view payload) {
    const entry_header header{kind, static_cast<std::uint32_t>(payload.size())};
    const std::size_t end = kept.size() + entry_bytes(payload.size());
    kept.append(reinterpret_cast<const char*>(&header), sizeof header).append(payload).resize(end);
  };
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t, int>, command_sum> sums;
  for_each_entry(segment, [&](entry_kind kind, std::string_view payload) {
    if (kind != entry_kind::command) return keep(kind, payload);
    const auto command = entry_in<command_entry>(payload);
    const std::uint64_t kernel = command.is_launch() ? command.kernel_or_bytes : 0;
    command_sum& sum = sums[{command.queue, command.type, kernel, command.size.scale()}];
    if (sum.count++ == 0) {
      sum.total = command;
    } else {
      sum.total.end += command.end - command.start;
      if (!command.is_launch()) sum.total.kernel_or_bytes += command.kernel_or_bytes;
    }
  });
  for (const auto& [key, sum] : sums) {
    keep(entry_kind::command_sum, {reinterpret_cast<const char*>(&sum), sizeof sum});
  }
  return kept;
}

}  // namespace clgauge::record
