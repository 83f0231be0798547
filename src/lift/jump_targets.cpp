#include "lift/jump_targets.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>

#include "ir/access.hpp"
#include "ir/fold.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;

constexpr u64 kMostTargets = 1024;

/// Lists all that a value can be when the code is loaded at `base`. An empty list means unknown.
class ValueLister {
 public:
  using List = std::vector<u64>;

  ValueLister(const ir::Function& function, std::span<const PathCondition> path,
              std::span<const std::byte> code, u64 base, SpillTracer* spills)
      : function_(function), path_(path), code_(code), base_(base), spills_(spills) {}

  const List& values_of(Value value) {
    constexpr size_t kMostSteps = 256;
    // While it is being worked out a value is unknown, which ends a cycle.
    const auto [entry, is_new] = known_.try_emplace(value.id);
    if (!is_new || known_.size() > kMostSteps) return entry->second;
    List list = function_[value].op == Op::ReadLane ? spilled(value) : derive(function_[value]);
    if (list.empty()) list = up_to(bound_of(value));
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
    if (list.size() <= kMostTargets) entry->second = std::move(list);
    return entry->second;
  }

 private:
  static List up_to(u64 last) {
    List list(last < kMostTargets ? last + 1 : 0);
    std::iota(list.begin(), list.end(), 0);
    return list;
  }

  u64 constant_or_most(Value value) const { return function_.constant(value).value_or(~0U); }

  /// The largest that `value` can be, from its own operation or from a branch on the way.
  u64 bound_of(Value value) const {
    const ir::Inst& inst = function_[value];
    u64 bound = inst.type == ir::kBool ? 1 : ~0U;
    if (inst.op == Op::MinU || inst.op == Op::And)
      bound = std::min(bound, constant_or_most(inst.args[1]));
    if (inst.op == Op::ExtractU)
      bound = low_mask(std::min<u32>(constant_or_most(inst.args[2]), 32));
    if (inst.op == Op::ShrU && inst.type == ir::kB32) {
      bound >>= function_.constant(inst.args[1]).value_or(0) % 32;
    }
    for (auto [condition, holds] : path_) {
      if (function_[condition].op == Op::Not) {
        condition = function_[condition].args[0];
        holds = !holds;
      }
      const ir::Inst& test = function_[condition];
      if ((test.op != Op::LtU && test.op != Op::LeU) || test.args[holds ? 0 : 1] != value) continue;
      const bool strict = (test.op == Op::LtU) == holds;
      bound = std::min(bound, constant_or_most(test.args[holds ? 1 : 0]) - (strict ? 1 : 0));
    }
    return bound;
  }

  List any_of(std::span<const Value> values) {
    List list;
    for (const Value value : values) {
      const List& more = values_of(value);
      if (more.empty()) return {};
      list.insert(list.end(), more.begin(), more.end());
    }
    return list;
  }

  List spilled(Value read_lane) {
    return spills_ != nullptr ? any_of(spills_->sources_of(read_lane)) : List{};
  }

  List loaded_from_code(const ir::Inst& load, u32 component) {
    if (load.op != Op::Load) return {};
    const auto access = ir::Access::unpack(load.imm);
    if (!has_pointers(access.space) || access.bytes_log2 != 2) return {};
    List list = values_of(load.args[1]);
    for (u64& each : list) {
      const u64 offset =
          (each >> access.align_log2 << access.align_log2) - base_ + u64{4} * component;
      if (offset >= code_.size() || code_.size() - offset < 4) return {};
      u32 dword = 0;
      std::memcpy(&dword, &code_[offset], 4);
      each = dword;
    }
    return list;
  }

