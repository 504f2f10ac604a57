#include "engine/data/array_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <ranges>

#include "engine/data/lanes.hpp"
#include "engine/data/npy_header.hpp"
#include "engine/data/struct_layout.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::size_t max_header_bytes = 10'000;

/// Elements whose padding changes on the way pass through a buffer of about this size.
constexpr std::size_t piece_bytes = 1 << 20;

/// The fields as OpenCL C would lay them out. With `takes_arrays_for_vectors`, an array is a vector
/// wherever there is one of its length.
const element_type& laid_out(const std::vector<field>& fields, bool takes_arrays_for_vectors) {
  struct_layout layout;
  for (const field& run : fields) {
    const element_type* vector =
        opencl_type_named(fmt::format("{}{}", run.scalar->opencl_name, run.count));
    if (vector != nullptr && (run.is_vector || takes_arrays_for_vectors)) {
      layout.add(run.name, *vector, 0);
    } else {
      layout.add(run.name, *run.scalar, run.count == 1 ? 0 : run.count);
    }
  }
  return layout.type_named("struct");
}

bool have_same_layout(const element_type& type, const std::vector<field>& fields,
                      std::size_t size) {
  return type.size == size &&
         std::ranges::equal(fields_of(type), fields, {}, &field::offset, &field::offset);
}

/// The type that a file brings. A structured one keeps the file's offsets, unless the file has no
/// padding where OpenCL C needs some, as NumPy's default has not.
const element_type& type_in(const npy_header& header) {
  const field& first = header.fields[0];
  if (first.name.empty()) {
    return first.count == 1 ? *first.scalar : vector_of(*first.scalar, first.count);
  }
  const element_type& with_arrays = laid_out(header.fields, false);
  if (have_same_layout(with_arrays, header.fields, header.item_bytes)) return with_arrays;
  if (header.has_padding) {
    std::vector<struct_member> members;
    members.reserve(header.fields.size());
    for (const field& run : header.fields) {
      members.push_back({run.name, run.offset, run.scalar, run.count});
    }
    return struct_of("struct", header.item_bytes, 1, members);
  }
  if (header.has_inner_structs ||
      !have_same_layout(laid_out(header.fields, true), with_arrays.fields, with_arrays.size)) {
    throw bad_array_file(
        "its fields are packed, and where OpenCL C pads them depends on which are vectors or "
        "structs; give the entry a `type`");
  }
  return with_arrays;
}

/// Puts the file's fields in the order of the `wanted` ones of the same names. If they have no name
/// in common, their order says which is which.
void match_names(std::vector<field>& stored, const std::vector<field>& wanted) {
  const auto place_of = [&](const field& run) {
    const auto namesake = std::ranges::find(wanted, run.name, &field::name);
    const auto in_lower_case = [](const field& each) { return lower_case(each.name); };
    return (namesake != wanted.end()
                ? namesake
                : std::ranges::find(wanted, in_lower_case(run), in_lower_case)) -
           wanted.begin();
  };
  const auto is_wanted = [&](const field& run) { return place_of(run) < std::ssize(wanted); };
  if (std::ranges::all_of(stored, is_wanted)) return void(std::ranges::sort(stored, {}, place_of));
  for (const field& run : stored) {
    if (!is_wanted(run) || place_of(run) == &run - stored.data()) continue;
    const auto names = [](const std::vector<field>& fields) {
      return fmt::format("{}", fmt::join(fields | std::views::transform(&field::name), ", "));
    };
    throw bad_array_file(fmt::format("its fields are {}, and those of the `type` are {}",
                                     names(stored), names(wanted)));
  }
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
    throw bad_array_file(fmt::format("for {}, its last dimension must be 3, or 4 with the padding",
                                     type.opencl_name));
  }
  const std::size_t stored_lanes = lanes == 3 ? last_extent : lanes;
  const std::size_t scalars = product_of({header.items, run.count});
  if (scalars % stored_lanes != 0) {
    throw bad_array_file(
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
    if (error) throw bad_array_file(error.message());
    if (!std::ifstream(path_)) throw bad_array_file(std::strerror(errno));
    const std::string extension = lower_case(path_.extension().string());
    if (extension == ".npy") {
      read_npy_header(bytes);
      return;
    }
    constexpr std::array other_formats{".bmp",  ".csv", ".gz",  ".h5",  ".jpeg", ".jpg", ".json",
                                       ".mat",  ".mtx", ".npz", ".pgm", ".png",  ".ppm", ".tif",
                                       ".tiff", ".tsv", ".txt", ".wav", ".zip"};
    if (std::ranges::count(other_formats, extension) > 0) {
      throw bad_array_file("only .npy files and raw bytes are read; save it with numpy.save()");
    }
    if (type_ == nullptr) throw bad_array_file("it is no .npy file, so it needs a `type`");
    if (bytes % type_->size != 0) {
      throw bad_array_file(fmt::format("its {} bytes are no whole count of {}, which has {}", bytes,
                                       type_->opencl_name, type_->size));
    }
    size_ = bytes / type_->size;
  } catch (const bad_array_file& fault) {
    throw usage_error(fmt::format("cannot read {}: {}", shell_quote(path_.string()), fault.what()));
  }
}

void array_file::read_npy_header(std::uintmax_t file_bytes) {
  std::ifstream file(path_, std::ios::binary);
  std::string start(npy_magic.size() + 2, '\0');
  if (!file.read(start.data(), std::ssize(start)) || !start.starts_with(npy_magic)) {
    throw bad_array_file("it does not start as a .npy file does");
  }
  uint32_t length = 0;
  const std::size_t length_bytes = start[npy_magic.size()] == 1 ? 2 : 4;
  file.read(reinterpret_cast<char*>(&length), static_cast<std::streamsize>(length_bytes));
  if (length > max_header_bytes)
    throw bad_array_file("its header is longer than NumPy itself would read");
  std::string text(length, '\0');
  if (!file.read(text.data(), std::ssize(text))) throw bad_array_file("it ends within its header");
  start_ = start.size() + length_bytes + length;

  npy_header header = parse_npy_header(text);
  const std::size_t data_bytes = product_of({header.items, header.item_bytes});
  if (file_bytes < start_ || file_bytes - start_ != data_bytes) {
    throw bad_array_file(fmt::format("its header promises {} bytes of data, and it has {}",
                                     data_bytes, file_bytes - std::min(start_, file_bytes)));
  }
  if (type_ == nullptr) type_ = &type_in(header);
  const std::vector<field> wanted = fields_of(*type_);
  const bool is_plain = header.fields[0].name.empty() && !type_->is_struct();
  // Items that are 3-vectors have a fourth lane of padding, so they cannot be grouped anew.
  const bool has_padded_lanes = header.fields[0].is_vector && header.fields[0].count == 3;
  if (is_plain && !has_padded_lanes && header.fields[0].scalar == wanted[0].scalar) {
    group_lanes(header, *type_);
  }
  if (type_->is_struct()) match_names(header.fields, wanted);
  const auto lanes_of = [](const field& run) { return std::pair(run.scalar, run.count); };
  if (!std::ranges::equal(header.fields, wanted, {}, lanes_of, lanes_of)) {
    throw bad_array_file(fmt::format("it holds {}, and {} needs {}; convert it with astype()",
                                     describe_lanes(header.fields), type_->opencl_name,
                                     describe_lanes(wanted)));
  }
  size_ = header.items;
  if (have_same_layout(*type_, header.fields, header.item_bytes)) return;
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
