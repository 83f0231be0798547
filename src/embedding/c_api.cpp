#include "embedding/c_handles.hpp"
#include "relane/cache.hpp"
#include "relane/calls.hpp"
#include "relane/capture.hpp"
#include "support/error.hpp"

// NOLINTBEGIN(readability-identifier-naming)
struct relane_cache {
  relane::ShaderCache cache;
  std::vector<std::uint64_t> ids = cache.ids();
  std::vector<relane_error> damage{cache.damage().begin(), cache.damage().end()};
};
// NOLINTEND(readability-identifier-naming)

namespace relane::embedding {
namespace {

/// Calls `analyser(shader, options)` with the C++ forms of the two.
template <typename Analyser>
Result<Analysis> analyse_from_c(const relane_shader* shader, const relane_memory* memory,
                                Analyser analyser) {
  const Result<ShaderFromC> given = from_c(shader);
  if (!given) return pass_on(given);
  const MemoryFromC guest(memory);
  return analyser(given->shader, AnalyseOptions{.memory = &guest, .keep_waves = given->keep_waves});
}

relane_key key_to_c(const VariantKey& key) { return {key.words.data(), key.words.size()}; }

template <typename T>
const T* give_span(std::span<const T> items, size_t* count) {
  if (count != nullptr) *count = items.size();
  return items.data();
}

const Binding* find_binding(const relane_module* module, u32 index) {
  if (module == nullptr) return nullptr;
  return index < module->module.bindings.size() ? &module->module.bindings[index] : nullptr;
}

}  // namespace
}  // namespace relane::embedding

// The definitions stay outside any namespace, like their declarations: GCC would not export them
// from within one.
using namespace relane;
using namespace relane::embedding;

const char* relane_error_message(const relane_error* error) {
  return error != nullptr ? error->message.c_str() : "no details";
}
int64_t relane_error_offset(const relane_error* error) {
  return error != nullptr ? error->offset : -1;
}
const char* relane_error_approximation(const relane_error* error) {
  return error != nullptr && !error->approximation.empty() ? error->approximation.c_str() : nullptr;
}
uint32_t relane_error_part(const relane_error* error) { return error != nullptr ? error->part : 0; }
void relane_error_destroy(relane_error* error) { delete error; }

void relane_shader_init(relane_shader* shader, size_t struct_size) {
  give_struct(default_c_shader(), shader, struct_size);
}
void relane_draw_init(relane_draw* draw, size_t struct_size) {
  give_struct(default_c_draw(), draw, struct_size);
}
void relane_target_init(relane_target* target, size_t struct_size) {
  give_struct(default_c_target(), target, struct_size);
}

uint64_t relane_feature(const char* name) {
  const std::optional<Feature> feature = find_feature(name != nullptr ? name : "");
  return feature ? to_c(FeatureSet{*feature}) : 0;
}

relane_status relane_analyse(const relane_shader* shader, const relane_memory* memory,
                             relane_analysis** analysis, relane_error** error) {
  return make_handle({}, analysis, error, [&] { return analyse_from_c(shader, memory, analyse); });
}
uint32_t relane_analysis_vk_stage(const relane_analysis* analysis) {
  return analysis != nullptr ? analysis->analysis.vk_stage() : 0;
}
uint32_t relane_analysis_part(const relane_analysis* analysis) {
  return analysis != nullptr ? analysis->analysis.part() : 0;
}
uint32_t relane_analysis_lowering(const relane_analysis* analysis) {
  if (analysis == nullptr) return 0;
  return static_cast<u32>(analysis->analysis.lowering());
}
const relane_error* relane_analysis_lowering_cause(const relane_analysis* analysis) {
  if (analysis == nullptr) return nullptr;
  return analysis->lowering_cause ? &*analysis->lowering_cause : nullptr;
}
relane_key relane_analysis_default_key(const relane_analysis* analysis) {
  if (analysis == nullptr) return {};
  return key_to_c(analysis->default_key);
}
relane_key relane_analysis_generic_key(const relane_analysis* analysis) {
  return analysis != nullptr ? key_to_c(analysis->generic_key) : relane_key{};
}
bool relane_calls_same_code(const relane_analysis* analysis, const relane_draw* draw,
                            const relane_memory* memory) {
  if (analysis == nullptr) return false;
  return calls_same_code(analysis->analysis, from_c(draw), MemoryFromC(memory));
}
void relane_analysis_destroy(relane_analysis* analysis) { delete analysis; }

