#include "record/layer/reachable_memory.hpp"

#include <cstring>

namespace clgauge::record::layer {
namespace {

template <class Value>
Value memory_info(cl_mem object, cl_mem_info name) {
  return info<Value>(driver.clGetMemObjectInfo, object, name);
}

memory_range image_range(cl_mem image, cl_mem_object_type type) {
  if (type == CL_MEM_OBJECT_PIPE) throw std::runtime_error("it takes a pipe, which no case can");
  const auto size = [&](cl_image_info name) {
    return info<std::size_t>(driver.clGetImageInfo, image, name);
  };
  const auto format = info<cl_image_format>(driver.clGetImageInfo, image, CL_IMAGE_FORMAT);
  saved_memory saved{.bytes = size(CL_IMAGE_ELEMENT_SIZE),
                     .image_extents = {size(CL_IMAGE_WIDTH)},
                     .image_type = type,
                     .channel_order = format.image_channel_order,
                     .channel_type = format.image_channel_data_type};
  const bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const bool has_rows = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
                        type == CL_MEM_OBJECT_IMAGE3D;
  if (has_rows) saved.image_extents.push_back(size(CL_IMAGE_HEIGHT));
  if (type == CL_MEM_OBJECT_IMAGE3D) saved.image_extents.push_back(size(CL_IMAGE_DEPTH));
  if (is_array) saved.image_extents.push_back(size(CL_IMAGE_ARRAY_SIZE));
  for (const std::uint64_t extent : saved.image_extents) saved.bytes *= extent;
  return {image, 0, saved};
}

memory_range range_of(cl_mem object) {
  const auto type = memory_info<cl_mem_object_type>(object, CL_MEM_TYPE);
  if (type != CL_MEM_OBJECT_BUFFER) return image_range(object, type);
  auto* parent = memory_info<cl_mem>(object, CL_MEM_ASSOCIATED_MEMOBJECT);
  return {parent != nullptr ? parent : object,
          memory_info<std::size_t>(object, CL_MEM_OFFSET),
          {memory_info<std::size_t>(object, CL_MEM_SIZE)}};
}

/// For an image over a buffer, the range of that buffer.
memory_range storage_of(const memory_range& range) {
  if (!range.description.is_image()) return range;
  auto* buffer = memory_info<cl_mem>(range.object, CL_MEM_ASSOCIATED_MEMOBJECT);
  return buffer == nullptr ? range : range_of(buffer);
}

std::uintptr_t address_in(const saved_argument& argument) {
  std::uintptr_t address = 0;
  std::memcpy(&address, argument.value.data(), sizeof address);
  return address;
}

std::optional<svm_allocations::allocation> allocation_of(recorder& process,
                                                         const saved_argument& pointer) {
  return process.svm.holding(std::array{address_in(pointer)});
}

std::vector<std::uint32_t> settings_of(cl_sampler sampler) {
  const auto setting = [&](cl_sampler_info name) {
    return info<cl_uint>(driver.clGetSamplerInfo, sampler, name);
  };
  return {setting(CL_SAMPLER_NORMALIZED_COORDS), setting(CL_SAMPLER_ADDRESSING_MODE),
          setting(CL_SAMPLER_FILTER_MODE)};
}

}  // namespace

bool shares_storage(const memory_range& image, const std::vector<memory_range>& ranges) {
  const memory_range own = storage_of(image);
  return std::ranges::any_of(ranges, [&](const memory_range& each) {
    const memory_range other = storage_of(each);
    return &each != &image && other.object == own.object &&
           other.offset < own.offset + own.description.bytes &&
           own.offset < other.offset + other.description.bytes;
  });
}

bool are_svm_pointers_known(recorder& process, const std::vector<saved_argument>& arguments) {
  return std::ranges::all_of(arguments, [&](const saved_argument& each) {
    return !each.is_svm || allocation_of(process, each);
  });
}

bool holds_svm_pointer(recorder& process, const std::string& data) {
  std::vector<std::uintptr_t> words(data.size() / sizeof(std::uintptr_t));
  std::copy_n(data.data(), words.size() * sizeof words[0], reinterpret_cast<char*>(words.data()));
  return process.svm.holding(words).has_value();
}

bool memory_range::is_shared_with_host() const {
  if (svm) return svm->is_fine_grained;
  return (memory_info<cl_mem_flags>(object, CL_MEM_FLAGS) & CL_MEM_USE_HOST_PTR) != 0 ||
         memory_info<cl_uint>(object, CL_MEM_MAP_COUNT) > 0;
}

std::string memory_range::read(cl_command_queue queue) const {
  std::string data(description.bytes, '\0');
  if (svm) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the program's own pointer.
    const auto* start = reinterpret_cast<const void*>(svm->start);
    check(driver.clEnqueueSVMMemcpy(queue, CL_TRUE, data.data(), start, data.size(), 0, nullptr,
                                    nullptr));
    return data;
  }
  const std::array<std::size_t, 3> origin{};
  std::array<std::size_t, 3> region{1, 1, 1};
  std::ranges::copy(description.image_extents, region.begin());
  const bool is_image = description.is_image();
  constexpr cl_mem_flags unreadable = CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY;
  if ((memory_info<cl_mem_flags>(object, CL_MEM_FLAGS) & unreadable) == 0) {
    check(is_image ? driver.clEnqueueReadImage(queue, object, CL_TRUE, origin.data(), region.data(),
                                               0, 0, data.data(), 0, nullptr, nullptr)
                   : driver.clEnqueueReadBuffer(queue, object, CL_TRUE, offset, data.size(),
                                                data.data(), 0, nullptr, nullptr));
    return data;
  }
  cl_int status = CL_SUCCESS;
  const std::unique_ptr<_cl_mem, decltype(driver.clReleaseMemObject)> copy(
      driver.clCreateBuffer(memory_info<cl_context>(object, CL_MEM_CONTEXT), CL_MEM_READ_WRITE,
                            data.size(), nullptr, &status),
      driver.clReleaseMemObject);
  check(status);
  cl_event copied = nullptr;
  check(is_image ? driver.clEnqueueCopyImageToBuffer(queue, object, copy.get(), origin.data(),
                                                     region.data(), 0, 0, nullptr, &copied)
                 : driver.clEnqueueCopyBuffer(queue, object, copy.get(), offset, 0, data.size(), 0,
                                              nullptr, &copied));
  status = driver.clEnqueueReadBuffer(queue, copy.get(), CL_TRUE, 0, data.size(), data.data(), 1,
                                      &copied, nullptr);
  driver.clReleaseEvent(copied);
  check(status);
  return data;
}

