#pragma once

// Turns source files into the units of a program. A unit with headers holds a copy of them all, in
// a folder that is named by their hash, and its text only includes the sources from there. So the
// driver preprocesses what the user wrote, and no driver's cache can miss a change to a header.

#include "clgauge/detail/program_source.hpp"
#include "support/includes.hpp"

namespace clgauge {

struct copied_sources {
  std::string folder;  ///< Its name.
  include_tree tree;
};

/// A `source_reader` for files on disk. Throws usage_error if the file is there but is no text.
std::optional<source_file> read_if_present(const std::filesystem::path& path);

/// Likewise, but the file must be there.
std::string read_source(const std::filesystem::path& path);

/// Whether build options have -include or -imacros, which some drivers take.
bool includes_a_file(const std::string& options);

/// Appends the unit that joins the search's sources. Throws usage_error.
void add_unit(include_search search, program_source& program);

/// The unit's text, followed by those of all its files.
std::string all_text_of(const program_source::unit& unit);

/// Of the program's texts and options. Where its files lie makes no difference.
std::string hash_of_contents(const program_source& program);

/// A line of the file that the preprocessor knows as `file`, or "" if the unit does not hold it.
std::string source_line(const program_source::unit& unit, const std::string& file,
                        std::size_t number);

/// A build log of the unit, with the names and lines of the user's own files.
std::string with_source_lines(std::string log, const program_source::unit& unit);

}  // namespace clgauge
