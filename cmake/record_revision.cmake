# Script: writes the git revision of SOURCE_DIR to the C++ file OUTPUT, if it has changed.
cmake_minimum_required(VERSION 4.4)
execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
  WORKING_DIRECTORY "${SOURCE_DIR}"
  OUTPUT_VARIABLE revision OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT revision)
  set(revision unknown)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
namespace clgauge {
bool record_revision(const char* revision);
static const bool is_recorded = record_revision("@revision@");
}
]] @ONLY)
