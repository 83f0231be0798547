#include "resources/trace/trace.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "analysis/memory_conflicts.hpp"
#include "ir/access.hpp"
#include "isa/descriptors/formats.hpp"
#include "isa/traits.hpp"
#include "resources/trace/image_tracer.hpp"
#include "resources/trace/known_values.hpp"
#include "resources/trace/late_loads.hpp"
#include "resources/trace/recipe_writer.hpp"
#include "resources/trace/wanted_alignments.hpp"
#include "support/error.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;

constexpr u32 kMostBuffers = 1024;
/// Vulkan promises twelve to a stage, and the caller may want some.
constexpr u32 kMostUniformBuffers = 8;

constexpr u8 kForResolve = 1 << 0;
constexpr u8 kForShader = 1 << 1;

void mark_buffers_in_code(Recipe& recipe) {
  std::vector<u8> varies(recipe.initial_temps.size());
  std::fill_n(varies.begin() + kUserDataTemp, recipe.user_data_count, 1);
  const auto any_varies = [&](const std::array<Temp, 4>& temps) {
    return std::ranges::any_of(temps,
                               [&](Temp temp) { return temp == kNoTemp || varies[temp] != 0; });
  };
  for (const Operation& operation : recipe.operations) {
    const bool is_fixed = !operation.loads() && operation.kind != OperationKind::DrawValue &&
                          !any_varies(operation.in);
    std::fill_n(varies.begin() + operation.out, operation.count, is_fixed ? 0 : 1);
  }
  for (BufferUse& use : recipe.buffers) use.lies_in_code = !any_varies(use.words);
}

class Tracer {
 public:
  Tracer(const ir::Function& function, Arch arch)
      : function_(function),
        live_(ir::find_live(function)),
        values_(find_known_values(function, live_)),
        needs_(function) {
    recipe_.arch = arch;
  }

  Result<Recipe> run() && {
    recipe_.alignments = find_wanted_alignments(function_, live_, known_);
    for (const AlignmentUse& use : recipe_.alignments) mark_for_resolve(use.value);
    ImageTracer images(function_, known_);
    for (const Value input : images.find_accesses(live_)) mark_for_resolve(input);
    mark_from_unknown_values();
    mark_through_known_values();

    RecipeWriter writer(function_, recipe_);
    // Constants go first, so that the temps of successive loads lie together.
    for (const Value value : constants_for_resolve_) writer.write(value);
    for (const Value value : values_.derived) {
      if ((needs_[value] & kForResolve) != 0) writer.write(value);
    }
    recipe_.first_table_operation = static_cast<u32>(recipe_.operations.size());
    if (const auto written = images.write(writer, recipe_); !written) return pass_on(written);
    for (AlignmentUse& use : recipe_.alignments) use.temp = recipe_.temp_of[use.value.id];
    if (!gather_buffers()) {
      return fail(ErrorKind::LimitExceeded, "more than {} buffers", kMostBuffers);
    }
    find_late_loads();
    if (function_.uses(Op::CodeAddress)) mark_buffers_in_code(recipe_);
    if (uses_pointers_) gather_pointers();
    gather_shader_temps();
    recipe_.live = std::move(live_);
    return std::move(recipe_);
  }

 private:
  void mark_from_unknown_values() {
    for (const Value value : values_.users) {
      if (live_[value] != 0 && !has(function_[value].op, ir::kPredicated))
        mark_shader_operands(value);
    }
    for (const Value value : function_.events) {
      const Op op = function_[value].op;
      if (live_[value] == 0 || known_[value] != 0 || !has(op, ir::kPredicated)) continue;
      mark_shader_operands(value);
    }
  }

  void mark_for_resolve(Value value) {
    if ((needs_[value] & kForResolve) != 0) return;
    needs_[value] |= kForResolve;
    if (value && ir::is_constant(function_[value].op)) constants_for_resolve_.push_back(value);
  }

  void mark_through_known_values() {
    for (const Value* value = values_.derived.end(); value != values_.derived.begin();) {
      if (needs_[*--value] == 0) continue;
      const ir::Inst& inst = function_[*value];
      if ((needs_[*value] & kForShader) != 0) {
        if (is_flattened(inst)) {
          needs_[*value] |= kForResolve;
        } else {
          mark_shader_operands(*value);
        }
      }
      if ((needs_[*value] & kForResolve) != 0) mark_resolve_operands(inst);
    }
  }

  /// Whether the shader gets a known value from the constants, rather than working it out.
  bool is_flattened(const ir::Inst& inst) const {
    return inst.op == Op::UserData || inst.op == Op::DrawValue || inst.op == Op::CodeAddress ||
           inst.op == Op::Load ||
           (inst.op == Op::Component && function_[inst.args[0]].op == Op::Load);
  }

