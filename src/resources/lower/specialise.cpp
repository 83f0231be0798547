// Puts what a key says in place of what the guest worked out from user data.
//
// Requires: the function that the recipe was traced from.
// Guarantees: no UserData, DrawValue, CodeAddress, ForgetScalars or access through a V# or T# is
// left. What `resolve` loads is read from the constants; what it could not load, the shader reads
// through pointers. Operations whose best form depends on the host have been given it.
#include "resources/lower/specialise.hpp"

#include <algorithm>

#include "ir/colors.hpp"
#include "ir/halves.hpp"
#include "ir/memory.hpp"
#include "ir/rewriter.hpp"
#include "ir/turns.hpp"
#include "resources/key.hpp"
#include "resources/lower/buffer_access.hpp"
#include "resources/lower/image_specialiser.hpp"
#include "support/error.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;

bool is_valid_shape(const PageTableShape& shape) {
  // An entry's byte offset has to fit in 32 bits.
  constexpr u32 kMostIndexBits = 28;
  if (shape.address_bits > isa::kMostAddressBits || shape.page_bits < 8 || shape.page_bits > 31 ||
      shape.directory_bits > kMostIndexBits) {
    return false;
  }
  const u32 outside_leaf = shape.page_bits + shape.directory_bits;
  return outside_leaf < shape.address_bits && shape.address_bits - outside_leaf <= kMostIndexBits;
}

/// Keys come back from caches on disk, so one may be damaged.
bool could_come_from(const Recipe& recipe, std::span<const u32> key) {
  if (key.size() < KeyLayout(recipe).size || KeyLayout::identity(key) != recipe.identity) {
    return false;
  }
  for (u32 i = 0; i < recipe.buffers.size(); ++i) {
    const BufferMode mode = KeyLayout::buffer(key, i).mode();
    const BufferUse& use = recipe.buffers[i];
    const bool has_temps = (key[KeyLayout::kFlags] & kSomeLoadIsLeft) != 0;
    const bool has_pointers = mode == BufferMode::Pointer || mode == BufferMode::Undecoded;
    const u32 back = KeyLayout::buffer(key, i).shares_back();
    if (mode > BufferMode::Undecoded || (has_pointers && !has_temps) ||
        (back != 0 && (back > i || mode != BufferMode::Checked ||
                       KeyLayout::buffer(key, i - back).mode() != mode)) ||
        KeyLayout::buffer(key, i).rule() > isa::BoundsRule::SwizzledRecords ||
        ((mode == BufferMode::Uniform || mode == BufferMode::CheckedUniform) &&
         !use.may_be_uniform) ||
        (mode == BufferMode::Scratch && !use.may_be_scratch)) {
      return false;
    }
  }
  return true;
}

constexpr std::array kChosenByHost{Op::SinTurns,       Op::CosTurns, Op::Halves,
                                   Op::TruncatedColor, Op::OfCube,   Op::CubeDirection};

constexpr ir::Shown kSpecialised([](Op op) {
  return has(op, ir::kGuestImage | ir::kBufferAccess | ir::kAccess) || op == Op::UserData ||
         op == Op::DrawValue || op == Op::CodeAddress || op == Op::Component ||
         op == Op::ForgetScalars || op == Op::DescriptorWords ||
         std::ranges::count(kChosenByHost, op) != 0;
});

class Specialiser {
 public:
  Specialiser(const ir::Function& function, const Recipe& recipe, std::span<const u32> key,
              const Host& host, const Layout& layout, HeapGroups in_heap,
              Approximations& approximations, std::vector<Binding>& bindings, HalfType half_type)
      : source_(function),
        host_(host),
        half_type_(half_type),
        recipe_(recipe),
        key_(key),
        key_layout_(recipe),
        push_words_(layout.push_constant_bytes / 4),
        context_{.arch = recipe.arch,
                 .aliased = (key[KeyLayout::kFlags] & kBuffersAlias) != 0,
                 .uniform_buffers = host.features.has(Feature::RobustBuffers)},
        rewriter_(function, some_load_is_left() ? ir::find_live(function) : *recipe.live),
        b_(rewriter_.builder()),
        images_(rewriter_, recipe, key.subspan(key_layout_.images), std::move(in_heap), host,
                approximations, {bindings, layout.first_binding}),
        constant_of_(recipe.initial_temps.size()),
        buffer_values_(2 * recipe.buffers.size()) {
    number_constants();
    b_.header().pointers_meet = (key[KeyLayout::kFlags] & kPointersMeet) != 0;
  }

  Result<ir::Function> run() && {
    for (u32 i = 0; i < recipe_.images.sources.size(); ++i) {
      if (!is_resolved(recipe_.images.sources[i])) images_.cannot_resolve(i);
    }
    for (const Value descriptor : recipe_.resolved_operands) {
      if (!rewriter_.is_live(descriptor)) rewriter_.remap(descriptor, ir::Builder::kFalse);
    }
    for (Value old = next_to_rebuild(1); old.id < source_.size() && !b_.is_full();
         old = next_to_rebuild(old.id + 1)) {
      if (!rewriter_.is_live(old)) continue;
      if (has(source_[old].op, ir::kControl)) {
        old = rewriter_.copy_control(old);
      } else {
        rewriter_.remap(old, with_alignment(old, rebuild(old)));
      }
    }
    if (images_.refusal()) return tl::unexpected(*images_.refusal());
    return b_.finish_pass(source_);
  }

