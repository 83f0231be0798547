#include "front/known_programs.hpp"

#include <algorithm>

#include "front/hasher.hpp"
#include "pipeline/analysis.hpp"
#include "resources/key.hpp"
#include "support/error.hpp"

namespace relane::front {
namespace {

// Vulkan's numbers, which the library takes from no header.
constexpr u32 kVkFragment = 0x10, kVkCompute = 0x20, kVkMesh = 0x80;

std::optional<std::vector<VariantKey>> split_keys(std::span<const u32> joined) {
  std::vector<VariantKey> keys;
  while (!joined.empty()) {
    if (joined[0] >= joined.size()) return std::nullopt;
    const std::span words = joined.subspan(1, joined[0]);
    keys.push_back({{words.begin(), words.end()}});
    joined = joined.subspan(1 + words.size());
  }
  return keys;
}

/// A pixel shader's part never depends on the other stages, so that it is one module with any.
Layout share_of(Layout whole, std::span<const Analysis> pass, size_t index) {
  const u32 vk_stage = pass[index].vk_stage();
  if (vk_stage == kVkCompute) return whole;
  const u32 half = whole.push_constant_bytes / 8 * 4;
  if (vk_stage == kVkFragment) {
    ++whole.set;
    whole.push_constant_offset += half;
    whole.push_constant_bytes = half;
    return whole;
  }
  const auto sharers =
      static_cast<u32>(pass.size()) - (pass.back().vk_stage() == kVkFragment ? 1 : 0);
  whole.push_constant_bytes = half / 4 / sharers * 4;
  whole.push_constant_offset += static_cast<u32>(index) * whole.push_constant_bytes;
  return whole;
}

u64 hash_of(const Module& module) {
  Hasher hasher;
  hasher.add_list(module.spirv);
  hasher.add(module.subgroup_size, module.push_constant_bytes);
  for (const Binding& each : module.bindings) hasher.add(each.kind, each.binding, each.count);
  return hasher.value();
}

bool is_generic_key(const VariantKey& key) {
  using namespace resources;
  return (key.words[KeyLayout::kFlags] & kFitBits) == flag_of(Fit::Generic);
}

}  // namespace

void append_key(JoinedKeys& joined, const VariantKey& key) {
  joined.push_back(static_cast<u32>(key.words.size()));
  joined.insert(joined.end(), key.words.begin(), key.words.end());
}

const Host& host_of(const Hosts& hosts, u32 vk_stage) {
  return vk_stage == kVkCompute ? hosts.compute : vk_stage == kVkMesh ? hosts.mesh : hosts.graphics;
}

KnownProgram::KnownProgram(u64 identity, embedding::CachedShader stored,
                           const RecompilerOptions& options)
    : identity_(identity), stored_(std::move(stored)), options_(options) {
  for (const VariantKey& key : std::exchange(stored_.keys, {})) variant(key.words);
}

const Result<Program>& KnownProgram::program() {
  const std::lock_guard lock(analysing_);
  if (program_) return *program_;
  const Result<Program>& made = program_.emplace(analyse());
  for (const Analysis& analysis : made ? std::span(made->shaders) : std::span<const Analysis>()) {
    const resources::Recipe& recipe = Analysis::Contents::of(analysis).recipe;
    for (const resources::Operation& operation : recipe.operations) {
      if (operation.kind != resources::OperationKind::DrawValue) continue;
      const u32 which = recipe.initial_temps[operation.in[0]];
      if (which >= RegisterFile::kFirstSh && std::ranges::count(constants_, Register{which}) == 0)
        constants_.push_back(Register{which});
    }
  }
  return made;
}

Result<Program> KnownProgram::analyse() const {
  std::vector<Shader> parts{stored_.shader.view()};
  for (const embedding::OwnedShader& part : stored_.later_parts) parts.push_back(part.view());
  const embedding::ReplayedMemory memory(stored_.memory);
  return analyse_program(parts, {.memory = &memory, .features = options_.hosts.graphics.features});
}

Variant& KnownProgram::variant(const JoinedKeys& keys) {
  const std::lock_guard lock(mutex_);
  const auto [found, is_new] = variants_.try_emplace(keys);
  if (is_new) found->second.keys = &found->first;
  return found->second;
}

std::shared_ptr<Miss::Contents> KnownProgram::report(Variant& variant) {
  const std::lock_guard lock(mutex_);
  if (!variant.reported.expired()) return nullptr;
  auto miss = std::make_shared<Miss::Contents>(Miss::Contents{*this, variant});
  variant.reported = miss;
  return miss;
}

std::vector<Variant*> KnownProgram::unready_variants() {
  const std::lock_guard lock(mutex_);
  std::vector<Variant*> unready;
  for (auto& [keys, variant] : variants_) {
    if (!variant.is_ready) unready.push_back(&variant);
  }
  return unready;
}

Result<const Pipeline*> KnownProgram::compile(Variant& variant,
                                              const std::function<void(const Pipeline&)>& prepare) {
  const std::lock_guard lock(variant.compiling);
  if (!variant.pipeline) variant.pipeline = emit(*variant.keys);
  const Result<Pipeline>& pipeline = *variant.pipeline;
  if (pipeline && prepare) prepare(*pipeline);
  variant.is_ready = true;
  if (!pipeline) return pass_on(pipeline);
  return &*pipeline;
}

Result<Pipeline> KnownProgram::emit(const JoinedKeys& joined) {
  const Result<Program>& analysed = program();
  if (!analysed) return pass_on(analysed);
  const auto keys = split_keys(joined);
  if (!keys || keys->size() != analysed->shaders.size())
    return fail(ErrorKind::InvalidInput, "the keys are stale: another host or version made them");

  Pipeline pipeline{.identity = identity_, .program = *analysed};
  pipeline.stages.resize(keys->size());
  Hasher hasher;
  for (const Pass& pass : analysed->passes) {
    hasher.add(pass.kind, pass.vk_topology.value_or(~0U), pass.patch_size);
    const auto shaders = std::span(analysed->shaders).subspan(pass.first_shader, pass.shader_count);
    EmitOptions options{.allowed_approximations = options_.allowed_approximations};
    u32 next_binding = options_.layout.first_binding;
    // Backwards, since a stage has to declare what the next one reads.
    for (size_t i = shaders.size(); i-- > 0;) {
      const VariantKey& key = (*keys)[pass.first_shader + i];
      const u32 vk_stage = shaders[i].vk_stage();
      options.host = host_of(options_.hosts, vk_stage);
      options.layout = share_of(options_.layout, shaders, i);
      options.layout.first_binding = next_binding;
      auto module = relane::emit(shaders[i], key, options);
      if (!module) return pass_on(module);
      options.next_stage_inputs = module->stage.input_locations;
      if (vk_stage != kVkFragment) next_binding += static_cast<u32>(module->bindings.size());
      const u64 hash = hash_of(*module);
      hasher.add(hash);
      pipeline.is_generic |= is_generic_key(key);
      pipeline.stages[pass.first_shader + i] = {vk_stage, *std::move(module), options.layout, hash};
    }
  }
  pipeline.hash = hasher.value();
  return pipeline;
}

embedding::CachedShader KnownProgram::to_store() {
  const std::lock_guard lock(mutex_);
  embedding::CachedShader stored = stored_;
  for (const auto& [keys, variant] : variants_) {
    if (!variant.is_ready || (variant.pipeline && *variant.pipeline)) stored.keys.push_back({keys});
  }
  return stored;
}

}  // namespace relane::front
