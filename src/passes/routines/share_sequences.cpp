#include "passes/routines/share_sequences.hpp"

#include <algorithm>

#include "ir/access.hpp"
#include "ir/dwords.hpp"
#include "ir/rewriter.hpp"
#include "ir/routine.hpp"
#include "passes/floats/pin_multiply_adds.hpp"
#include "passes/routines/expected_sizes.hpp"
#include "passes/routines/sequences.hpp"

namespace relane::passes {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

/// An upper bound on what sharing can save, which is cheap to find.
[[gnu::flatten]] u64 size_of_long_sequences(const ir::Function& function, const Host& host,
                                            const Layout& layout, u32 least_that_counts) {
  // Short of this size, only a shader made of nothing but the longest operations could get there.
  constexpr u32 kUsualMostGrowth = 16;
  constexpr u32 kLongestAccess = 600;
  const u64 most_arithmetic = u64{function.size()} * kUsualMostGrowth;
  if (most_arithmetic + function.events.size() * kLongestAccess < least_that_counts) return 0;
  u64 total = 0;
  for (const Value event : function.events) {
    if (!is_shareable_access(function[event])) continue;
    const u32 size = expected_size_of_access(function, function[event], {}, host, layout);
    if (size >= kShortestSequence) total += size;
  }
  if (total + most_arithmetic < least_that_counts) return total;
  u64 all = total;
  for (const ir::Inst& inst : function.code)
    all += has(inst.op, ir::kInteger) ? 2 : expected_size_of_arithmetic(inst, host);
  if (all < least_that_counts) return all;
  for (u32 id = 1; id < function.size();) {
    const u32 offset = function.offsets[id];
    u32 run = 0;
    for (; id < function.size() && function.offsets[id] == offset; ++id)
      run += expected_size_of_arithmetic(function.code[id], host);
    if (run >= kShortestSequence) total += run;
  }
  return total;
}

class SequenceSharer {
 public:
  SequenceSharer(const ir::Function& source, const ir::Liveness& live,
                 const ir::ValueMap<ir::Alignment>& alignments, const Sequences& sequences)
      : source_(source),
        alignments_(alignments),
        sequences_(sequences),
        rewriter_(source, live),
        b_(rewriter_.builder()),
        is_member_(source),
        in_routine_(source) {}

  ir::Function run() {
    for (u32 number = 0; number < sequences_.patterns.size(); ++number) {
      if (sequences_.patterns[number].count > 1) write_routine(number);
    }
    std::vector<const Sequence*> shared;
    for (const Sequence& sequence : sequences_.all) {
      if (sequences_.patterns[sequence.pattern].count == 1) continue;
      shared.push_back(&sequence);
      for (const Value member : sequence.members) is_member_[member] = 1;
    }
    auto next = shared.begin();
    for (Value old{1}; old.id < source_.size(); ++old.id) {
      if (!rewriter_.is_live(old)) continue;
      if (has(source_[old].op, ir::kControl)) {
        old = rewriter_.copy_control(old);
      } else if (is_member_[old] == 0) {
        rewriter_.remap(old, rewriter_.keep(old, rewriter_.mapped_inst(old)));
      } else {
        while ((*next)->members.back().id < old.id) ++next;
        if ((*next)->members.back() == old) call(**next);
      }
    }
    return b_.finish_pass(source_);
  }

 private:
  Value known_to_be_aligned(Value value, u32 log2) {
    const bool is_number = b_.type_of(value) != ir::kBool && !has(b_[value].op, ir::kGivesFloat);
    return log2 != 0 && is_number ? b_.op_imm(Op::Aligned, log2, value) : value;
  }

  Value copy_constant(Value old) {
    const auto wide = source_.constant64(old);
    return wide ? b_.constant64(*wide) : b_.make(source_[old]);
  }

  SmallVector<Value, 16> components_of(Value value) {
    SmallVector<Value, 16> parts;
    for (u32 i = 0; i < b_.type_of(value).count; ++i) parts.push_back(b_.component(value, i));
    return parts;
  }

  /// What the example's inputs are inside the routine. A vector comes as its components.
  std::vector<Value> take_parameters(const SequencePattern& pattern, Value called) {
    std::vector<Value> inputs;
    u32 position = 0;
    for (const Value old : sequences_.all[pattern.example].inputs) {
      if (pattern.constants[inputs.size()]) {
        inputs.push_back(copy_constant(old));
        continue;
      }
      const ir::Type type = source_[old].type;
      SmallVector<Value, 16> parts;
      for (u32 i = 0; i < type.count; ++i) {
        parts.push_back(b_.make(
            {.op = Op::Parameter, .type = type.element(), .imm = position++, .args = {called}}));
      }
      inputs.push_back(b_.compose(parts));
    }
    return inputs;
  }