std::vector<memory_range> reachable_memory(recorder& process,
                                           std::vector<saved_argument>& arguments) {
  std::vector<std::pair<memory_range, saved_argument*>> uses;
  for (saved_argument& argument : arguments) {
    void* handle = nullptr;
    if (argument.value.size() != sizeof handle) continue;
    std::memcpy(static_cast<void*>(&handle), argument.value.data(), sizeof handle);
    if (const auto svm = argument.is_svm ? allocation_of(process, argument) : std::nullopt) {
      // A kernel may go back from its pointer too, so all of the allocation is saved.
      uses.emplace_back(
          memory_range{nullptr, svm->start, {.bytes = svm->bytes, .is_svm = true}, svm}, &argument);
    } else if (auto* object = static_cast<cl_mem>(handle); process.memories.contains(object)) {
      memory_range range = range_of(object);
      range.description.is_read_only =
          (memory_info<cl_mem_flags>(object, CL_MEM_FLAGS) & CL_MEM_READ_ONLY) != 0;
      uses.emplace_back(range, &argument);
    } else if (auto* sampler = static_cast<cl_sampler>(handle);
               process.samplers.contains(sampler)) {
      argument.sampler = settings_of(sampler);
    }
  }
  std::ranges::sort(uses, {},
                    [](const auto& use) { return std::pair(use.first.object, use.first.offset); });
  std::vector<memory_range> ranges;
  for (const auto& [range, argument] : uses) {
    if (ranges.empty() || ranges.back().object != range.object ||
        ranges.back().offset + ranges.back().description.bytes <= range.offset) {
      ranges.push_back(range);
    }
    argument->memory = static_cast<int>(ranges.size()) - 1;
    argument->memory_offset = range.offset - ranges.back().offset;
    argument->memory_bytes = range.description.bytes;
    ranges.back().description.is_read_only &= range.description.is_read_only;
    std::uint64_t& bytes = ranges.back().description.bytes;
    bytes = std::max(bytes, argument->memory_offset + argument->memory_bytes);
    if (range.svm) argument->memory_offset = address_in(*argument) - range.offset;
  }
  return ranges;
}

}  // namespace clgauge::record::layer
