#include "passes/routines/sequences.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "ir/dwords.hpp"
#include "passes/routines/expected_sizes.hpp"
#include "support/bytes.hpp"

namespace relane::passes {
namespace {

using ir::Op;
using ir::Value;

class SequenceFinder {
 public:
  SequenceFinder(const ir::Function& function, const ir::Liveness& live,
                 const ir::ValueMap<ir::Alignment>& alignments, const Host& host,
                 const Layout& layout)
      : function_(function),
        live_(live),
        alignments_(alignments),
        host_(host),
        layout_(layout),
        group_(function),
        is_output_(function),
        local_name_(function) {}

  [[gnu::flatten]] Sequences run() && {
    group_arithmetic();
    find_outputs();
    SmallVector<Value> members;
    for_each_live([&](Value value, const ir::Inst& inst) {
      if (is_shareable_access(inst)) add_access(value, inst);
      if (group_[value] == 0) return;
      members.push_back(value);
      if (last_of_group_[group_[value]] != value) return;
      add_arithmetic(members);
      members.clear();
    });
    return std::move(found_);
  }

 private:
  template <typename Visit>
  void for_each_live(Visit visit) const {
    const u8* const live = &live_[Value{}];
    const ir::Inst* inst = function_.code.data() + 1;
    for (u32 id = 1, end = function_.size(); id < end; ++id, ++inst) {
      if (live[id] != 0 && !ir::is_constant(inst->op)) visit(Value{id}, *inst);
    }
  }

  /// A call stands where the last member did, so a group ends before anything else uses it.
  void group_arithmetic() {
    constexpr u32 kMostMembers = 1024;
    u32 open = 0;
    u32 size = 0;
    for_each_live([&](Value value, const ir::Inst& inst) {
      if (!is_shareable_arithmetic(function_, value)) {
        const auto is_open = [&](Value arg) { return group_[arg] == open; };
        if (has(inst.op, ir::kControl) || std::ranges::any_of(inst.args, is_open)) open = kClosed;
        return;
      }
      if (open == 0 || open == kClosed || ++size == kMostMembers ||
          function_.offsets[value.id] != function_.offsets[last_of_group_[open].id]) {
        open = static_cast<u32>(last_of_group_.size());
        last_of_group_.push_back({});
        size = 0;
      }
      group_[value] = open;
      last_of_group_[open] = value;
    });
  }

  void find_outputs() {
    for_each_live([&](Value value, const ir::Inst& inst) {
      for (const Value arg : inst.args) {
        if (!arg) break;
        if (group_[arg] != group_[value]) is_output_[arg] = 1;
      }
    });
  }

  static u32 key_of(const ir::Inst& inst) {
    return static_cast<u32>(inst.op) | u32{inst.flags} << 8 |
           u32{std::bit_cast<u16>(inst.type)} << 16;
  }

  void add_access(Value value, const ir::Inst& inst) {
    const ir::Alignment alignment = alignments_[inst.args[1]];
    const u32 size = expected_size_of_access(function_, inst, alignment, host_, layout_);
    if (size < kShortestSequence) return;
    Sequence sequence{.members = {value}};
    key_ = {key_of(inst), inst.imm, std::min(alignment.trailing_zeroes(), 4U)};
    for (u32 i = 1; i < inst.args.size() && inst.args[i]; ++i) {
      if (inst.op == Op::Store && i == 3) {
        key_.push_back(inst.args[i].id);
        break;
      }
      sequence.inputs.push_back(inst.args[i]);
      key_.push_back(std::bit_cast<u16>(function_[inst.args[i]].type));
    }
    constexpr u32 kGuardedCall = 6;
    add(std::move(sequence), size - kGuardedCall);
  }