  void mark_shader_operands(Value value) {
    const ir::Inst& inst = function_[value];
    if (has(inst.op, ir::kPredicated) || inst.op == Op::DescriptorWords) {
      mark_access_operands(value, inst);
    } else {
      for (const Value arg : inst.args) needs_[arg] |= kForShader;
    }
  }

  void mark_access_operands(Value value, const ir::Inst& inst) {
    const bool buffer = has(inst.op, ir::kBufferAccess);
    const bool bound =
        buffer && known_[inst.args[1]] != 0 && !ir::BufferAccess::unpack(inst.imm).addr64;
    if (bound) bound_accesses_.push_back(value);
    for (u32 i = 0; i < inst.args.size() && inst.args[i]; ++i) {
      const Value arg = inst.args[i];
      const bool resolved =
          (bound && i == 1) || (inst.op == Op::DescriptorWords && known_[arg] != 0);
      if (!resolved) {
        needs_[arg] |= kForShader;
      } else if (recipe_.resolved_operands.empty() || recipe_.resolved_operands.back() != arg) {
        mark_for_resolve(arg);
        recipe_.resolved_operands.push_back(arg);
      }
    }

    const bool writes = has(inst.op, ir::kEffect);
    const bool plain = has(inst.op, ir::kAccess);
    if (buffer ? !bound : plain && ir::Access::unpack(inst.imm).space == ir::Space::Global) {
      uses_pointers_ = true;
      recipe_.pointers_alias |= writes;
    }
  }

  void mark_resolve_operands(const ir::Inst& inst) {
    if (const Value passed = passed_operand(function_, inst)) {
      mark_for_resolve(passed);
    } else if (inst.op == Op::Load) {
      for (const Value term : split_address(function_, inst.args[1])) mark_for_resolve(term);
    } else {
      for (const Value arg : inst.args) mark_for_resolve(arg);
      if (inst.op == Op::Phi) mark_for_resolve(function_[Value{inst.imm}].args[0]);
    }
  }

  bool gather_buffers() {
    if (!std::ranges::is_sorted(bound_accesses_, {}, &Value::id)) {
      std::ranges::sort(bound_accesses_, {}, &Value::id);
    }
    recipe_.buffer_of.assign(function_.size(), Recipe::kNoBuffer);
    u16 index = 0;
    const ir::Inst* last = nullptr;
    for (const Value value : bound_accesses_) {
      const ir::Inst& inst = function_[value];
      if (last == nullptr || last->args[1] != inst.args[1] || last->imm != inst.imm)
        index = find_buffer(inst);
      last = &inst;
      if (index == Recipe::kNoBuffer) return false;
      recipe_.buffer_of[value.id] = index;
      note_access(recipe_.buffers[index], inst);
    }
    u32 uniform_buffers = 0;
    for (BufferUse& use : recipe_.buffers) {
      use.may_be_uniform = use.scalar && !use.written && !use.coherent &&
                           !function_.uses(Op::ForgetScalars) &&
                           ++uniform_buffers <= kMostUniformBuffers;
      recipe_.pointers_alias |= uses_pointers_ && use.written;
    }
    return true;
  }

  void gather_pointers() {
    const ir::Header& header = function_.header;
    if (header.grouping != ir::Grouping::Workgroup || header.thread_count() > header.wave_size)
      return;
    std::vector<Temp>& pointers = recipe_.pointers;
    for (const bool writes : {true, false}) {
      for (const Value event : function_.events) {
        const ir::Inst& inst = function_[event];
        if (live_[event] == 0 || has(inst.op, ir::kEffect) != writes) continue;
        for (const Temp high : high_temps_of_pointer(inst)) {
          const bool is_new = std::ranges::find(pointers, high - 1) == pointers.end();
          if (is_new && pointers.size() <= kMostComparedPointers) pointers.push_back(high - 1);
        }
      }
      if (writes) recipe_.written_pointers = static_cast<u32>(pointers.size());
      if (pointers.empty()) return;
    }
  }

  SmallVector<Temp, 4> high_temps_of_pointer(const ir::Inst& inst) const {
    SmallVector<Temp, 4> temps;
    if (has(inst.op, ir::kBufferAccess)) {
      const ir::Inst& descriptor = function_[inst.args[1]];
      if (!ir::BufferAccess::unpack(inst.imm).addr64 || descriptor.op != Op::Compose) return temps;
      temps.push_back(recipe_.temp_of[descriptor.args[1].id]);
    } else if (analysis::memory_kind(function_, inst) == analysis::MemoryKind::Pointer) {
      for (const u64 root : analysis::roots_of(function_, inst.args[1])) {
        if (root != 0 && root < function_.size()) temps.push_back(recipe_.temp_of[root]);
      }
    }
    const auto is_unknown = [](Temp temp) { return temp == kNoTemp || temp == kZeroTemp; };
    temps.truncate(static_cast<size_t>(std::remove_if(temps.begin(), temps.end(), is_unknown) -
                                       temps.begin()));
    return temps;
  }

