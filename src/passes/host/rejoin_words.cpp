#include "passes/host/rejoin_words.hpp"

#include <algorithm>
#include <optional>

#include "ir/rewriter.hpp"

namespace relane::passes {

using ir::Op;
using ir::Value;

namespace {

/// Compilers keep the two together, so the search for a twin is short.
constexpr u32 kFarthestTwin = 16;

/// Whether `word` is the low word of `wide`.
bool is_low_word(const ir::Function& function, Value word, Value wide) {
  const ir::Inst& inst = function[wide];
  if (inst.op == Op::Pack) return inst.args[0] == word;
  if (function[word].op == Op::Low) return function[word].args[0] == wide;
  // Folding gives a sum's low word a sum of its own.
  return function[word].op == inst.op && (inst.op == Op::Add || inst.op == Op::Sub) &&
         std::ranges::all_of(std::array{0U, 1U}, [&](u32 i) {
           const ir::Inst& operand = function[inst.args[i]];
           return operand.op == Op::Pack && operand.args[0] == function[word].args[i];
         });
}

bool is_twin(const ir::Function& function, const ir::Inst& low, const ir::Inst& whole) {
  if (whole.op == Op::MulHighU) return low.op == Op::Mul && low.args == whole.args;
  if (low.op != whole.op || low.type != ir::kB32) return false;
  const auto in_order = [&](u32 first) {
    return is_low_word(function, low.args[first], whole.args[0]) &&
           is_low_word(function, low.args[1 - first], whole.args[1]);
  };
  return in_order(0) || (whole.op == Op::Add && in_order(1));
}

/// The instruction, in the same stretch of code, that gives the low word of what `whole` works out.
Value low_twin_of(const ir::Function& function, Value whole) {
  for (const u32 step : {~0U, 1U}) {
    if (step == 1 && function[whole].op != Op::MulHighU) break;
    Value other{whole.id + step};
    for (u32 far = 0; far < kFarthestTwin && other && other.id < function.size();
         ++far, other.id += step) {
      if (has(function[other].op, ir::kControl)) break;
      if (is_twin(function, function[other], function[whole])) return other;
    }
  }
  return {};
}

/// For each of two twins, the other. None if there are too few to be worth a pass.
std::optional<ir::ValueMap<Value>> find_twins(const ir::Function& function) {
  constexpr u32 kEnough = 8;
  std::optional<ir::ValueMap<Value>> twins;
  u32 worth = 0;
  u32 end_of_loop = 0;
  for (Value value{1}; value.id < function.size(); ++value.id) {
    const ir::Inst& inst = function[value];
    if (inst.op == Op::Loop) end_of_loop = std::max(end_of_loop, inst.imm);
    const bool is_sum = inst.type == ir::kB64 && (inst.op == Op::Add || inst.op == Op::Sub);
    const Value low = is_sum || inst.op == Op::MulHighU ? low_twin_of(function, value) : Value{};
    if (!low) continue;
    if (!twins) twins.emplace(function);
    (*twins)[value] = low;
    (*twins)[low] = value;
    worth += value.id < end_of_loop ? kEnough : 1;
  }
  if (worth < kEnough) twins.reset();
  return twins;
}

/// The nearest marker before `value`, or else where the search gave up.
Value last_control(const ir::Function& function, Value value) {
  Value earlier = value;
  while (earlier && value.id - earlier.id < 2 * kFarthestTwin &&
         !has(function[earlier].op, ir::kControl))
    --earlier.id;
  return earlier;
}

/// Unfolded, since folding would split what they take.
Value word_of(ir::Builder& b, Op which, Value wide) {
  return b.make_folded({.op = which, .type = ir::kB32, .args = {wide}});
}

Value word_of_product(ir::Builder& b, const ir::Inst& inst) {
  const Value zero = b.constant(0);
  const Value x = b.pack(inst.args[0], zero);
  const Value y = b.pack(inst.args[1], zero);
  const Value product = b.make_folded({.op = Op::Mul, .type = ir::kB64, .args = {x, y}});
  return word_of(b, inst.op == Op::Mul ? Op::Low : Op::High, product);
}

/// The factors of a 64-bit product, and the high word of the product of their low words.
struct WideProduct {
  std::array<Value, 2> lows;
  std::array<Value, 2> highs;
  Value carried;
};

/// If `sum` is high(a * c) + a * d + b * c, in any order.
std::optional<WideProduct> as_high_word_of_product(const ir::Function& function, Value sum) {
  const auto [x, y, z, w] = function[sum].args;
  const bool first_is_sum = function[x].op == Op::Add;
  const ir::Inst& inner = function[first_is_sum ? x : y];
  if (inner.op != Op::Add) return std::nullopt;
  std::array terms{inner.args[0], inner.args[1], first_is_sum ? y : x};
  const auto carried =
      std::ranges::find(terms, Op::MulHighU, [&](Value term) { return function[term].op; });
  if (carried == terms.end()) return std::nullopt;
  std::swap(*carried, terms[2]);
  const auto [a, c, none, neither] = function[terms[2]].args;
  const auto cofactor = [&](Value product, Value factor) {
    const ir::Inst& inst = function[product];
    if (inst.op != Op::Mul) return Value{};
    return inst.args[0] == factor ? inst.args[1] : inst.args[1] == factor ? inst.args[0] : Value{};
  };
  for (u32 i = 0; i < 2; ++i) {
    const std::array highs{cofactor(terms[i], c), cofactor(terms[1 - i], a)};
    if (highs[0] && highs[1]) return WideProduct{{a, c}, highs, terms[2]};
  }
  return std::nullopt;
}

/// high < other high, or they are equal and low < other low.
Value wide_comparison(ir::Builder& b, const ir::Inst& either) {
  for (u32 side = 0; side < 2; ++side) {
    const ir::Inst highs = b[either.args[side]];
    const ir::Inst both = b[either.args[1 - side]];
    if ((highs.op != Op::LtU && highs.op != Op::LtS) || both.op != Op::And) continue;
    const auto [x, y, z, w] = highs.args;
    for (u32 i = 0; i < 2; ++i) {
      const ir::Inst tie = b[both.args[i]];
      const ir::Inst lows = b[both.args[1 - i]];
      const bool ties = tie.op == Op::Eq && ((tie.args[0] == x && tie.args[1] == y) ||
                                             (tie.args[0] == y && tie.args[1] == x));
      if (!ties || lows.op != Op::LtU || b.type_of(x) != ir::kB32 ||
          b.type_of(lows.args[0]) != ir::kB32) {
        continue;
      }
      const Value first = b.pack(lows.args[0], x);
      return b.op(highs.op, first, b.pack(lows.args[1], y));
    }
  }
  return {};
}

}  // namespace

ir::Function rejoin_words(ir::Function function) {
  if (!function.uses(Op::MulHighU) && !function.uses(Op::High)) return function;
  const auto twins = find_twins(function);
  if (!twins) return function;
  ir::Rewriter rewriter(function);
  ir::Builder& b = rewriter.builder();
  return rewriter.run([&](Value old, const ir::Inst& inst) {
    if (inst.op == Op::Or && inst.type == ir::kBool) {
      if (const Value comparison = wide_comparison(b, inst)) return comparison;
    }
    const bool adds_words = inst.op == Op::Add && inst.type == ir::kB32;
    if (const auto parts = adds_words ? as_high_word_of_product(function, old) : std::nullopt) {
      const auto factor = [&](u32 i) {
        const Value low = rewriter.mapped(parts->lows[i]);
        return b.pack(low, rewriter.mapped(parts->highs[i]));
      };
      const std::array factors{factor(0), factor(1)};
      const Value product =
          b.make_folded({.op = Op::Mul, .type = ir::kB64, .args = {factors[0], factors[1]}});
      const Value low = (*twins)[parts->carried];
      if (low && low.id < old.id && low.id > last_control(function, old).id)
        rewriter.remap(low, word_of(b, Op::Low, product));
      return word_of(b, Op::High, product);
    }
    const Value twin = (*twins)[old];
    if (!twin || !rewriter.is_live(twin)) return rewriter.keep(old, inst);
    if (inst.op == Op::Mul || inst.op == Op::MulHighU) return word_of_product(b, inst);
    const Value result = rewriter.keep(old, inst);
    if (inst.type == ir::kB64) rewriter.remap(twin, word_of(b, Op::Low, result));
    return result;
  });
}

}  // namespace relane::passes