relane_status relane_resolution_create(const relane_analysis* analysis, const relane_target* target,
                                       relane_resolution** resolution, relane_error** error) {
  return make_handle({analysis}, resolution, error, [&] {
    return from_c(target).map(
        [&](const EmitOptions& options) { return Resolution(analysis->analysis, options.host); });
  });
}
void relane_resolve(const relane_draw* draw, const relane_memory* memory,
                    relane_resolution* resolution) {
  if (resolution == nullptr) return;
  resolve(from_c(draw), MemoryFromC(memory), *resolution->owned);
}
relane_key relane_resolution_key(const relane_resolution* resolution) {
  if (resolution == nullptr) return {};
  return key_to_c(resolution->resolution->key());
}
uint64_t relane_resolution_key_hash(const relane_resolution* resolution) {
  if (resolution == nullptr) return 0;
  return hash(resolution->resolution->key());
}
relane_range relane_resolution_buffer(const relane_resolution* resolution, uint32_t index) {
  if (resolution == nullptr) return {};
  const std::span<const BufferRange> buffers = resolution->resolution->buffers();
  const BufferRange buffer = index < buffers.size() ? buffers[index] : BufferRange{};
  return {buffer.address, buffer.size};
}
bool relane_resolution_describe_buffer(const relane_resolution* resolution, uint32_t index,
                                       relane_buffer_info* info) {
  if (resolution == nullptr || index >= resolution->resolution->buffers().size()) return false;
  give_struct(to_c(resolution->resolution->describe_buffer(index)), info);
  return true;
}
relane_range relane_resolution_gpu_owned(const relane_resolution* resolution, uint32_t index) {
  if (resolution == nullptr || index >= resolution->resolution->gpu_owned().size()) return {};
  const BufferRange range = resolution->resolution->gpu_owned()[index];
  return {range.address, range.size};
}
uint64_t relane_resolution_table_version(const relane_resolution* resolution) {
  return resolution != nullptr ? resolution->resolution->table_version() : 0;
}
void relane_make_generic(relane_resolution* resolution) {
  if (resolution != nullptr) make_generic(*resolution->owned);
}
const uint32_t* relane_resolution_constants(const relane_resolution* resolution, size_t* count) {
  if (resolution == nullptr) return give_span<u32>({}, count);
  return give_span(resolution->resolution->constants(), count);
}
const uint32_t* relane_resolution_descriptor_map(const relane_resolution* resolution,
                                                 size_t* count) {
  if (resolution == nullptr) return give_span<u32>({}, count);
  return give_span(resolution->resolution->descriptor_map(), count);
}
const uint32_t* relane_resolution_image(const relane_resolution* resolution, uint32_t index) {
  if (resolution == nullptr) return nullptr;
  const std::span<const ImageWords> images = resolution->resolution->images();
  return index < images.size() ? images[index].data() : nullptr;
}
const uint32_t* relane_resolution_sampler(const relane_resolution* resolution, uint32_t index) {
  if (resolution == nullptr) return nullptr;
  const std::span<const SamplerWords> samplers = resolution->resolution->samplers();
  return index < samplers.size() ? samplers[index].data() : nullptr;
}
void relane_resolution_destroy(relane_resolution* resolution) { delete resolution; }

relane_status relane_emit(const relane_analysis* analysis, relane_key key,
                          const relane_target* target, relane_module** module,
                          relane_error** error) {
  return make_handle({analysis}, module, error, [&] {
    return from_c(target).and_then(
        [&](const EmitOptions& options) { return emit(analysis->analysis, from_c(key), options); });
  });
}
void relane_module_describe(const relane_module* module, relane_module_info* info) {
  if (module == nullptr) return give_struct(relane_module_info{}, info);
  relane_module_info described = to_c(module->module);
  described.approximations = module->approximations.data();
  give_struct(described, info);
}
bool relane_module_binding(const relane_module* module, uint32_t index, relane_binding* binding) {
  const Binding* found = find_binding(module, index);
  if (found != nullptr) give_struct(to_c(*found), binding);
  return found != nullptr;
}
bool relane_describe_image(const relane_resolution* resolution, const relane_module* module,
                           uint32_t index, uint32_t element, relane_image_view* view) {
  if (resolution == nullptr) return false;
  const Binding* found = find_binding(module, index);
  if (found == nullptr || element >= found->count ||
      (found->kind != BindingKind::SampledImage && found->kind != BindingKind::StorageImage)) {
    return false;
  }
  give_struct(to_c(describe_image(*resolution->resolution, *found, element)), view);
  return true;
}
bool relane_describe_sampler(const relane_resolution* resolution, const relane_module* module,
                             uint32_t index, uint32_t element, relane_sampler* sampler) {
  if (resolution == nullptr) return false;
  const Binding* found = find_binding(module, index);
  if (found == nullptr || element >= found->count || found->kind != BindingKind::Sampler) {
    return false;
  }
  give_struct(to_c(describe_sampler(*resolution->resolution, *found, element)), sampler);
  return true;
}
void relane_module_destroy(relane_module* module) { delete module; }

