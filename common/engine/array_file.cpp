#include "engine/array_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <regex>

#include "engine/lanes.hpp"
#include "engine/struct_layout.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::size_t max_header_bytes = 10'000;

/// Elements whose padding changes on the way pass through a buffer of about this size.
constexpr std::size_t piece_bytes = 1 << 20;

/// A fault of the file, in a message that does not yet name it.
struct bad_file : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What the header of a .npy file says.
struct npy_header {
  std::vector<field> fields;  ///< One without a name, unless the type is structured.
  std::size_t item_bytes = 0;
  std::vector<std::size_t> shape;
  std::size_t items = 1;
};

std::size_t product_of(const std::vector<std::size_t>& extents) {
  std::size_t product = 1;
  for (const std::size_t extent : extents) {
    if (__builtin_mul_overflow(product, extent, &product)) throw bad_file("its shape overflows");
  }
  return product;
}

std::vector<std::size_t> extents_in(const std::string& tuple) {
  std::vector<std::size_t> extents;
  for (const std::string& extent : split(tuple, ',')) {
    if (extent.size() > 18) throw bad_file("its shape overflows");
    if (!extent.empty()) extents.push_back(std::stoull(extent));
  }
  return extents;
}

/// Adds `count` values of a type such as "<f4" to the item.
void add_stored_field(npy_header& header, const std::string& name, const std::string& code,
                      std::size_t count) {
  const std::string kind = code.substr(1);
  if (kind.starts_with('V') && name.empty() && kind.size() > 1 && kind.size() < 10) {
    header.item_bytes += std::stoul(kind.substr(1));
    return;
  }
  // A complex number is two reals, and a truth value is a byte.
  const std::string lane = kind == "c8" ? "f4" : kind == "c16" ? "f8" : kind == "b1" ? "u1" : kind;
  const auto scalar = std::ranges::find(element_types(), lane, &element_type::numpy_name);
  if (scalar == element_types().end()) throw bad_file("OpenCL has no type like its " + code);
  if (code[0] == '>' && scalar->size > 1) {
    throw bad_file("it is big-endian; save array.astype(array.dtype.newbyteorder('<'))");
  }
  if (kind.starts_with('c')) count = product_of({count, 2});
  header.fields.push_back({name, header.item_bytes, &*scalar, count});
  header.item_bytes += product_of({count, scalar->size});
}

npy_header parse_npy_header(const std::string& text) {
  const auto value_of = [&](const std::string& key, const char* pattern) {
    std::smatch found;
    if (std::regex_search(text, found, std::regex("'" + key + "': *" + pattern))) {
      return found.str(1);
    }
    throw bad_file("its header has no " + key + " that can be read");
  };
  npy_header header;
  header.shape = extents_in(value_of("shape", R"(\(([\d, ]*)\))"));
  header.items = product_of(header.shape);
  const auto long_extents = std::ranges::count_if(header.shape, [](auto each) { return each > 1; });
  if (value_of("fortran_order", "(True|False)") == "True" && long_extents > 1) {
    throw bad_file("it is in Fortran order; save numpy.ascontiguousarray(array)");
  }
  const std::string type = value_of("descr", R"(('[<>=|]\w+'|\[.*\]))");
  if (type[0] == '\'') {
    add_stored_field(header, "", type.substr(1, type.size() - 2), 1);
  } else {
    if (type.find("', [") != std::string::npos)
      throw bad_file(
          "its structured type is nested; save the fields one after another, or raw bytes");
    const std::regex member(R"(\('([^']*)', *'([<>=|]\w+)'(?:, *\(([\d, ]*)\))?\))");
    for (std::sregex_iterator each(type.begin(), type.end(), member), end; each != end; ++each) {
      add_stored_field(header, each->str(1), each->str(2), product_of(extents_in(each->str(3))));
    }
  }
  if (header.fields.empty()) throw bad_file("its type " + type + " holds no numbers");
  return header;
}

/// The type that a file brings: a structured one is laid out as OpenCL C would lay it out.
const element_type& type_in(const npy_header& header) {
  const field& first = header.fields[0];
  if (first.name.empty()) return first.count == 1 ? *first.scalar : vector_of(*first.scalar, 2);
  struct_layout layout;
  for (const field& run : header.fields) {
    layout.add(run.name, *run.scalar, run.count == 1 ? 0 : run.count);
  }
  return layout.type_named("struct");
}

