#include "record/layer/programs.hpp"

#include "model/json.hpp"

namespace clgauge::record::layer {

CLGAUGE_DEFINE_JSON(program_recipe, hash, units, link_options)

namespace {

/// CBOR, since a source need not be valid UTF-8.
std::string serialise(const program_recipe& recipe) {
  std::string bytes;
  json::to_cbor(recipe, bytes);
  return bytes;
}

std::shared_ptr<const program_recipe> with_hash(program_recipe recipe) {
  recipe.hash = hash_of(serialise(recipe));
  return std::make_shared<program_recipe>(std::move(recipe));
}

std::string recipe_file(std::string_view binary) { return hash_of(binary) + ".recipe"; }

}  // namespace

void programs::add_source(cl_program program, std::string text) {
  entries_.set(program, {std::move(text), nullptr});
}

void programs::add_binary(cl_program program, std::string_view binary) {
  program_recipe recipe{hash_of(binary)};
  if (const auto saved = binaries_ ? binaries_->find(recipe_file(binary)) : std::nullopt) {
    recipe = json::from_cbor(*saved);
  }
  entries_.set(program, {std::nullopt, std::make_shared<program_recipe>(std::move(recipe))});
}

void programs::note_compilation(cl_program program, const char* options,
                                std::span<const cl_program> headers, const char** header_names) {
  entry known = entries_.find(program);
  if (!known.source) return;
  std::map<std::string, std::string> embedded;
  for (std::size_t index = 0; index < headers.size(); ++index) {
    embedded.try_emplace(header_names[index], entries_.find(headers[index]).source.value_or(""));
  }
  known.recipe =
      with_hash({"", {portable_source(*known.source, options ? options : "", embedded)}});
  entries_.set(program, std::move(known));
}

void programs::add_linked(cl_program program, std::span<const cl_program> parts,
                          const char* options) {
  program_recipe linked{"", {}, options ? options : ""};
  bool has_all_sources = true;
  for (cl_program part : parts) {
    const auto recipe = recipe_of(part);
    linked.hash += recipe->hash;
    linked.units.insert(linked.units.end(), recipe->units.begin(), recipe->units.end());
    has_all_sources &= !recipe->units.empty();
  }
  if (!has_all_sources) linked.units.clear();
  entries_.set(program, {std::nullopt, with_hash(std::move(linked))});
}

void programs::note_binary(cl_program program, std::string_view binary,
                           std::uint64_t max_store_bytes) {
  const auto recipe = recipe_of(program);
  if (binaries_ == nullptr || recipe->units.empty()) return;
  const std::string bytes = serialise(*recipe);
  binaries_->add({{recipe_file(binary), bytes}}, max_store_bytes);
}

std::shared_ptr<const program_recipe> programs::recipe_of(cl_program program) {
  const auto recipe = entries_.find(program).recipe;
  return recipe ? recipe : std::make_shared<program_recipe>();
}

}  // namespace clgauge::record::layer