  void add_arithmetic(std::span<const Value> members) {
    u32 size = 0;
    for (const Value member : members)
      size += expected_size_of_arithmetic(function_[member], host_);
    if (size < kShortestSequence) return;

    const u32 group = group_[members[0]];
    Sequence sequence{.members = {members.begin(), members.end()}};
    u32 names = 0;
    u32 result_dwords = 0;
    key_.clear();
    for (const Value member : members) {
      const ir::Inst& inst = function_[member];
      key_.push_back(key_of(inst));
      key_.push_back(inst.imm);
      for (const Value arg : inst.args) {
        if (!arg) break;
        if (local_name_[arg].group != group) {
          local_name_[arg] = {group, ++names};
          sequence.inputs.push_back(arg);
        }
        key_.push_back(local_name_[arg].number << 2 | static_cast<u32>(function_[arg].type.scalar));
      }
      local_name_[member] = {group, ++names};
      // No operand's entry has the top bit, so this also ends their list.
      key_.push_back(1U << 31 |
                     (is_output_[member] != 0 ? 1 + alignments_[member].trailing_zeroes() : 0));
      if (is_output_[member] == 0) continue;
      sequence.outputs.push_back(member);
      result_dwords += ir::dword_count(inst.type);
    }
    const auto variables = static_cast<u32>(
        std::ranges::count_if(sequence.inputs, [&](Value input) { return !is_constant(input); }));
    const u32 call_size = 3 + variables + 2 * result_dwords;
    // SPIR-V allows a function 255 parameters.
    if (size > call_size && variables > 0 && sequence.inputs.size() <= 255 &&
        result_dwords <= ir::kMaxComponents) {
      add(std::move(sequence), size - call_size);
    }
  }

  bool is_constant(Value value) const {
    return ir::is_constant(function_[value].op) || function_.constant64(value).has_value();
  }

  [[gnu::noinline]] void add(Sequence sequence, u32 saving) {
    const auto [place, is_new] =
        patterns_.try_emplace(std::string(as_text(std::as_bytes(std::span(key_)))),
                              static_cast<u32>(found_.patterns.size()));
    sequence.pattern = place->second;
    if (is_new) {
      found_.patterns.push_back({.example = static_cast<u32>(found_.all.size()),
                                 .saving = saving,
                                 .constants = sequence.inputs});
    }
    SequencePattern& pattern = found_.patterns[sequence.pattern];
    ++pattern.count;
    for (size_t i = 0; i < sequence.inputs.size(); ++i) {
      const Value input = sequence.inputs[i];
      if (pattern.constants[i] != input || !is_constant(input)) pattern.constants[i] = {};
    }
    found_.all.push_back(std::move(sequence));
  }

  /// How a sequence refers to a value, in a way that is the same in all of its pattern.
  struct LocalName {
    u32 group = 0;
    u32 number = 0;
  };
  static constexpr u32 kClosed = ~0U;

  const ir::Function& function_;
  const ir::Liveness& live_;
  const ir::ValueMap<ir::Alignment>& alignments_;
  const Host& host_;
  const Layout& layout_;
  /// Groups are numbered from 1.
  ir::ValueMap<u32> group_;
  SmallVector<Value> last_of_group_{Value{}};
  ir::ValueMap<u8> is_output_;
  ir::ValueMap<LocalName> local_name_;
  SmallVector<u32> key_;
  /// By the bytes of their keys.
  std::unordered_map<std::string, u32> patterns_;
  Sequences found_;
};

}  // namespace

bool is_shareable_access(const ir::Inst& inst) { return has(inst.op, ir::kAccess); }

bool is_shareable_arithmetic(const ir::Function& function, Value value) {
  const ir::Inst& inst = function[value];
  if (inst.type.count != 1) return false;
  if (inst.op == Op::Pack) return !function.constant64(value);
  return ir::group_of(inst.op) == ir::Group::Arithmetic || inst.op == Op::Select ||
         inst.op == Op::Low || inst.op == Op::High || inst.op == Op::TwoOverPi;
}

Sequences find_sequences(const ir::Function& function, const ir::Liveness& live,
                         const ir::ValueMap<ir::Alignment>& alignments, const Host& host,
                         const Layout& layout) {
  return SequenceFinder(function, live, alignments, host, layout).run();
}

}  // namespace relane::passes