std::string describe_lanes(const std::vector<field>& fields) {
  std::vector<std::string> runs;
  for (const field& run : fields) {
    runs.push_back(run.scalar->name);
    if (!run.name.empty() && run.count > 1) runs.back() += fmt::format("[{}]", run.count);
  }
  return fmt::format("{}", fmt::join(runs, ", "));
}

/// Makes each item of a plain array a whole element of `type`, by taking several as one.
void group_lanes(npy_header& header, const element_type& type) {
  field& run = header.fields[0];
  const std::size_t lanes = fields_of(type)[0].count;
  const std::size_t last_extent = header.shape.empty() ? 1 : header.shape.back();
  if (lanes == 3 && last_extent != 3 && last_extent != 4) {
    throw bad_file(fmt::format("for {}, its last dimension must be 3, or 4 with the padding",
                               type.opencl_name));
  }
  const std::size_t stored_lanes = lanes == 3 ? last_extent : lanes;
  const std::size_t scalars = product_of({header.items, run.count});
  if (scalars % stored_lanes != 0) {
    throw bad_file(
        fmt::format("its {} numbers are no whole count of {}", scalars, type.opencl_name));
  }
  header.items = scalars / stored_lanes;
  header.item_bytes = stored_lanes * run.scalar->size;
  run.count = lanes;
}

}  // namespace

array_file::array_file(std::filesystem::path path, const element_type* type)
    : path_(std::move(path)), type_(type) {
  try {
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(path_, error);
    if (error) throw bad_file(error.message());
    if (!std::ifstream(path_)) throw bad_file(std::strerror(errno));
    const std::string extension = lower_case(path_.extension().string());
    if (extension == ".npy") {
      read_npy_header(bytes);
      return;
    }
    constexpr std::array other_formats{".bmp",  ".csv", ".gz",  ".h5",  ".jpeg", ".jpg", ".json",
                                       ".mat",  ".mtx", ".npz", ".pgm", ".png",  ".ppm", ".tif",
                                       ".tiff", ".tsv", ".txt", ".wav", ".zip"};
    if (std::ranges::count(other_formats, extension) > 0) {
      throw bad_file("only .npy files and raw bytes are read; save it with numpy.save()");
    }
    if (type_ == nullptr) throw bad_file("it is no .npy file, so it needs a `type`");
    if (bytes % type_->size != 0) {
      throw bad_file(fmt::format("its {} bytes are no whole count of {}, which has {}", bytes,
                                 type_->opencl_name, type_->size));
    }
    size_ = bytes / type_->size;
  } catch (const bad_file& fault) {
    throw usage_error(fmt::format("cannot read {}: {}", shell_quote(path_.string()), fault.what()));
  }
}

void array_file::read_npy_header(std::uintmax_t file_bytes) {
  std::ifstream file(path_, std::ios::binary);
  std::string start(npy_magic.size() + 2, '\0');
  if (!file.read(start.data(), std::ssize(start)) || !start.starts_with(npy_magic)) {
    throw bad_file("it does not start as a .npy file does");
  }
  uint32_t length = 0;
  const std::size_t length_bytes = start[npy_magic.size()] == 1 ? 2 : 4;
  file.read(reinterpret_cast<char*>(&length), static_cast<std::streamsize>(length_bytes));
  if (length > max_header_bytes)
    throw bad_file("its header is longer than NumPy itself would read");
  std::string text(length, '\0');
  if (!file.read(text.data(), std::ssize(text))) throw bad_file("it ends within its header");
  start_ = start.size() + length_bytes + length;

  npy_header header = parse_npy_header(text);
  const std::size_t data_bytes = product_of({header.items, header.item_bytes});
  if (file_bytes < start_ || file_bytes - start_ != data_bytes) {
    throw bad_file(fmt::format("its header promises {} bytes of data, and it has {}", data_bytes,
                               file_bytes - std::min(start_, file_bytes)));
  }
  if (type_ == nullptr) type_ = &type_in(header);
  const std::vector<field> wanted = fields_of(*type_);
  const bool is_plain = header.fields[0].name.empty() && !type_->is_struct();
  if (is_plain && header.fields[0].scalar == wanted[0].scalar) group_lanes(header, *type_);
  const auto lanes_of = [](const field& run) { return std::pair(run.scalar, run.count); };
  if (!std::ranges::equal(header.fields, wanted, {}, lanes_of, lanes_of)) {
    throw bad_file(fmt::format("it holds {}, and {} needs {}; convert it with astype()",
                               describe_lanes(header.fields), type_->opencl_name,
                               describe_lanes(wanted)));
  }
  size_ = header.items;
  if (header.item_bytes == type_->size &&
      std::ranges::equal(header.fields, wanted, {}, &field::offset, &field::offset)) {
    return;
  }
  stored_size_ = header.item_bytes;
  for (const field& run : header.fields) stored_offsets_.push_back(run.offset);
}

