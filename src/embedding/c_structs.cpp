#include "embedding/c_structs.hpp"

#include <cstddef>
#include <type_traits>

#include "embedding/shader_state.hpp"
#include "support/error.hpp"

namespace relane::embedding {
namespace {

constexpr bool same_number(auto cpp, auto c) {
  return static_cast<u32>(cpp) == static_cast<u32>(c);
}

static_assert(same_number(Arch::Ps5, RELANE_PS5) && same_number(Stage::Copy, RELANE_COPY) &&
              same_number(FloatPolicy::Strict, RELANE_FLOATS_STRICT) &&
              same_number(ReadStatus::GpuOwned, RELANE_READ_GPU_OWNED) &&
              same_number(Addressing::PageTable, RELANE_ADDRESSING_PAGE_TABLE) &&
              same_number(Lowering::NarrowWave, RELANE_NARROW_WAVE) &&
              same_number(BindingKind::Rings, RELANE_RINGS) &&
              same_number(FaultKind::RingsTooSmall, RELANE_FAULT_RINGS_TOO_SMALL) &&
              same_number(Route::Compute, RELANE_ROUTE_COMPUTE) &&
              same_number(PassKind::MeshDraw, RELANE_PASS_MESH_DRAW) &&
              sizeof(StreamCounts) == sizeof(relane_stream_counts) &&
              sizeof(Fault) == sizeof(relane_fault) &&
              same_number(ErrorKind::Internal, RELANE_INTERNAL - 1));

// A later field must not land in what was padding, which an older caller passes as zeroes.
static_assert(std::has_unique_object_representations_v<relane_shader> &&
              std::has_unique_object_representations_v<relane_target> &&
              std::has_unique_object_representations_v<relane_draw>);

/// Fields that an older caller lacks keep their defaults; those of a newer one must be unused.
template <typename Struct>
Result<Struct> take_struct(const Struct* given, Struct defaults) {
  if (given == nullptr || given->struct_size <= sizeof given->struct_size) {
    return fail(ErrorKind::InvalidInput, "a struct is null or has not been through its _init");
  }
  const auto* bytes = reinterpret_cast<const u8*>(given);
  const std::size_t known = std::min(given->struct_size, sizeof defaults);
  if (std::any_of(bytes + known, bytes + given->struct_size, [](u8 byte) { return byte != 0; })) {
    return fail(ErrorKind::Unsupported, "a struct sets a field that this relane doesn't know");
  }
  std::memcpy(&defaults, given, known);
  return defaults;
}

template <typename T>
std::span<const T> span_from_c(const T* items, std::size_t count) {
  return {items, items != nullptr ? count : 0};
}

template <typename T, std::size_t kSize>
void copy_array(const std::array<T, kSize>& from, T (&to)[kSize]) {
  std::copy(from.begin(), from.end(), to);
}

/// From a Shader to a relane_shader, or back. A setting has the same bytes in both.
template <typename To, typename From>
void convert_settings(To& to, const From& from) {
  for_each_setting(
      [](const Setting&, auto& field, const auto& value) {
        static_assert(sizeof field == sizeof value);
        std::memcpy(static_cast<void*>(&field), &value, sizeof field);
      },
      to, from);
}

}  // namespace

relane_shader default_c_shader() {
  relane_shader c{};
  convert_settings(c, Shader{});
  return c;
}

relane_draw default_c_draw() { return {.instances = Draw().instances, .dimensions = {1, 1, 1}}; }

relane_target default_c_target() {
  const Host host;
  const Layout layout;
  relane_target c{.features = to_c(host.features),
                  .subgroup_size = host.subgroup_size,
                  .shared_memory_bytes = host.shared_memory_bytes,
                  .max_workgroup_invocations = host.max_workgroup_invocations,
                  .max_uniform_buffer_bytes = host.max_uniform_buffer_bytes,
                  .buffer_offset_alignment = host.buffer_offset_alignment,
                  .push_constant_bytes = layout.push_constant_bytes,
                  .addressing = static_cast<u32>(layout.addressing),
                  .address_bits = layout.page_table.address_bits,
                  .page_bits = layout.page_table.page_bits,
                  .directory_bits = layout.page_table.directory_bits,
                  .max_table_entries = host.max_table_entries,
                  .uniform_bounds_granularity = host.uniform_bounds_granularity,
                  .max_storage_buffer_bytes = host.max_storage_buffer_bytes,
                  .private_memory_bytes = host.private_memory_bytes};
  copy_array(host.max_workgroup_size, c.max_workgroup_size);
  return c;
}

Result<ShaderFromC> from_c(const relane_shader* given) {
  const Result<relane_shader> c = take_struct(given, default_c_shader());
  if (!c) return pass_on(c);
  ShaderFromC made{.keep_waves = c->keep_waves != 0};
  for (const relane_register& one : span_from_c(c->registers, c->register_count)) {
    made.registers.push_back({Register{one.address}, one.value});
  }
  convert_settings(made.shader, *c);
  made.shader.code = span_from_c(static_cast<const std::byte*>(c->code), c->code_size);
  made.shader.registers = made.registers;
  made.shader.user_data = span_from_c(c->user_data, c->user_data_count);
  return made;
}

Result<EmitOptions> from_c(const relane_target* given) {
  const Result<relane_target> c = take_struct(given, default_c_target());
  if (!c) return pass_on(c);
  EmitOptions options{.host = {.features = features_from_c(c->features),
                               .subgroup_size = c->subgroup_size,
                               .shared_memory_bytes = c->shared_memory_bytes,
                               .max_workgroup_invocations = c->max_workgroup_invocations,
                               .max_uniform_buffer_bytes = c->max_uniform_buffer_bytes,
                               .buffer_offset_alignment = c->buffer_offset_alignment,
                               .max_table_entries = c->max_table_entries,
                               .uniform_bounds_granularity = c->uniform_bounds_granularity,
                               .max_workgroup_size = std::to_array(c->max_workgroup_size),
                               .max_storage_buffer_bytes = c->max_storage_buffer_bytes,
                               .private_memory_bytes = c->private_memory_bytes,
                               .missing_formats = std::to_array(c->missing_formats),
                               .uniform_offset_alignment = c->uniform_offset_alignment},
                      .layout = {.set = c->set,
                                 .first_binding = c->first_binding,
                                 .push_constant_offset = c->push_constant_offset,
                                 .push_constant_bytes = c->push_constant_bytes,
                                 .addressing = Addressing{c->addressing},
                                 .page_table = {c->address_bits, c->page_bits, c->directory_bits}},
                      .next_stage_inputs = c->next_stage_inputs,
                      .guest_offsets = c->guest_offsets != 0};
  for (const char* name : span_from_c(c->allowed_approximations, c->allowed_approximation_count)) {
    if (name != nullptr) options.allowed_approximations.emplace_back(name);
  }
  return options;
}

Draw from_c(const relane_draw* given) noexcept {
  relane_draw c = default_c_draw();
  if (given != nullptr) std::memcpy(&c, given, std::min(given->struct_size, sizeof c));
  // `resolve` may not allocate, so the registers are read where they lie.
  static_assert(sizeof(RegisterValue) == sizeof(relane_register) &&
                offsetof(RegisterValue, value) == offsetof(relane_register, value));
  const auto* registers = reinterpret_cast<const RegisterValue*>(c.registers);
  return {.user_data = span_from_c(c.user_data, c.user_data_count),
          .code_address = c.code_address,
          .registers = span_from_c(registers, c.register_count),
          .count = c.count,
          .instances = c.instances,
          .base_vertex = c.base_vertex,
          .index_bytes = c.index_bytes,
          .index_address = c.index_address,
          .dimensions = {c.dimensions[0], c.dimensions[1], c.dimensions[2]},
          .indirect_address = c.indirect_address,
          .base_vertex_location = c.base_vertex_location,
          .start_instance_location = c.start_instance_location,
          .first_index = c.first_index,
          .first_vertex = c.first_vertex,
          .start_instance = c.start_instance};
}

VariantKey from_c(relane_key key) {
  const std::span<const u32> words = span_from_c(key.words, key.word_count);
  return {{words.begin(), words.end()}};
}

FeatureSet features_from_c(u64 bits) {
  FeatureSet features;
  for (const Feature feature : all_features()) {
    if (test_bit(bits, static_cast<u32>(feature))) features.add(feature);
  }
  return features;
}

u64 to_c(FeatureSet features) {
  u64 bits = 0;
  for (const Feature feature : all_features()) {
    if (features.has(feature)) bits |= u64{1} << static_cast<u32>(feature);
  }
  return bits;
}

relane_binding to_c(const Binding& binding) {
  return {.kind = static_cast<u32>(binding.kind),
          .binding = binding.binding,
          .index = binding.index,
          .bytes = binding.bytes,
          .count = binding.count,
          .read = binding.read,
          .written = binding.written};
}

relane_shader to_c(const Shader& shader) {
  relane_shader c{.code = shader.code.data(),
                  .code_size = shader.code.size(),
                  .registers = reinterpret_cast<const relane_register*>(shader.registers.data()),
                  .register_count = shader.registers.size(),
                  .user_data = shader.user_data.data(),
                  .user_data_count = shader.user_data.size()};
  convert_settings(c, shader);
  return c;
}

relane_buffer_info to_c(const BufferInfo& buffer) {
  relane_buffer_info c{.range = {buffer.range.address, buffer.range.size},
                       .written_range = {buffer.written_range.address, buffer.written_range.size},
                       .bound_with = buffer.bound_with,
                       .read = buffer.read,
                       .written = buffer.written,
                       .formatted = buffer.formatted,
                       .indexed = buffer.indexed,
                       .unchecked = buffer.unchecked};
  copy_array(buffer.words, c.words);
  return c;
}

relane_image_view to_c(const ImageView& view) {
  relane_image_view c{.address = view.address,
                      .samples = view.samples,
                      .vk_format = view.vk_format,
                      .vk_view_type = view.vk_view_type,
                      .base_level = view.base_level,
                      .levels = view.levels,
                      .base_layer = view.base_layer,
                      .layers = view.layers,
                      .min_lod = view.min_lod,
                      .is_null = view.is_null};
  copy_array(view.words, c.words);
  copy_array(view.extent, c.extent);
  copy_array(view.vk_swizzle, c.vk_swizzle);
  return c;
}

relane_sampler to_c(const SamplerState& sampler) {
  relane_sampler c{.vk_mag_filter = sampler.vk_mag_filter,
                   .vk_min_filter = sampler.vk_min_filter,
                   .vk_mipmap_mode = sampler.vk_mipmap_mode,
                   .vk_reduction_mode = sampler.vk_reduction_mode,
                   .vk_border_color = sampler.vk_border_color,
                   .vk_compare_op = sampler.vk_compare_op,
                   .compares = sampler.compares,
                   .seamless_cube = sampler.seamless_cube,
                   .max_anisotropy = sampler.max_anisotropy,
                   .lod_bias = sampler.lod_bias,
                   .min_lod = sampler.min_lod,
                   .max_lod = sampler.max_lod};
  copy_array(sampler.words, c.words);
  copy_array(sampler.vk_address_mode, c.vk_address_mode);
  return c;
}

relane_pass to_c(const Pass& pass) {
  return {.kind = static_cast<u32>(pass.kind),
          .first_shader = pass.first_shader,
          .shader_count = pass.shader_count,
          .vk_topology = pass.vk_topology.value_or(0),
          .patch_size = pass.patch_size,
          .indirect_offset = pass.indirect_offset.value_or(0),
          .has_topology = pass.vk_topology.has_value(),
          .is_indirect = pass.indirect_offset.has_value()};
}

relane_module_info to_c(const Module& module) {
  relane_module_info c{.spirv = module.spirv.data(),
                       .spirv_word_count = module.spirv.size(),
                       .approximation_count = module.approximations.size(),
                       .features = to_c(module.features),
                       .lowering = static_cast<u32>(module.lowering),
                       .subgroup_size = module.subgroup_size,
                       .binding_count = static_cast<u32>(module.bindings.size()),
                       .push_constant_bytes = module.push_constant_bytes,
                       .input_locations = module.stage.input_locations,
                       .output_locations = module.stage.output_locations,
                       .writes_point_size = module.stage.writes_point_size,
                       .needs_first_instance_zero = module.stage.needs_first_instance_zero,
                       .dual_source = module.stage.dual_source,
                       .writes_depth = module.stage.writes_depth,
                       .discards = module.stage.discards,
                       .per_sample = module.stage.per_sample,
                       .unclipped = module.stage.unclipped,
                       .depth_from_minus_w = module.stage.depth_from_minus_w,
                       .whole_pixel_centres = module.stage.whole_pixel_centres};
  copy_array(module.workgroup_size, c.workgroup_size);
  return c;
}

ReadStatus MemoryFromC::read(u64 address, std::span<std::byte> out) const noexcept {
  if (memory_ == nullptr || memory_->read == nullptr) return ReadStatus::Unmapped;
  const ReadStatus status{memory_->read(memory_->context, address, out.data(), out.size())};
  return status <= ReadStatus::GpuOwned ? status : ReadStatus::Unmapped;
}

}  // namespace relane::embedding
