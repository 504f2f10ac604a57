#include "record/program/environment.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <fstream>
#include <span>
#include <sstream>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace clgauge::record {
namespace {

namespace fs = std::filesystem;

constexpr const char* loader_name = "libOpenCL.so.1";

std::string variable_or(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != 0 ? value : otherwise;
}

/// A loader that reads a variable holds its name. Trying the loader out instead would start every
/// driver, which takes a GPU seconds.
bool reads_variable(const fs::path& loader, std::string_view variable) {
  std::ostringstream content;
  content << std::ifstream(loader, std::ios::binary).rdbuf();
  return content.view().find(variable) != std::string_view::npos;
}

/// The loader that programs get, and then one for each folder in which libraries are looked up.
std::vector<fs::path> loader_candidates() {
  link_map* usual = nullptr;
  dlinfo(dlopen(loader_name, RTLD_LAZY), RTLD_DI_LINKMAP, &usual);
  std::vector<fs::path> candidates{usual->l_name};
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo sizes{};
  dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes);
  std::vector<Dl_serinfo> storage(sizes.dls_size / sizeof sizes + 1, sizes);
  dlinfo(program, RTLD_DI_SERINFO, storage.data());
  for (const Dl_serpath& folder : std::span(&storage[0].dls_serpath[0], sizes.dls_cnt)) {
    candidates.push_back(fs::path(folder.dls_name) / loader_name);
  }
  return candidates;
}

fs::path layer_library() {
  const fs::path name = "libclgauge_record.so";
  const fs::path installed = own_folder() / CLGAUGE_INSTALLED_LAYER_FOLDER / name;
  for (const fs::path& path : {own_folder() / name, installed}) {
    if (fs::exists(path)) return path;
  }
  throw usage_error("its library is missing: " +
                    shell_quote(installed.lexically_normal().string()));
}

}  // namespace

fs::path own_folder() { return fs::read_symlink("/proc/self/exe").parent_path(); }

fs::path loader_with_layers() {
  const std::vector<fs::path> candidates = loader_candidates();
  for (const fs::path& loader : candidates) {
    if (reads_variable(loader, "OPENCL_LAYERS")) return fs::absolute(loader);
  }
  throw usage_error(fmt::format(
      "{} ignores OpenCL layers, and no other loader was found; install ocl-icd 2.3 or later "
      "(ocl-icd-libopencl1), or add its folder to LD_LIBRARY_PATH",
      shell_quote(candidates.front().string())));
}

recording_environment::recording_environment(layer_settings settings) {
  const fs::path loader = loader_with_layers();
  const fs::path layer = layer_library();
  // Through links, because the variables cannot hold every path: a colon would split it.
  settings.journals = link_to(settings.journals, "journals");
  settings.store = link_to(settings.store, "store");
  variables_[settings_variable] = json_text(settings);
  prepend("OPENCL_LAYERS", link_to(layer, layer.filename()));

  // The loader that comes with CUDA ignores layers. Even if it is not the usual one here, the
  // program may have been linked to find it.
  link_to(loader, loader_name);
  link_to(loader, "libOpenCL.so");
  prepend("LD_LIBRARY_PATH", links_.path());
  const std::string libraries = variable_or("OCL_ICD_FILENAMES", "");
  if (!libraries.empty() && reads_variable(loader_candidates().front(), "OCL_ICD_FILENAMES") &&
      !reads_variable(loader, "OCL_ICD_FILENAMES")) {
    list_drivers_in_folder(libraries);
  }

  if (settings.captures) {  // From their caches, these load binaries and show no source.
    variables_["OPENCV_OPENCL_CACHE_ENABLE"] = "0";
    variables_["PYOPENCL_NO_CACHE"] = "1";
    if (std::getenv("CLFFT_CACHE_PATH") != nullptr) {
      fs::create_directory(links_.path() / "clfft");
      variables_["CLFFT_CACHE_PATH"] = links_.path() / "clfft";
    }
  }
}

std::string recording_environment::link_to(const fs::path& target, const std::string& name) const {
  fs::create_symlink(fs::absolute(target), links_.path() / name);
  return links_.path() / name;
}

void recording_environment::prepend(const char* variable, const std::string& item) {
  const std::string others = variable_or(variable, "");
  variables_[variable] = others.empty() ? item : item + ":" + others;
}

/// Gives a loader that does not know OCL_ICD_FILENAMES the drivers that the usual one would load.
void recording_environment::list_drivers_in_folder(const std::string& libraries) {
  const fs::path vendors = links_.path() / "vendors";
  fs::create_directory(vendors);
  std::error_code ignored;
  fs::copy(variable_or("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"), vendors, ignored);
  int number = 0;
  for (const std::string& library : split(libraries, ':')) {
    std::ofstream(vendors / fmt::format("{}.icd", ++number)) << library << '\n';
  }
  variables_["OCL_ICD_VENDORS"] = vendors;
}

}  // namespace clgauge::record
