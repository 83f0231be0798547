#include "analysis/index_ladders.hpp"

#include <algorithm>
#include <bit>

#include "ir/liveness.hpp"

namespace relane::analysis {
namespace {

using ir::Op;
using ir::Value;

constexpr u32 kShortestArray = 8;
constexpr u32 kLongestArray = 64;
constexpr u32 kMostRungs = 16;

/// A condition that depends on an index alone. Bit k says whether it holds for element k.
struct IndexTest {
  Value index;
  u64 holds = 0;
};

/// A comparison `index < limit`, or its opposite.
struct Split {
  Value index;
  u32 limit = 0;
};

Split split_by(const ir::Function& function, const ir::Inst& inst) {
  if (inst.op != Op::LtS && inst.op != Op::LeS) return {};
  const bool is_less = inst.op == Op::LtS;
  const Value index = inst.args[is_less ? 0 : 1];
  const u32 limit = function.constant(inst.args[is_less ? 1 : 0]).value_or(0);
  if (limit == 0 || limit >= kLongestArray || function[index].type != ir::kB32) return {};
  return {index, limit};
}

/// The elements that are told apart, given a bit for each limit.
u32 length_for(u64 limits) { return static_cast<u32>(std::countr_one(limits | 1)); }

class LadderFinder {
 public:
  explicit LadderFinder(const ir::Function& function)
      : function_(function),
        tests_(function),
        limits_(function),
        scope_ends_(function),
        is_top_(function) {}

  std::vector<IndexLadder> run() && {
    for (const ir::Inst& inst : function_.code) {
      const Split split = split_by(function_, inst);
      limits_[split.index] |= u64{1} << split.limit;
    }
    u32 scope_end = function_.size();
    SmallVector<u32> outer;
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      const ir::Inst& inst = function_[value];
      if (inst.op == Op::If || inst.op == Op::Loop) outer.push_back(scope_end);
      if (inst.op == Op::If || inst.op == Op::Else || inst.op == Op::Loop) scope_end = inst.imm;
      if (inst.op == Op::EndIf || inst.op == Op::EndLoop) {
        scope_end = outer.back();
        outer.pop_back();
      }
      scope_ends_[value] = is_constant(inst.op) ? function_.size() : scope_end;
      if (inst.type == ir::kBool) note_test(value);
    }
    const ir::Liveness live = ir::find_live(function_);
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      if (live[value] == 0) continue;
      for (const Value operand : function_[value].args)
        is_top_[operand] |= test_of(operand).index != test_of(value).index ? 1 : 0;
    }
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      if (is_top_[value] != 0 && test_of(value).index) note_ladder(value);
    }
    std::ranges::sort(ladders_, {}, [](const IndexLadder& each) { return each.place.id; });
    return std::move(ladders_);
  }

 private:
  void note_test(Value value) {
    const ir::Inst& inst = function_[value];
    const IndexTest x = tests_[inst.args[0]];
    const IndexTest y = tests_[inst.args[1]];
    if (inst.op == Op::Not) {
      tests_[value] = {x.index, ~x.holds};
    } else if (inst.op == Op::And && x.index == y.index) {
      tests_[value] = {x.index, x.holds & y.holds};
    } else if (inst.op == Op::Or && x.index == y.index) {
      tests_[value] = {x.index, x.holds | y.holds};
    } else if (inst.op == Op::Ne && function_.is_constant(inst.args[1], 0)) {
      // SCC is kept in a register as a number.
      const ir::Inst& flag = function_[inst.args[0]];
      if (flag.op == Op::Phi && function_.is_constant(flag.args[0], 1) &&
          function_.is_constant(flag.args[1], 0)) {
        tests_[value] = test_of(inst.args[0]);
      }
    } else if (const auto [index, limit] = split_by(function_, inst); index) {
      const u32 length = length_for(limits_[index]);
      const u64 below = (u64{1} << limit) - 1;
      if (length >= kShortestArray && limit < length)
        tests_[value] = {index, inst.op == Op::LtS ? below : ~below};
    }
  }

  /// What chooses between the two sides of `value`, if it is a rung of a ladder.
  IndexTest test_of(Value value) const {
    const ir::Inst& inst = function_[value];
    if (inst.type != ir::kB32) return {};
    if (inst.op == Op::Phi) return tests_[function_[Value{inst.imm}].args[0]];
    return inst.op == Op::Select ? tests_[inst.args[0]] : IndexTest{};
  }

  /// What `value` is where its index names `element`.
  Value chosen(Value value, u32 element) const {
    const Value index = test_of(value).index;
    for (u32 rung = 0; rung < kMostRungs && test_of(value).index == index; ++rung) {
      const ir::Inst& inst = function_[value];
      const u32 side = (test_of(value).holds >> element & 1) != 0 ? 0 : 1;
      value = inst.args[side + (inst.op == Op::Select ? 1 : 0)];
    }
    return value;
  }

  void note_ladder(Value top) {
    const Value index = test_of(top).index;
    const u32 length = length_for(limits_[index]);
    std::vector<Value> choices(length);
    for (u32 k = 0; k < length; ++k) {
      choices[k] = chosen(top, k);
      if (scope_ends_[choices[k]] < top.id) return;
    }
    const Value usual = choices[choices[0] == choices[1] ? 0 : 2];
    const auto unusual = static_cast<u32>(length - std::ranges::count(choices, usual));
    if (unusual == 1) {
      const auto found = std::ranges::find_if(choices, [&](Value each) { return each != usual; });
      const auto element = static_cast<u32>(found - choices.begin());
      IndexLadder& write = write_for(top, *found, element, length);
      write.place = write.written[element] = top;
      write.elements[element] = usual;
    } else if (unusual >= length / 2) {
      ladders_.push_back({top, index, std::move(choices), {}, {}});
    }
  }

  IndexLadder& write_for(Value top, Value data, u32 element, u32 length) {
    // The components of a vector are arrays of their own, whose ladders interleave.
    constexpr size_t kRecent = 16;
    const Value index = test_of(top).index;
    for (size_t i = ladders_.size() - std::min(ladders_.size(), kRecent); i < ladders_.size();
         ++i) {
      IndexLadder& write = ladders_[i];
      if (write.index == index && write.data == data && !write.written[element] &&
          scope_ends_[write.place] == scope_ends_[top]) {
        return write;
      }
    }
    const std::vector<Value> none(length);
    return ladders_.emplace_back(IndexLadder{top, index, none, data, none});
  }

  const ir::Function& function_;
  ir::ValueMap<IndexTest> tests_;
  /// For an index, a bit for each limit that it is compared with.
  ir::ValueMap<u64> limits_;
  ir::ValueMap<u32> scope_ends_;
  /// Whether something uses the value that is not the next rung of its ladder.
  ir::ValueMap<u8> is_top_;
  std::vector<IndexLadder> ladders_;
};

}  // namespace

bool may_have_index_ladders(const ir::Function& function) {
  if (!function.uses_any({Op::LtS, Op::LeS})) return false;
  u64 limits = 0;
  for (const ir::Inst& inst : function.code) {
    if (inst.op == Op::LtS || inst.op == Op::LeS)
      limits |= u64{1} << split_by(function, inst).limit;
  }
  return length_for(limits) >= kShortestArray;
}

std::vector<IndexLadder> find_index_ladders(const ir::Function& function) {
  return LadderFinder(function).run();
}

}  // namespace relane::analysis
