# Script: writes the .cl file SOURCE, and the files that it includes, as the C++ header HEADER.
# Those are looked for beside the file that includes them, and then in FOLDERS.
cmake_minimum_required(VERSION 4.4)

# As escapes, so that no text in the kernel can end the literal.
function(read_as_literal file variable)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "^efbbbf" "" bytes "${bytes}")
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  set(${variable} "\"${bytes}\"" PARENT_SCOPE)
endfunction()

cmake_path(GET SOURCE FILENAME file_name)
string(MAKE_C_IDENTIFIER "${file_name}" variable)

# Two lists that grow together: each file, and the path by which the suite will look for it.
set(files "${SOURCE}")
set(paths "${file_name}")
set(includes "")
set(count 1)
set(next 0)
while(next LESS count)
  list(GET files ${next} file)
  list(GET paths ${next} path)
  math(EXPR next "${next} + 1")
  cmake_path(GET file PARENT_PATH own_folder)
  file(READ "${file}" text)
  string(REGEX MATCHALL "#[ \t]*include[ \t]*[\"<][^]\"[>;\n\\]+" directives "${text}")
  foreach(directive IN LISTS directives)
    string(REGEX MATCH "[^\"<]+$" name "${directive}")
    cmake_path(REPLACE_FILENAME path "${name}" OUTPUT_VARIABLE included_path)
    foreach(folder "${own_folder}" ${FOLDERS})
      cmake_path(ABSOLUTE_PATH name BASE_DIRECTORY "${folder}" NORMALIZE OUTPUT_VARIABLE included)
      if(EXISTS "${included}" AND NOT IS_DIRECTORY "${included}")
        cmake_path(NORMAL_PATH included_path)
        if(NOT included_path IN_LIST paths)
          list(APPEND files "${included}")
          list(APPEND paths "${included_path}")
          math(EXPR count "${count} + 1")
          read_as_literal("${included}" literal)
          string(APPEND includes "{\"${included_path}\", ${literal}},\n")
        endif()
        break()
      endif()
      set(included_path "${name}")
    endforeach()
  endforeach()
endwhile()

read_as_literal("${SOURCE}" literal)
if(includes)
  set(includes "constexpr clgauge::included_source ${variable}_includes[]{\n${includes}};")
  string(APPEND literal ", ${variable}_includes")
endif()
if(NOT BUILT_IN)
  set(note "[[maybe_unused]] const bool ${variable}_is_own = clgauge::note_own_kernel(${variable});")
endif()
# Not inline: the linker would merge the kernels of two libraries that share a file name.
file(WRITE "${HEADER}" "#pragma once
#include <clgauge/kernel_source.hpp>
${includes}
constexpr clgauge::kernel_source ${variable}{\"${file_name}\", ${literal}};
${note}
")

# So that the build notices a change to any of them.
set(rule "${HEADER}:" ${files})
list(TRANSFORM rule REPLACE "([ #])" "\\\\\\1")
list(JOIN rule " " rule)
file(WRITE "${HEADER}.d" "${rule}\n")
