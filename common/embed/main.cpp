// A step of the build: writes a .cl file, and the files that it may include, as a C++ header.
//
//   clgauge_embed SOURCE HEADER IS_BUILT_IN [INCLUDE_FOLDER...]
//
// It also writes HEADER.d, so that the build notices a change to any of those files.

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <span>

#include "support/includes.hpp"

namespace {

namespace fs = std::filesystem;

std::optional<clgauge::source_file> read_file(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::string text(std::istreambuf_iterator<char>(file), {});
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  // The suite will look these files up by their paths alone, without following links.
  return clgauge::source_file{path.lexically_normal(), text};
}

/// As escapes, so that no text in a kernel can end the literal.
std::string literal(const std::string& text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string quoted = "\"";
  for (const unsigned char letter : text) {
    quoted += {'\\', 'x', digits[letter / 16], digits[letter % 16]};
  }
  return quoted + '"';
}

std::string as_identifier(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return std::isdigit(name.front()) != 0 ? "_" + name : name;
}

std::string in_a_rule(const std::string& path) {
  std::string escaped;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

void write_file(const fs::path& path, const std::string& text) {
  fs::create_directories(path.parent_path());
  if (std::ofstream file(path); !(file << text << std::flush)) {
    throw std::runtime_error("cannot write " + path.string());
  }
}

void embed(const fs::path& source, const fs::path& header, bool is_built_in,
           std::vector<fs::path> folders) {
  const clgauge::source_file kernel = read_file(source).value();
  const fs::path own_folder = kernel.path.parent_path();
  std::map<fs::path, std::string> headers;
  const auto read_and_keep = [&](const fs::path& path) {
    std::optional<clgauge::source_file> file = read_file(path);
    if (file && file->path != kernel.path) headers[file->path] = file->text;
    return file;
  };
  std::erase(folders, "");
  folders.push_back(own_folder);
  clgauge::collect_includes({own_folder, {kernel}, {folders, ""}, read_and_keep});
  folders.pop_back();

  // Not inline: the linker would merge the kernels of two libraries that share a file name.
  const std::string name = as_identifier(source.filename());
  std::string text = "#pragma once\n#include <array>\n#include <clgauge/kernel_source.hpp>\n";
  std::string rule = in_a_rule(header) + ": " + in_a_rule(source);
  const auto add_list = [&](const char* type, const char* suffix, const auto& items, auto print) {
    text += "constexpr std::array<" + std::string(type) + ", " + std::to_string(items.size()) +
            "> " + name + suffix + "{\n";
    for (const auto& item : items) text += type + ("{" + print(item) + "},\n");
    text += "};\n";
  };
  add_list("clgauge::included_source", "_includes", headers, [&](const auto& file) {
    rule += " " + in_a_rule(file.first);
    return literal(file.first) + ", " + literal(file.second);
  });
  if (headers.empty()) folders.clear();
  add_list("std::string_view", "_folders", folders, literal);
  text += "constexpr clgauge::kernel_source " + name + "{" + literal(source.filename()) + ", " +
          literal(kernel.text) + ", " + name + "_includes, " + literal(own_folder) + ", " + name +
          "_folders};\n";
  if (!is_built_in) {
    text += "[[maybe_unused]] const bool " + name + "_is_own = clgauge::note_own_kernel(" + name +
            ");\n";
  }
  write_file(header, text);
  write_file(header.string() + ".d", rule + "\n");
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 3) throw std::invalid_argument("expected SOURCE HEADER IS_BUILT_IN FOLDER...");
  embed(words[0], words[1], words[2] == "1", {words.begin() + 3, words.end()});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "cannot embed %s: %s\n", argc > 1 ? argv[1] : "a kernel", error.what());
  return 1;
}