  void write_routine(u32 number) {
    const SequencePattern& pattern = sequences_.patterns[number];
    const Sequence& example = sequences_.all[pattern.example];
    b_.set_offset(source_.offsets[example.members[0].id]);
    const Value called = b_.op_imm(Op::Called, number);
    b_.begin_if(called);
    const std::vector<Value> inputs = take_parameters(pattern, called);
    const auto results = example.outputs.empty() ? write_access(example.members[0], inputs)
                                                 : write_arithmetic(example, inputs);
    if (!results.empty()) b_.op(Op::Return, ir::list_of(b_, results));
    b_.end_if();
  }

  /// The predicate is the call's.
  SmallVector<Value, 16> write_access(Value old, std::span<const Value> inputs) {
    ir::Inst inst = source_[old];
    const u32 log2 = std::min(alignments_[inst.args[1]].trailing_zeroes(), 4U);
    if (inst.op == Op::Store && inst.args[3]) inst.args[3] = copy_constant(inst.args[3]);
    inst.args[0] = Builder::kTrue;
    std::ranges::copy(inputs, inst.args.begin() + 1);
    inst.args[1] = known_to_be_aligned(inst.args[1], log2);
    const Value result = b_.make(inst);
    return inst.type == ir::kVoid ? SmallVector<Value, 16>{} : components_of(result);
  }

  SmallVector<Value, 16> write_arithmetic(const Sequence& example, std::span<const Value> inputs) {
    for (size_t i = 0; i < inputs.size(); ++i) in_routine_[example.inputs[i]] = inputs[i];
    for (const Value member : example.members) {
      ir::Inst inst = source_[member];
      for (Value& arg : inst.args) arg = in_routine_[arg];
      in_routine_[member] = b_.make(inst);
    }
    SmallVector<Value, 16> dwords;
    for (const Value output : example.outputs) {
      for (u32 i = 0; i < ir::dword_count(source_[output].type); ++i) {
        dwords.push_back(ir::dword_of(b_, in_routine_[output], i));
      }
    }
    return dwords;
  }

  Value arguments_of(const Sequence& sequence) {
    SmallVector<Value, 16> arguments;
    for (size_t i = 0; i < sequence.inputs.size(); ++i) {
      if (sequences_.patterns[sequence.pattern].constants[i]) continue;
      arguments.append(components_of(rewriter_.mapped(sequence.inputs[i])));
    }
    // A list can't be empty, so an access that takes only constants is passed one that it ignores.
    if (arguments.empty()) arguments.push_back(b_.constant(0));
    return ir::list_of(b_, arguments);
  }

  void call(const Sequence& sequence) {
    const Value last = sequence.members.back();
    b_.set_offset(source_.offsets[last.id]);
    const Value arguments = arguments_of(sequence);
    if (sequence.outputs.empty()) return call_access(last, sequence.pattern, arguments);

    u32 count = 0;
    for (const Value output : sequence.outputs) count += ir::dword_count(source_[output].type);
    const Value result = b_.make({.op = Op::Call,
                                  .type = ir::vector_of(ir::kB32, count),
                                  .imm = sequence.pattern,
                                  .args = {arguments}});
    u32 next = 0;
    for (const Value output : sequence.outputs) {
      const Value value = ir::from_dwords(b_, source_[output].type,
                                          [&](u32) { return b_.component(result, next++); });
      rewriter_.remap(output, known_to_be_aligned(value, alignments_[output].trailing_zeroes()));
    }
  }

  void call_access(Value old, u32 routine, Value arguments) {
    const ir::Inst& inst = source_[old];
    // Scratch memory is each lane's own, so equal arguments don't give equal results.
    const bool only_reads =
        inst.op == Op::Load && ir::Access::unpack(inst.imm).space != ir::Space::Scratch;
    rewriter_.remap(old, b_.make({.op = only_reads ? Op::CallLoad : Op::CallEffect,
                                  .type = inst.type,
                                  .imm = routine,
                                  .args = {rewriter_.mapped(inst.args[0]), arguments}}));
  }

  const ir::Function& source_;
  const ir::ValueMap<ir::Alignment>& alignments_;
  const Sequences& sequences_;
  ir::Rewriter rewriter_;
  Builder& b_;
  ir::ValueMap<u8> is_member_;
  ir::ValueMap<Value> in_routine_;
};

}  // namespace

ir::Function share_sequences(ir::Function function, const Host& host, const Layout& layout,
                             u32 least_saving) {
  if (size_of_long_sequences(function, host, layout, least_saving) < least_saving) return function;
  // What a position depends on can't be followed into a routine.
  pin_positions(function);

  const ir::Liveness live = ir::find_live(function);
  const ir::ValueMap<ir::Alignment> alignments = ir::find_address_alignments(function);
  const Sequences sequences = find_sequences(function, live, alignments, host, layout);
  u64 saving = 0;
  for (const SequencePattern& pattern : sequences.patterns)
    saving += u64{pattern.saving} * (pattern.count - 1);
  if (saving == 0 || saving < least_saving) return function;
  return SequenceSharer(function, live, alignments, sequences).run();
}

}  // namespace relane::passes