 private:
  static constexpr u32 kLeftToGpu = ~0U;

  bool some_load_is_left() const { return (key_[KeyLayout::kFlags] & kSomeLoadIsLeft) != 0; }
  bool is_resolved(Temp temp) const { return temp != kNoTemp && constant_of_[temp] != kLeftToGpu; }
  bool is_resolved(const DescriptorSource& source) const {
    return !source.is_untraced &&
           std::ranges::all_of(source.temps, [&](Temp temp) { return is_resolved(temp); });
  }

  void number_constants() {
    for (Temp temp = 0; temp < constant_of_.size(); ++temp) {
      constant_of_[temp] = recipe_.first_temp_constant() + temp;
    }
    for (u32 i = 0; i < recipe_.shader_temps.size(); ++i) constant_of_[recipe_.shader_temps[i]] = i;
    const std::vector<u8> left = find_left_temps(recipe_, key_);
    for (Temp temp = 0; temp < left.size(); ++temp) {
      if (left[temp] != 0) constant_of_[temp] = kLeftToGpu;
    }
  }

  bool are_resolved(const std::array<Temp, 4>& temps) const {
    return std::all_of(temps.begin(), temps.end(), [&](Temp temp) { return is_resolved(temp); });
  }

  Value read_constant(u32 index) {
    const ir::Access access{
        .space = index < push_words_ ? ir::Space::PushConstant : ir::Space::Uniform,
        .align_log2 = 2,
        .buffer = ir::kConstantsBuffer};
    return ir::load(b_, access, ir::kB32, ir::Builder::kTrue, b_.constant(4 * index));
  }

  Value read_temps(Temp first, ir::Type type) {
    std::array<Value, ir::kMaxComponents> words;
    const u32 count = type == ir::kB64 ? 2 : type.count;
    for (u32 i = 0; i < count; ++i) words[i] = read_constant(constant_of_[first + i]);
    return type == ir::kB64 ? b_.pack(words[0], words[1])
                            : b_.compose(std::span(words).first(count));
  }

  Value rebuild(Value old) {
    const ir::Inst& inst = source_[old];
    if (has(inst.op, ir::kGuestImage))
      return images_.lower(old, is_present(images_.sources_of(old).image));
    switch (inst.op) {
      case Op::UserData: return read_temps(kUserDataTemp + inst.imm, inst.type);
      case Op::DrawValue: return read_temps(recipe_.temp_of[old.id], inst.type);
      case Op::CodeAddress: return read_temps(kCodeAddressTemp, inst.type);
      case Op::Component:
        if (source_[inst.args[0]].op != Op::Load) break;
        [[fallthrough]];
      case Op::Load:
        if (const Temp temp = recipe_.temp_of[old.id]; is_resolved(temp)) {
          return read_temps(temp, inst.type);
        }
        [[fallthrough]];
      case Op::Store:
      case Op::Atomic:
        if (has_narrow_pointer(inst)) return with_narrow_pointer(rewriter_.mapped_inst(old));
        break;
      case Op::ScalarBufferLoad:
      case Op::BufferLoad:
      case Op::BufferStore:
      case Op::BufferAtomic: return lower_access(old);
      case Op::ForgetScalars: return {};
      case Op::CubeDirection:
      case Op::DescriptorWords: return b_.constant(0);
      case Op::OfCube: return rewriter_.mapped(inst.args[0]);
      case Op::TruncatedColor: return ir::color_for_host(b_, rewriter_.mapped_inst(old), host_);
      case Op::SinTurns:
      case Op::CosTurns: return ir::in_radians(b_, rewriter_.mapped_inst(old), host_);
      case Op::Halves:
        if (half_type_ == HalfType::IfExact && ir::is_exact_in_halves(source_, inst, host_)) break;
        return ir::in_wider_floats(b_, rewriter_.mapped_inst(old));
      default: break;
    }
    return rewriter_.keep(old, rewriter_.mapped_inst(old));
  }

  /// Whether a source's T# is not null, in a module that allows for one that `resolve` finds null.
  Value is_present(u32 source) {
    const DescriptorSource& from = recipe_.images.sources[source];
    if ((key_[KeyLayout::kFlags] & kFitBits) == 0 || from.is_table() || !is_resolved(from))
      return ir::Builder::kTrue;
    const Value nulls = read_constant(recipe_.null_constants() + source / 32);
    return b_.eq(b_.bit_and(nulls, 1U << source % 32), 0);
  }

  bool has_narrow_pointer(const ir::Inst& inst) const {
    return isa::traits_of(recipe_.arch).address_bits < isa::kMostAddressBits &&
           inst.op != Op::Component && ir::has_pointers(ir::Access::unpack(inst.imm).space);
  }