  std::optional<u64> evaluate(const ir::Inst& inst, const std::array<u64, 4>& args) const {
    switch (inst.op) {
      case Op::Pack: return join_halves(low_half(args[0]), low_half(args[1]));
      case Op::Low: return low_half(args[0]);
      case Op::High: return high_half(args[0]);
      case Op::Aligned: return args[0];
      case Op::Select: return args[0] != 0 ? args[1] : args[2];
      default: break;
    }
    if (function_[inst.args[0]].type == ir::kB64) return ir::evaluate64(inst.op, args[0], args[1]);
    const auto result = ir::evaluate(
        inst.op, {low_half(args[0]), low_half(args[1]), low_half(args[2]), low_half(args[3])});
    if (!result) return std::nullopt;
    return inst.type == ir::kBool ? *result & 1 : *result;
  }

  List combinations(const ir::Inst& inst) {
    std::array<const List*, 4> lists{};
    u64 count = 1;
    for (u32 i = 0; i < lists.size() && inst.args[i]; ++i) {
      lists[i] = &values_of(inst.args[i]);
      count *= lists[i]->size();
    }
    List list;
    for (u64 index = 0; index < count && count <= 16 * kMostTargets; ++index) {
      std::array<u64, 4> args{};
      u64 rest = index;
      for (u32 i = 0; i < lists.size() && lists[i] != nullptr; ++i) {
        args[i] = (*lists[i])[rest % lists[i]->size()];
        rest /= lists[i]->size();
      }
      const auto result = evaluate(inst, args);
      if (!result) return {};
      list.push_back(*result);
    }
    return list;
  }

  List derive(const ir::Inst& inst) {
    switch (inst.op) {
      case Op::Const: return {inst.imm};
      case Op::CodeAddress: return {base_};
      case Op::Exit: return values_of(inst.args[0]);
      case Op::Phi:
      case Op::LoopPhi: return any_of(std::span(inst.args).first(2));
      case Op::Load: return loaded_from_code(inst, 0);
      case Op::Component: return loaded_from_code(function_[inst.args[0]], inst.imm);
      default: return has(inst.op, ir::kPure) && inst.args[0] ? combinations(inst) : List{};
    }
  }

  const ir::Function& function_;
  std::span<const PathCondition> path_;
  std::span<const std::byte> code_;
  u64 base_;
  SpillTracer* spills_;
  std::map<u32, List> known_;
};

std::optional<std::vector<u32>> window_at(CodeMap& code, u64 address,
                                          std::optional<u32> user_data) {
  const auto offset = code.open_window(address & ~u64{3}, user_data);
  if (!offset) return std::nullopt;
  return std::vector{*offset};
}

}  // namespace

std::optional<std::vector<u32>> find_jump_targets(const ir::Function& function, Value address,
                                                  std::span<const PathCondition> path,
                                                  const Shader& shader, CodeMap& code,
                                                  SpillTracer* spills) {
  if (const auto constant = function.constant64(address)) return window_at(code, *constant, {});
  if (const ir::Inst& pair = function[address]; pair.op == Op::Pack) {
    const ir::Inst& low = function[pair.args[0]];
    const ir::Inst& high = function[pair.args[1]];
    if (low.op == Op::UserData && high.op == Op::UserData && high.imm == low.imm + 1) {
      if (high.imm >= shader.user_data.size()) return std::nullopt;
      return window_at(code, join_halves(shader.user_data[low.imm], shader.user_data[high.imm]),
                       low.imm);
    }
  }

  // Listing them at two addresses shows that they move with the code.
  const auto offsets_at = [&](u64 base) {
    std::vector<u32> offsets;
    ValueLister lister(function, path, code.own_code(), base, spills);
    for (const u64 target : lister.values_of(address)) {
      // The halves are listed apart, so some pairs are of halves that never meet.
      if (high_half(target - base) == 0) offsets.push_back(low_half(target - base) & ~3U);
    }
    offsets.erase(std::unique(offsets.begin(), offsets.end()), offsets.end());
    return offsets;
  };
  std::vector<u32> offsets = offsets_at(0x1'4000'0000);
  if (offsets.empty() || offsets != offsets_at(0x35'2101'0000)) return std::nullopt;
  return offsets;
}

}  // namespace relane::lift
