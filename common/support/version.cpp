#include "support/version.hpp"

namespace clgauge {

std::string version() { return CLGAUGE_VERSION; }

}  // namespace clgauge
