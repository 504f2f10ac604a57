#include "host/host_context.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <sstream>

namespace clgauge {

json host_context() {
  std::ostringstream stream;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&stream);
  reporter.ReportContext({});
  reporter.Finalize();
  // The library escapes neither bad UTF-8 nor every control character, and paths may hold both.
  std::string text = stream.str();
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  return json::parse(json::parse(json_text(text)).get<std::string>()).at("context");
}

}  // namespace clgauge
