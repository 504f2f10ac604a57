# Script: writes the .cl file SOURCE as the C++ header HEADER.
cmake_minimum_required(VERSION 3.22)
cmake_path(GET SOURCE FILENAME file_name)
string(MAKE_C_IDENTIFIER "${file_name}" variable)
# As escapes, so that no text in the kernel can end the literal.
file(READ "${SOURCE}" bytes HEX)
string(REGEX REPLACE "^efbbbf" "" bytes "${bytes}")
string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
if(NOT BUILT_IN)
  set(note "[[maybe_unused]] const bool ${variable}_is_own = clgauge::note_own_kernel(${variable});")
endif()
# Not inline: the linker would merge the kernels of two libraries that share a file name.
file(WRITE "${HEADER}" "#pragma once
#include <clgauge/kernel_source.hpp>
constexpr clgauge::kernel_source ${variable}{\"${file_name}\", \"${bytes}\"};
${note}
")