  u16 find_buffer(const ir::Inst& inst) {
    const auto access = ir::BufferAccess::unpack(inst.imm);
    BufferUse use{.scalar = access.scalar, .indexed = access.indexed};
    for (u32 i = 0; i < 4; ++i) use.words[i] = recipe_.temp(function_, inst.args[1], i);
    std::vector<BufferUse>& buffers = recipe_.buffers;
    const auto name_of = [](const BufferUse& one) {
      return std::tie(one.words, one.scalar, one.indexed);
    };
    const auto* const place =
        std::partition_point(buffer_order_.begin(), buffer_order_.end(),
                             [&](u16 other) { return name_of(buffers[other]) < name_of(use); });
    if (place != buffer_order_.end() && name_of(buffers[*place]) == name_of(use)) return *place;
    if (buffers.size() == kMostBuffers) return Recipe::kNoBuffer;
    const auto rank = place - buffer_order_.begin();
    buffer_order_.push_back(static_cast<u16>(buffers.size()));
    std::rotate(buffer_order_.begin() + rank, buffer_order_.end() - 1, buffer_order_.end());
    use.may_be_scratch = function_.header.scratch_bytes > 0 && !use.scalar && !use.indexed;
    buffers.push_back(use);
    return static_cast<u16>(buffers.size() - 1);
  }

  void note_access(BufferUse& use, const ir::Inst& inst) const {
    const auto access = ir::BufferAccess::unpack(inst.imm);
    use.read |= inst.op != Op::BufferStore;
    use.written |= has(inst.op, ir::kEffect);
    use.coherent |= access.coherent;
    use.formatted |= access.formatted;
    use.uses_format |= access.formatted && !access.typed;

    const ir::Type type = inst.op == Op::BufferStore ? function_[inst.args[3]].type : inst.type;
    u32 bytes = access.formatted ? 0 : u32{type.count} << access.bytes_log2;
    if (type == ir::kB64) {
      bytes = 8;
      use.alignment_mask = 7;
    }
    if (access.typed) {
      bytes = isa::element_layout(isa::instruction_format(access.format, recipe_.arch).data).bytes;
    }
    use.widest = static_cast<u8>(std::clamp<u32>(std::bit_floor(bytes), use.widest, 16));

    const ir::Inst& place = function_[inst.args[2]];
    const auto constant = [&](u32 index) {
      return place.op == Op::Compose ? function_.constant(place.args[index]) : std::nullopt;
    };
    use.variable_offset |= !constant(1);
    use.variable_scalar_offset |= !constant(2);
    use.reach = std::max(use.reach, u64{constant(1).value_or(0)} + constant(2).value_or(0) + bytes);
  }

  void find_late_loads() {
    const auto* const store = std::ranges::find_if(
        bound_accesses_, [&](Value value) { return has(function_[value].op, ir::kEffect); });
    if (store == bound_accesses_.end()) return;
    const u32 first_late = earliest_after(function_, *store);
    for (const Value value : bound_accesses_) {
      if (value.id < first_late || function_[value].op != Op::ScalarBufferLoad) continue;
      recipe_.buffers[recipe_.buffer_of[value.id]].follows_store = true;
    }
    SmallVector<Value> loads;
    for (const Value value : values_.derived) {
      const bool made = value.id >= first_late && (needs_[value] & kForResolve) != 0;
      if (made && has(function_[value].op, ir::kPredicated)) loads.push_back(value);
    }
    if (!loads.empty()) mark_late_loads(recipe_, loads);
  }

  void gather_shader_temps() {
    SmallVector<u8> listed(recipe_.initial_temps.size());
    for (const Value value : values_.derived) {
      const ir::Inst& inst = function_[value];
      if ((needs_[value] & kForShader) == 0) {
        live_[value] = 0;
      } else if (is_flattened(inst)) {
        const Temp first = recipe_.temp_of[value.id];
        const Temp end = first + (inst.type == ir::kB64 ? 2 : inst.type.count);
        for (Temp temp = first; temp < end; ++temp) {
          if (std::exchange(listed[temp], 1) == 0) recipe_.shader_temps.push_back(temp);
        }
      }
    }
  }

  const ir::Function& function_;
  ir::Liveness live_;
  KnownValues values_;
  const ir::ValueMap<u8>& known_ = values_.map;
  ir::ValueMap<u8> needs_;
  SmallVector<Value> constants_for_resolve_;
  SmallVector<Value> bound_accesses_;
  /// Indices of buffers, sorted for `find_buffer`.
  SmallVector<u16> buffer_order_;
  bool uses_pointers_ = false;
  Recipe recipe_;
};

}  // namespace

Result<Recipe> trace(const ir::Function& function, Arch arch) {
  return Tracer(function, arch).run();
}

}  // namespace relane::resources
