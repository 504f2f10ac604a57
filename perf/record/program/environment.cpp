#include "record/program/environment.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <fstream>
#include <set>
#include <span>

#include "record/shared/whole_file.hpp"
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
bool loads_layers(const fs::path& loader) {
  return read_file(loader).value_or("").contains("OPENCL_LAYERS");
}

/// The files of this name in the folders in which libraries are looked up, without loading any.
std::vector<fs::path> libraries_named(const std::string& name) {
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo sizes{};
  dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes);
  std::vector<Dl_serinfo> storage(sizes.dls_size / sizeof sizes + 1, sizes);
  dlinfo(program, RTLD_DI_SERINFO, storage.data());
  std::vector<fs::path> found;
  for (const Dl_serpath& folder : std::span(&storage[0].dls_serpath[0], sizes.dls_cnt)) {
    std::error_code error;
    const fs::path file = fs::canonical(fs::path(folder.dls_name) / name, error);
    if (!error) found.push_back(file);
  }
  return found;
}

/// The loader that programs get, which may come from the system's cache and none of those folders.
fs::path usual_loader() {
  link_map* loaded = nullptr;
  dlinfo(dlopen(loader_name, RTLD_LAZY), RTLD_DI_LINKMAP, static_cast<void*>(&loaded));
  return fs::canonical(loaded->l_name);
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
  if (loads_layers(usual_loader())) return usual_loader();
  for (const fs::path& loader : libraries_named(loader_name)) {
    if (loads_layers(loader)) return loader;
  }
  throw usage_error(fmt::format(
      "{} ignores OpenCL layers, and no other loader was found; install ocl-icd 2.3 or later "
      "(ocl-icd-libopencl1), or add its folder to LD_LIBRARY_PATH",
      shell_quote(usual_loader().string())));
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
  if (loader != usual_loader()) keep_usual_drivers();

  if (settings.captures) {  // From their caches, these load binaries and show no source.
    variables_["OPENCV_OPENCL_CACHE_ENABLE"] = "0";
    variables_["PYOPENCL_NO_CACHE"] = "1";
    variables_["CACHELEVEL"] = "0";  // tinygrad's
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

/// Makes ocl-icd offer the platforms of the loader that it replaces, in the same order, since many
/// programs take the first. That loader has those of OCL_ICD_FILENAMES, and then the folder's.
void recording_environment::keep_usual_drivers() {
  variables_["OCL_ICD_PLATFORM_SORT"] = "none";
  std::vector<std::string> libraries = split(variable_or("OCL_ICD_FILENAMES", ""), ':');
  std::error_code ignored;
  for (const fs::path& file :
       fs::directory_iterator(variable_or("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"), ignored)) {
    if (file.extension() == ".icd") std::getline(std::ifstream(file), libraries.emplace_back());
  }
  // Unlike the other loader, ocl-icd would offer a driver twice if it is named twice.
  std::set<fs::path> seen;
  std::erase_if(libraries, [&](const std::string& name) {
    const std::vector<fs::path> files = libraries_named(name);
    return name.empty() || !seen.insert(files.empty() ? fs::path(name) : files.front()).second;
  });
  const fs::path vendors = links_.path() / "vendors";
  fs::create_directory(vendors);
  for (std::size_t index = 0; index < libraries.size(); ++index) {
    std::ofstream(vendors / fmt::format("{}.icd", index)) << '\n';
  }
  // The loader reads the files in the order in which the folder lists them, whatever their names.
  auto library = libraries.begin();
  for (const fs::path& file : fs::directory_iterator(vendors))
    std::ofstream(file) << *library++ << '\n';
  variables_["OCL_ICD_VENDORS"] = vendors;
}

}  // namespace clgauge::record
