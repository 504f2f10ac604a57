#include "support/cache.hpp"

#include <fmt/format.h>

#include <boost/crc.hpp>
#include <cstdlib>

namespace clgauge {

std::string stable_hash(const std::vector<std::string>& parts) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~0ULL, ~0ULL, true, true> crc_64_xz;
  for (const std::string& part : parts) crc_64_xz.process_bytes(part.c_str(), part.size() + 1);
  return fmt::format("{:016x}", crc_64_xz.checksum());
}

std::filesystem::path cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  if (cache != nullptr && *cache != '\0') return std::filesystem::path(cache) / "clgauge";
  const char* home = std::getenv("HOME");
  return home == nullptr ? "" : std::filesystem::path(home) / ".cache" / "clgauge";
}

}  // namespace clgauge
