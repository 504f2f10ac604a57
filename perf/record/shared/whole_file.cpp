#include "record/shared/whole_file.hpp"

#include <fstream>

namespace clgauge::record {

std::optional<std::string> read_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  if (error) return std::nullopt;
  std::string content(bytes, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(content.data(), std::ssize(content))) return std::nullopt;
  return content;
}

std::string content_of(const std::filesystem::path& path) {
  std::optional<std::string> content = read_file(path);
  if (!content) throw std::runtime_error("cannot read " + path.string());
  return std::move(*content);
}

}  // namespace clgauge::record
