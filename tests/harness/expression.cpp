#include "harness/expression.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <charconv>
#include <vector>

#include "support/error.hpp"

namespace relane::test {
namespace {

struct BinaryOperator {
  std::string_view text;
  int precedence;
  u64 (*apply)(u64, u64);
};

bool is_less(u64 a, u64 b) { return static_cast<i64>(a) < static_cast<i64>(b); }

/// Longer spellings come first.
constexpr std::array<BinaryOperator, 18> kBinaryOperators{{
    {"||", 1, [](u64 a, u64 b) -> u64 { return a != 0 || b != 0; }},
    {"&&", 2, [](u64 a, u64 b) -> u64 { return a != 0 && b != 0; }},
    {"==", 6, [](u64 a, u64 b) -> u64 { return a == b; }},
    {"!=", 6, [](u64 a, u64 b) -> u64 { return a != b; }},
    {"<=", 7, [](u64 a, u64 b) -> u64 { return !is_less(b, a); }},
    {">=", 7, [](u64 a, u64 b) -> u64 { return !is_less(a, b); }},
    {"<<", 8, [](u64 a, u64 b) { return b < 64 ? a << b : 0; }},
    {">>", 8, [](u64 a, u64 b) { return b < 64 ? a >> b : 0; }},
    {"|", 3, [](u64 a, u64 b) { return a | b; }},
    {"^", 4, [](u64 a, u64 b) { return a ^ b; }},
    {"&", 5, [](u64 a, u64 b) { return a & b; }},
    {"<", 7, [](u64 a, u64 b) -> u64 { return is_less(a, b); }},
    {">", 7, [](u64 a, u64 b) -> u64 { return is_less(b, a); }},
    {"+", 9, [](u64 a, u64 b) { return a + b; }},
    {"-", 9, [](u64 a, u64 b) { return a - b; }},
    {"*", 10, [](u64 a, u64 b) { return a * b; }},
    {"/", 10, [](u64 a, u64 b) { return b != 0 ? a / b : 0; }},
    {"%", 10, [](u64 a, u64 b) { return b != 0 ? a % b : 0; }},
}};

class Evaluator {
 public:
  Evaluator(std::string_view text, std::span<const Variable> variables)
      : rest_(text), variables_(variables) {}

  std::optional<u64> evaluate_all() {
    const u64 value = conditional();
    return valid_ && !accept_more() ? std::optional(value) : std::nullopt;
  }

 private:
  /// Skips spaces, and says whether anything follows them.
  bool accept_more() {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    return !rest_.empty();
  }

  bool accept(std::string_view token) {
    if (!accept_more() || !rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  u64 conditional() {
    const u64 condition = binary(1);
    if (!accept("?")) return condition;
    const u64 if_true = conditional();
    valid_ &= accept(":");
    const u64 if_false = conditional();
    return condition != 0 ? if_true : if_false;
  }

  u64 binary(int lowest_precedence) {
    u64 value = unary();
    while (accept_more()) {
      const auto* next = std::find_if(kBinaryOperators.begin(), kBinaryOperators.end(),
                                      [&](const auto& op) { return rest_.starts_with(op.text); });
      if (next == kBinaryOperators.end() || next->precedence < lowest_precedence) break;
      accept(next->text);
      value = next->apply(value, binary(next->precedence + 1));
    }
    return value;
  }

  std::vector<u64> list(std::string_view closer) {
    std::vector<u64> values{conditional()};
    while (accept(",")) values.push_back(conditional());
    valid_ &= accept(closer);
    return values;
  }

  u64 unary() {
    if (accept("-")) return -unary();
    if (accept("~")) return ~unary();
    if (accept("!")) return unary() == 0;
    if (accept("(")) return list(")").back();
    if (accept("popcount(")) return std::popcount(list(")").back());
    if (accept("min(")) return std::ranges::min(list(")"), is_less);
    if (accept("max(")) return std::ranges::max(list(")"), is_less);
    if (!accept("[")) return word();
    const std::vector<u64> values = list("]");
    valid_ &= accept("[");
    return values[list("]").back() % values.size()];
  }

  u64 word() {
    const auto* end = std::find_if(rest_.begin(), rest_.end(), [](unsigned char c) {
      return std::isalnum(c) == 0 && c != '_' && c != '.';
    });
    const std::string_view text(rest_.begin(), end);
    rest_.remove_prefix(text.size());
    for (const Variable& variable : variables_) {
      if (variable.name == text) return variable.value;
    }
    if (text.find('.') != std::string_view::npos) return std::bit_cast<u32>(number<float>(text));
    return text.starts_with("0x") ? number<u64>(text.substr(2), 16) : number<u64>(text);
  }

  template <typename Number>
  Number number(std::string_view text, auto... base) {
    Number value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
    valid_ &= error == std::errc{} && end == text.end();
    return value;
  }

  std::string_view rest_;
  std::span<const Variable> variables_;
  bool valid_ = true;
};

}  // namespace

Result<u64> evaluate(std::string_view expression, std::span<const Variable> variables) {
  if (const auto value = Evaluator(expression, variables).evaluate_all()) return *value;
  return fail(ErrorKind::InvalidInput, "can't evaluate `{}`", expression);
}

}  // namespace relane::test
