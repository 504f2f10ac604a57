#include "record/layer/files.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <system_error>

namespace clgauge::record::layer {

void throw_file_error(int error) {
  throw std::system_error(error, std::generic_category(), "cannot write to the recording's folder");
}

open_file::open_file(const std::filesystem::path& path, int flags)
    : descriptor_(open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  if (descriptor_ < 0) throw_file_error(errno);
}

open_file::~open_file() { close(descriptor_); }

void open_file::reserve(std::size_t bytes) const {
  if (bytes == 0) return;
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur) {
    throw_file_error(EFBIG);
  }
  const int error = posix_fallocate(descriptor_, 0, static_cast<off_t>(bytes));
  if (error != 0) throw_file_error(error);
}

}  // namespace clgauge::record::layer