  Value with_narrow_pointer(ir::Inst inst) {
    inst.args[1] = narrow_pointer(b_, recipe_.arch, inst.args[1]);
    return b_.make(inst);
  }

  Value lower_access(Value old) {
    const ir::Inst inst = rewriter_.mapped_inst(old);
    const u16 buffer = recipe_.buffer_of[old.id];
    if (buffer == Recipe::kNoBuffer || !are_resolved(recipe_.buffers[buffer].words)) {
      return lower_buffer_access(b_, inst, nullptr, context_);
    }
    const BufferKey key = KeyLayout::buffer(key_, buffer);
    BufferContext context = context_;
    context.reports_stray_writes = !key.has_binding();
    if (key.mode() == BufferMode::Undecoded) return lower_buffer_access(b_, inst, nullptr, context);
    BoundBuffer bound{static_cast<u16>(buffer - key.shares_back()), key};
    if (key.mode() == BufferMode::Checked || key.mode() == BufferMode::CheckedUniform)
      bound.limit = buffer_value(2 * buffer);
    if (const BaseOffset offset = bound.key.base_offset(); offset != BaseOffset::None) {
      const u32 log2 = offset == BaseOffset::MultipleOf16 ? 4 : offset == BaseOffset::Any ? 0 : 2;
      bound.base_offset = b_.op_imm(Op::Aligned, log2, buffer_value(2 * buffer + 1));
    }
    return lower_buffer_access(b_, inst, &bound, context);
  }

  Value buffer_value(u32 index) {
    Value& value = buffer_values_[index];
    if (!value || !b_.in_scope(value)) value = read_constant(recipe_.buffer_constants(0) + index);
    return value;
  }

  /// Values come in the order of the recipe's alignments.
  void skip_alignments_before(u32 id) {
    const std::vector<AlignmentUse>& uses = recipe_.alignments;
    while (next_alignment_ < uses.size() && uses[next_alignment_].value.id < id) ++next_alignment_;
  }

  Value next_to_rebuild(u32 first) {
    const std::vector<AlignmentUse>& uses = recipe_.alignments;
    skip_alignments_before(first);
    const u32 end = next_alignment_ < uses.size() ? uses[next_alignment_].value.id : ~0U;
    return rewriter_.keep_until(kSpecialised, Value{first}, end);
  }

  Value with_alignment(Value old, Value value) {
    const std::vector<AlignmentUse>& uses = recipe_.alignments;
    skip_alignments_before(old.id);
    if (next_alignment_ == uses.size()) return value;
    const AlignmentUse& use = uses[next_alignment_];
    if (use.value != old || !is_resolved(use.temp)) return value;
    const Aligned aligned = key_layout_.alignment(key_, next_alignment_);
    if (aligned == Aligned::Not) return value;
    return b_.op_imm(Op::Aligned, aligned == Aligned::AsWanted ? use.wanted_log2 : 2, value);
  }

  const ir::Function& source_;
  const Host& host_;
  HalfType half_type_;
  const Recipe& recipe_;
  std::span<const u32> key_;
  KeyLayout key_layout_;
  u32 push_words_;
  BufferContext context_;
  ir::Rewriter rewriter_;
  ir::Builder& b_;
  ImageSpecialiser images_;
  /// Each temp's place in the constants.
  SmallVector<u32> constant_of_;
  SmallVector<Value> buffer_values_;
  u32 next_alignment_ = 0;
};

}  // namespace

Result<ir::Function> specialise(const ir::Function& function, const Recipe& recipe,
                                const VariantKey& key, const Host& host, const Layout& layout,
                                Approximations& approximations, std::vector<Binding>& bindings,
                                HalfType half_type) {
  std::optional<HeapGroups> in_heap;
  if (could_come_from(recipe, key.words)) {
    in_heap = read_heap_groups(std::span(key.words).subspan(KeyLayout(recipe).size),
                               recipe.images.sources.size());
  }
  if (!in_heap) {
    return fail(
        ErrorKind::InvalidInput,
        "the key is not one of this shader's, or is stale: another version of relane made it");
  }
  if (layout.addressing == Addressing::PageTable && !is_valid_shape(layout.page_table)) {
    return fail(ErrorKind::InvalidInput, "the page table's bit counts do not add up");
  }
  const u64 all_constants = u64{4} * (recipe.first_temp_constant() + recipe.initial_temps.size());
  if ((key.words[KeyLayout::kFlags] & kSomeLoadIsLeft) != 0 &&
      all_constants > host.max_uniform_buffer_bytes) {
    return fail(ErrorKind::LimitExceeded, "the constants take {} bytes and a uniform buffer has {}",
                all_constants, host.max_uniform_buffer_bytes);
  }
  if (layout.push_constant_offset % 4 != 0) {
    return fail(ErrorKind::InvalidInput, "the push constant offset is not a multiple of 4");
  }
  return Specialiser(function, recipe, key.words, host, layout, *std::move(in_heap), approximations,
                     bindings, half_type)
      .run();
}

}  // namespace relane::resources