void array_file::read(std::byte* to) const {
  std::ifstream file(path_, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(start_));
  const auto read_bytes = [&](std::byte* place, std::size_t bytes) {
    if (file.read(reinterpret_cast<char*>(place), static_cast<std::streamsize>(bytes))) return;
    throw usage_error(fmt::format("cannot read {}: it has changed", shell_quote(path_.string())));
  };
  if (stored_offsets_.empty()) return read_bytes(to, size_ * type_->size);
  const std::vector<field> fields = fields_of(*type_);
  const std::size_t per_piece = piece_bytes / stored_size_ + 1;
  std::vector<std::byte> piece(std::min(per_piece, size_) * stored_size_);
  for (std::size_t index = 0; index < size_; ++index) {
    if (index % per_piece == 0) {
      read_bytes(piece.data(), std::min(per_piece, size_ - index) * stored_size_);
    }
    for (std::size_t run = 0; run < fields.size(); ++run) {
      std::memcpy(to + index * type_->size + fields[run].offset,
                  &piece[index % per_piece * stored_size_ + stored_offsets_[run]],
                  fields[run].count * fields[run].scalar->size);
    }
  }
}

void write_npy(const std::filesystem::path& path, const element_type& type,
               std::span<const std::byte> elements, std::vector<std::size_t> shape) {
  if (shape.empty()) shape = {elements.size() / type.size};
  if (type.is_vector()) shape.push_back(type.fields[0].count);
  const std::vector<field> fields = fields_of(type);
  std::string members;
  std::size_t packed_size = 0;
  for (const field& run : fields) {
    members += fmt::format("('{}', '<{}'{}), ", run.name, run.scalar->numpy_name,
                           run.count == 1 ? "" : fmt::format(", ({},)", run.count));
    packed_size += run.count * run.scalar->size;
  }
  std::string header =
      fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({},)}}",
                  type.is_struct() ? "[" + members + "]" : "'<" + type.scalar().numpy_name + "'",
                  fmt::join(shape, ", "));
  // Format 1.0 has two bytes for the header's length, and 2.0 four. The data start at a multiple
  // of 128 bytes.
  const std::size_t length_bytes = header.size() < 65000 ? 2 : 4;
  const std::size_t before_header = npy_magic.size() + 2 + length_bytes;
  header.resize((before_header + header.size()) / 128 * 128 + 127 - before_header, ' ');
  const auto length = static_cast<uint32_t>(header.size() + 1);

  std::ofstream file(path, std::ios::binary);
  const auto write = [&](const void* bytes, std::size_t count) {
    file.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(count));
  };
  file << npy_magic << static_cast<char>(length_bytes / 2) << '\0';
  write(&length, length_bytes);
  file << header << '\n';
  if (packed_size == type.size) write(elements.data(), elements.size());
  for (std::size_t at = 0; packed_size < type.size && at < elements.size(); at += type.size) {
    for (const field& run : fields) write(&elements[at + run.offset], run.count * run.scalar->size);
  }
  if (!file.flush()) {
    throw std::runtime_error(
        fmt::format("cannot write {}: {}", shell_quote(path.string()), std::strerror(errno)));
  }
}

}  // namespace clgauge