relane_status relane_cache_load(const char* path, relane_cache** cache, relane_error** error) {
  return make_handle({}, cache, error, [&]() -> Result<ShaderCache> {
    if (path == nullptr) return ShaderCache();
    return ShaderCache::load(path_from_c(path));
  });
}
const relane_error* relane_cache_damage(const relane_cache* cache, size_t index) {
  return cache != nullptr && index < cache->damage.size() ? &cache->damage[index] : nullptr;
}
relane_status relane_cache_save(const relane_cache* cache, const char* path, relane_error** error) {
  return guarded({cache, path}, error, [&] { return cache->cache.save(path_from_c(path)); });
}
relane_status relane_cache_serialise(const relane_cache* cache,
                                     void (*write)(void* context, const void* bytes, size_t size),
                                     void* context, relane_error** error) {
  return guarded({cache}, error, [&]() -> Result<void> {
    if (write == nullptr) return fail(ErrorKind::InvalidInput, "a required pointer is null");
    const std::vector<std::byte> bytes = cache->cache.serialise();
    write(context, bytes.data(), bytes.size());
    return {};
  });
}
relane_status relane_cache_deserialise(const void* bytes, size_t size, relane_cache** cache,
                                       relane_error** error) {
  return make_handle({bytes}, cache, error, [&] {
    return ShaderCache::deserialise({static_cast<const std::byte*>(bytes), size});
  });
}
relane_status relane_cache_analyse(relane_cache* cache, uint64_t id, const relane_shader* shader,
                                   const relane_memory* memory, relane_analysis** analysis,
                                   relane_error** error) {
  return make_handle({cache}, analysis, error, [&] {
    return analyse_from_c(shader, memory, [&](const Shader& given, const AnalyseOptions& options) {
      Result<Analysis> made = cache->cache.analyse(id, given, options);
      const auto place = std::lower_bound(cache->ids.begin(), cache->ids.end(), id);
      if (made && (place == cache->ids.end() || *place != id)) cache->ids.insert(place, id);
      return made;
    });
  });
}
relane_status relane_cache_add_key(relane_cache* cache, uint64_t id, relane_key key,
                                   relane_error** error) {
  return guarded({cache}, error, [&]() -> Result<void> {
    if (!std::binary_search(cache->ids.begin(), cache->ids.end(), id)) {
      return fail(ErrorKind::InvalidInput, "the cache has no shader {:#x}", id);
    }
    cache->cache.add_key(id, from_c(key));
    return {};
  });
}
const uint64_t* relane_cache_ids(const relane_cache* cache, size_t* count) {
  if (cache == nullptr) return give_span<u64>({}, count);
  return give_span<u64>(cache->ids, count);
}
relane_status relane_cache_restore(const relane_cache* cache, uint64_t id,
                                   relane_analysis** analysis, relane_error** error) {
  return make_handle({cache}, analysis, error, [&] { return cache->cache.restore(id); });
}
bool relane_cache_key(const relane_cache* cache, uint64_t id, size_t index, relane_key* key) {
  if (cache == nullptr) return false;
  const std::span<const VariantKey> keys = cache->cache.keys(id);
  if (index < keys.size() && key != nullptr) *key = key_to_c(keys[index]);
  return index < keys.size();
}
void relane_cache_destroy(relane_cache* cache) { delete cache; }

relane_status relane_capture(const char* folder, const relane_shader* shader,
                             const relane_draw* draw, const relane_memory* memory,
                             const uint32_t groups[3], const relane_range* more_ranges,
                             size_t more_range_count, relane_error** error) {
  return guarded({folder}, error, [&]() -> Result<void> {
    const Result<ShaderFromC> given = from_c(shader);
    if (!given) return pass_on(given);
    std::vector<BufferRange> ranges;
    for (size_t i = 0; more_ranges != nullptr && i < more_range_count; ++i) {
      ranges.push_back({more_ranges[i].address, more_ranges[i].size});
    }
    CaptureOptions options{.more_ranges = ranges};
    if (groups != nullptr) options.groups = {groups[0], groups[1], groups[2]};
    return capture(path_from_c(folder), given->shader, from_c(draw), MemoryFromC(memory), options);
  });
}
