#include "resources/resolve/resolver.hpp"

#include <algorithm>
#include <bit>

#include "ir/draw_value.hpp"
#include "ir/fold/fold.hpp"
#include "isa/launch/launch.hpp"
#include "resources/resolve/interleaving.hpp"

namespace relane::resources {
namespace {

Aligned classify_alignment(u32 value, u32 wanted_log2) {
  if ((value & low_mask(wanted_log2)) == 0) return Aligned::AsWanted;
  return value % 4 == 0 ? Aligned::ToDwords : Aligned::Not;
}

void compute(const Operation& operation, u32* temps) {
  const std::array<u32, 4> in{temps[operation.in[0]], temps[operation.in[1]],
                              temps[operation.in[2]], temps[operation.in[3]]};
  if (operation.kind == OperationKind::Compute64) {
    const u64 result =
        ir::evaluate64(operation.op, join_halves(in[0], in[1]), join_halves(in[2], in[3]))
            .value_or(0);
    temps[operation.out] = low_half(result);
    temps[operation.out + 1] = high_half(result);
  } else if (operation.op == ir::Op::Select) {
    temps[operation.out] = in[0] != 0 ? in[1] : in[2];
  } else {
    temps[operation.out] = ir::evaluate(operation.op, in).value_or(0);
  }
}

u32 value_in(const Draw& draw, u32 which, u32 fallback) {
  const u64 indices = draw.index_address + u64{draw.first_index} * draw.index_bytes;
  switch (ir::DrawField{which}) {
    case ir::DrawField::Count: return draw.count;
    case ir::DrawField::Instances: return draw.instances;
    case ir::DrawField::BaseVertex: return draw.base_vertex;
    case ir::DrawField::IndexBytes: return draw.index_bytes;
    case ir::DrawField::IndexAddressLow: return low_half(indices);
    case ir::DrawField::IndexAddressHigh: return high_half(indices);
    case ir::DrawField::FirstVertex: return draw.first_vertex;
    case ir::DrawField::StartInstance: return draw.start_instance;
    case ir::DrawField::DimensionX: return draw.dimensions[0];
    case ir::DrawField::DimensionY: return draw.dimensions[1];
    case ir::DrawField::DimensionZ: return draw.dimensions[2];
  }
  for (const RegisterValue& given : draw.registers) {
    if (given.address == Register{which}) fallback = given.value;
  }
  return fallback;
}

u64 pointer_of_load(const Operation& operation, const u32* temps) {
  return (join_halves(temps[operation.in[0]], temps[operation.in[1]]) +
          join_halves(temps[operation.in[2]], temps[operation.in[3]])) &
         ~u64{3};
}

std::array<u32, 4> descriptor_words(const std::array<Temp, 4>& places, const u32* temps) {
  const auto [first, second, third, fourth] = places;
  return {temps[first], temps[second], temps[third], temps[fourth]};
}

/// Raw buffers of dwords, or records of four floats.
isa::BufferDescriptor plain_descriptor(const BufferUse& use, Arch arch) {
  using namespace isa::vsharp;
  auto rule = use.indexed ? isa::BoundsRule::Index : isa::BoundsRule::Bytes;
  if (use.indexed && use.variable_offset) rule = isa::BoundsRule::IndexAndOffset;
  isa::BufferDescriptor descriptor{.arch = arch};
  auto& words = descriptor.words;
  STRIDE.set(words, use.indexed ? 16 : 0);
  NUM_RECORDS.set(words, 1U << 20);
  DST_SEL.set(words, isa::encode_swizzle(isa::kIdentitySwizzle));
  DATA_FORMAT.on(arch).set(words, isa::DataFormat::D32_32_32_32);
  NUM_FORMAT.on(arch).set(words, isa::NumberFormat::Float);
  FORMAT.on(arch).set(words, isa::kUnifiedFourFloats);
  OOB_SELECT.on(arch).set(words, rule);
  // Code objects keep the scratch descriptor in the first four user SGPRs.
  if (use.may_be_scratch && use.words[3] == kUserDataTemp + 3) {
    SWIZZLE_ENABLE.set(words, 1);
    ADD_TID_ENABLE.set(words, 1);
  }
  return descriptor;
}

BindingLimits binding_limits(const Host& host, bool is_always_uniform) {
  const auto alignment = [](u32 given) { return std::bit_ceil(std::clamp(given, 4U, 1U << 16)); };
  const u32 storage = alignment(host.buffer_offset_alignment);
  const u32 uniform =
      host.uniform_offset_alignment != 0 ? alignment(host.uniform_offset_alignment) : storage;
  const bool has_uniforms = host.features.has(Feature::RobustBuffers);
  return {is_always_uniform && has_uniforms ? uniform : storage, has_uniforms ? uniform : storage,
          host.max_uniform_buffer_bytes,
          std::bit_ceil(std::clamp(host.uniform_bounds_granularity, 16U, 1U << 16)),
          std::min(host.max_storage_buffer_bytes, ir::kUnboundOffset)};
}

std::vector<u16> written_buffers(const Recipe& recipe) {
  std::vector<u16> written;
  for (u32 i = 0; i < recipe.buffers.size(); ++i) {
    if (recipe.buffers[i].written) written.push_back(static_cast<u16>(i));
  }
  return written;
}

/// A wave that goes along an array from one pointer could get as far as another within this.
constexpr u64 kWaveReach = 4096;

bool pointers_meet(const Recipe& recipe, const u32* temps) {
  const std::vector<Temp>& pointers = recipe.pointers;
  const auto address = [&](size_t i) {
    return join_halves(temps[pointers[i]], temps[pointers[i] + 1] & 0xffff);
  };
  if (pointers.size() > kMostComparedPointers) return true;
  for (size_t written = 0; written < recipe.written_pointers; ++written) {
    for (size_t other = written + 1; other < pointers.size(); ++other) {
      // A small number is an offset that was added to a pointer.
      if (address(other) >= kWaveReach &&
          address(written) - address(other) + kWaveReach - 1 < 2 * kWaveReach - 1)
        return true;
    }
  }
  return false;
}

}  // namespace

Resolver::Resolver(const Recipe& recipe, const Host& host)
    : recipe_(recipe),
      layout_(recipe),
      loosener_(recipe, host),
      address_mask_(isa::traits_of(recipe.arch).address_mask()),
      first_temp_(recipe.first_temp_constant()),
      words_(first_temp_),
      buffers_(recipe.buffers.size()),
      written_(written_buffers(recipe)),
      key_(layout_.blank_key(recipe)),
      images_(recipe, host) {
  words_.insert(words_.end(), recipe.initial_temps.begin(), recipe.initial_temps.end());
  find_load_runs();
  plain_.reserve(recipe.buffers.size());
  for (u32 i = 0; i < recipe.buffers.size(); ++i) {
    const BufferUse& use = recipe.buffers[i];
    limits_.push_back(binding_limits(host, loosener_.is_always_uniform(i)));
    plain_.emplace_back(use, recipe.arch, limits_.back());
    last_.emplace_back(use, recipe.arch, limits_.back());
    KeyLayout::set_buffer(key_.words, i,
                          bind_buffer(use, plain_descriptor(use, recipe.arch), limits_.back()).key);
    if (may_interleave(use)) interleaving_buffers_.push_back(static_cast<u16>(i));
    if (!use.written && (!use.scalar || use.follows_store)) {
      read_buffers_.push_back(static_cast<u16>(i));
    }
  }
  for (u32 i = 0; i < recipe.first_table_operation; ++i) {
    if (recipe.operations[i].follows_store) late_loads_.push_back(i);
  }
}

/// A table's descriptors are mostly loaded in order, and one call of the callback can fetch them
/// all.
void Resolver::find_load_runs() {
  const std::vector<Operation>& operations = recipe_.operations;
  const auto constant_offset = [&](const Operation& operation) -> std::optional<u64> {
    const Temp temp = operation.in[2];
    const bool constant = temp == kZeroTemp ||
                          (temp >= kUserDataTemp + isa::kMaxUserSgprs && temp < operations[0].out);
    if (operation.kind != OperationKind::Load || !constant || operation.in[3] != kZeroTemp)
      return std::nullopt;
    return recipe_.initial_temps[temp];
  };
  load_runs_.resize(operations.size());
  for (std::size_t i = operations.size(); i-- > 0;) {
    const Operation& operation = operations[i];
    load_runs_[i].dwords = operation.count;
    if (i + 1 >= recipe_.first_table_operation) continue;
    const Operation& next = operations[i + 1];
    const auto offset = constant_offset(operation);
    if (offset && constant_offset(next) == *offset + u64{4} * operation.count &&
        next.in[0] == operation.in[0] && next.in[1] == operation.in[1] &&
        next.out == operation.out + operation.count) {
      load_runs_[i] = {load_runs_[i + 1].operations + 1,
                       load_runs_[i + 1].dwords + operation.count};
    }
  }
}

std::span<const u32> Resolver::constants() const {
  const bool all = (key_.words[KeyLayout::kFlags] & kSomeLoadIsLeft) != 0;
  return std::span(words_).first(all ? words_.size() : first_temp_);
}

void Resolver::run(const Draw& draw, const GuestMemory& memory, Tables tables) noexcept {
  if (key_.words.size() != layout_.size) key_.words.resize(layout_.size);
  u32* const temps = words_.data() + first_temp_;
  draw_ = &draw;
  const std::size_t given = std::min<std::size_t>(draw.user_data.size(), recipe_.user_data_count);
  std::copy_n(draw.user_data.begin(), given, temps + kUserDataTemp);
  std::fill_n(temps + kUserDataTemp + given, recipe_.user_data_count - given, 0);
  temps[kCodeAddressTemp] = low_half(draw.code_address);
  temps[kCodeAddressTemp + 1] = high_half(draw.code_address);
  key_.words[KeyLayout::kFlags] = recipe_.pointers_alias ? kBuffersAlias : 0;
  std::fill(key_.words.begin() + layout_.alignments, key_.words.end(), 0);
  gpu_owned_.clear();

  run_operations(0, recipe_.first_table_operation, memory);
  Fit fit = resolve_buffers();
  if (recipe_.images.key_words != 0) {
    images_.run(*this, memory, std::span(key_.words).subspan(layout_.images), tables);
    if (images_.copy_nulls(&words_[recipe_.null_constants()])) fit = std::max(fit, Fit::Dwords);
  }
  if (written_.has_buffers()) fit = std::max(fit, heed_stores());
  if (recipe_.pointers.size() > 1 && pointers_meet(recipe_, temps))
    fit = std::max(fit, Fit::Dwords);
  u32 index = 0;
  for (const AlignmentUse& use : recipe_.alignments) {
    fit = std::max(fit, fit_of(classify_alignment(temps[use.temp], use.wanted_log2)));
    layout_.add_alignment(key_.words, index++, Aligned::AsWanted);
  }
  if (fit != Fit::Snug) loosener_.loosen(key_.words, fit);
  u32* constant = words_.data();
  for (const Temp temp : recipe_.shader_temps) *constant++ = temps[temp];
}

void Resolver::run_table_operations(const DescriptorTable& table, u32 selector,
                                    const GuestMemory& memory) {
  words_[first_temp_ + table.selector_temp] = selector;
  run_operations(table.first_operation, table.end_operation, memory);
}

void Resolver::run_operations(u32 first, u32 end, const GuestMemory& memory) {
  u32* const temps = words_.data() + first_temp_;
  for (u32 index = first; index < end; ++index) {
    const Operation& operation = recipe_.operations[index];
    if (operation.kind == OperationKind::Load) {
      const LoadRun run = load_runs_[index];
      const u64 address = pointer_of_load(operation, temps) & address_mask_;
      if (!read_whole(address, {temps + operation.out, run.dwords}, memory)) {
        for (u32 i = 0; i < run.operations; ++i) load(index + i, memory);
      }
      index += run.operations - 1;
    } else if (operation.kind == OperationKind::BufferLoad) {
      load(index, memory);
    } else if (operation.kind == OperationKind::DrawValue) {
      temps[operation.out] = value_in(*draw_, temps[operation.in[0]], temps[operation.in[1]]);
    } else {
      compute(operation, temps);
    }
  }
}

/// Through a V#, as much as is in range.
BufferRange Resolver::range_of_load(const Operation& operation) const {
  const u32* const temps = words_.data() + first_temp_;
  const u64 bytes = u64{4} * operation.count;
  if (operation.kind == OperationKind::Load)
    return {pointer_of_load(operation, temps) & address_mask_, bytes};
  const isa::BufferDescriptor descriptor{
      {temps[operation.in[0]], temps[operation.in[1]], temps[operation.in[2]]}, recipe_.arch};
  // A sum of offsets that was too large has stopped at the last dword.
  const u64 size = align_up<u64>(std::min<u64>(descriptor.scalar_size(), ~3U), 4);
  const u64 offset = std::min<u64>(temps[operation.in[3]] & ~3U, size);
  return {((descriptor.base() & ~u64{3}) + offset) & address_mask_, std::min(size - offset, bytes)};
}

/// The caller's memory is never asked for an address that the guest can't have.
bool Resolver::read_whole(u64 address, std::span<u32> out, const GuestMemory& memory) const {
  return address + out.size_bytes() - 1 <= address_mask_ &&
         memory.read(address, std::as_writable_bytes(out)) == ReadStatus::Ok;
}

void Resolver::load(u32 index, const GuestMemory& memory) {
  const Operation& operation = recipe_.operations[index];
  const auto [address, bytes] = range_of_load(operation);
  const std::span out(words_.data() + first_temp_ + operation.out, operation.count);
  const std::span inside = out.first(bytes / 4);
  std::ranges::fill(out.subspan(inside.size()), 0);
  if (inside.empty() || read_whole(address, inside, memory)) return;
  // Part of it may still be mapped.
  for (u32 i = 0; i < inside.size(); ++i) {
    const ReadStatus status = memory.read((address + u64{4} * i) & address_mask_,
                                          std::as_writable_bytes(inside.subspan(i, 1)));
    if (status == ReadStatus::GpuOwned) {
      layout_.leave(key_.words, index);
      gpu_owned_.add({address, bytes});
      std::ranges::fill(out, 0);
      return;
    }
    if (status != ReadStatus::Ok) inside[i] = 0;
  }
}

Fit Resolver::resolve_buffers() {
  const u32* const temps = words_.data() + first_temp_;
  u32* const first_constant = words_.data() + recipe_.buffer_constants(0);
  u32* constants = first_constant;
  u32* key = key_.words.data() + KeyLayout::kBuffers;
  BufferRange* range = buffers_.data();
  LastBinding* last = last_.data();
  Fit fit = Fit::Snug;
  for (const PlainBuffer& plain : plain_) {
    const std::array words = descriptor_words(plain.temps, temps);
    // The commonest case by far.
    if (plain.matches(words)) {
      *range = {join_halves(words[0], words[1]), words[2]};
      key[0] = PlainBuffer::kKey.words[0];
      key[1] = PlainBuffer::kKey.words[1];
      constants[0] = words[2];
      constants[1] = 0;
    } else {
      if (last->serves(words)) {
        *range = last->range_for(words);
      } else {
        bind(static_cast<u32>(range - buffers_.data()), words);
      }
      key[0] = last->binding.key.words[0];
      key[1] = last->binding.key.words[1];
      constants[0] = last->binding.limit;
      constants[1] = last->binding.base_offset;
      fit = std::max(fit, last->fit);
    }
    key += 2;
    constants += 2;
    ++range;
    ++last;
  }
  if (interleaving_buffers_.size() > 1 &&
      share_bindings(interleaving_buffers_, buffers_, {first_constant, constants}, key_.words,
                     limits_[0].max_bytes)) {
    fit = std::max(fit, Fit::Dwords);
  }
  return fit;
}

void Resolver::bind(u32 index, const std::array<u32, 4>& words) {
  const BufferUse& use = recipe_.buffers[index];
  BufferBinding& binding = last_[index].binding;
  binding = bind_buffer(use, {words, recipe_.arch}, limits_[index]);
  if (binding.range.size == 0 && !use.uses_format && !use.scalar && binding.key.has_binding()) {
    // Nothing is in range, whatever its shape, so it keeps the last draw's.
    const BufferKey last = KeyLayout::buffer(key_.words, index);
    const u32 reserved = isa::buffer_masks(recipe_.arch).unsupported;
    if (binding.limit == 0 && last.has_binding() &&
        ((last.words[1] | binding.key.words[1]) & reserved) == 0) {
      binding.key = {{last.words[0] & ~0xffffU, last.words[1]}};
      binding.key.describe(BufferMode::Checked, last.rule(), BaseOffset::None);
    }
  }
  buffers_[index] = binding.range;
  if (binding.key.mode() == BufferMode::Pointer) key_.words[KeyLayout::kFlags] |= kSomeLoadIsLeft;
  last_[index].fit = fit_of(use, binding.key);
  last_[index].keep(words);
}

/// Whatever reads memory that the shader writes has to see those writes.
Fit Resolver::heed_stores() {
  bool alias = written_.assign(buffers_);
  const WrittenRanges::Span hull = written_.hull();
  for (const u16 index : read_buffers_)
    alias = alias || (hull.overlaps(buffers_[index]) && written_.overlaps(buffers_[index]));
  for (const u32 index : late_loads_) {
    if (written_.overlaps(range_of_load(recipe_.operations[index])))
      layout_.leave(key_.words, index);
  }
  // What is left to the shader goes through pointers, which may reach anything.
  u32& flags = key_.words[KeyLayout::kFlags];
  if ((flags & kSomeLoadIsLeft) != 0) flags |= kBuffersAlias;
  return alias ? Fit::Dwords : Fit::Snug;
}

BufferInfo Resolver::describe_buffer(u32 index) const {
  if (index >= buffers_.size()) return {};
  const BufferUse& use = recipe_.buffers[index];
  const BufferKey key = KeyLayout::buffer(key_.words, index);
  BufferInfo info = resources::describe_buffer(
      use, {descriptor_words(use.words, words_.data() + first_temp_), recipe_.arch}, key);
  info.bound_with = index - key.shares_back();
  return info;
}

VariantKey default_key(const Recipe& recipe) {
  const KeyLayout layout(recipe);
  VariantKey key = layout.blank_key(recipe);
  key.words[KeyLayout::kFlags] = recipe.pointers_alias ? kBuffersAlias : 0;
  for (u32 i = 0; i < recipe.buffers.size(); ++i) {
    const BufferUse& use = recipe.buffers[i];
    const BindingLimits limits{.max_uniform_bytes = 16384};
    const BufferKey buffer = bind_buffer(use, plain_descriptor(use, recipe.arch), limits).key;
    KeyLayout::set_buffer(key.words, i, buffer);
    if (buffer.mode() == BufferMode::Pointer) key.words[KeyLayout::kFlags] |= kSomeLoadIsLeft;
  }
  for (u32 i = 0; i < recipe.alignments.size(); ++i) {
    layout.add_alignment(key.words, i, Aligned::AsWanted);
  }
  default_image_key(recipe, key.words);
  return key;
}

}  // namespace relane::resources
