#include "support/errors.hpp"

#include <cstdio>
#include <filesystem>

namespace clgauge {

void print_error(const char* program, const std::string& message) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s: %s\n", std::filesystem::path(program).filename().c_str(),
               message.c_str());
}

}  // namespace clgauge
