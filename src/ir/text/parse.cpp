#include <algorithm>
#include <map>

#include "ir/builder.hpp"
#include "ir/text/fields.hpp"
#include "ir/text/text.hpp"
#include "ir/verify.hpp"
#include "support/error.hpp"

namespace relane::ir {
namespace {

/// Takes `text` up to the first `separator`, and the separator with it.
std::string_view take_until(std::string_view& text, char separator) {
  const size_t end = std::min(text.find(separator), text.size());
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return taken;
}

std::string_view take_word(std::string_view& line) {
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  return take_until(line, ' ');
}

class Parser {
 public:
  Result<Function> run(std::string_view text) {
    for (u32 number = 1; !text.empty(); ++number) {
      std::string_view line = take_until(text, '\n');
      line = take_until(line, ';');
      parse_line(line);
      if (!fault_.empty()) return fail(ErrorKind::InvalidInput, "line {}: {}", number, fault_);
    }
    for (const Use& use : uses_) {
      const auto found = names_.find(use.name);
      if (found == names_.end())
        return fail(ErrorKind::InvalidInput, "{} is not defined", use.name);
      function_.code[use.user].args[use.operand] = found->second;
    }
    if (const auto valid = verify(function_); !valid) {
      return fail(ErrorKind::InvalidInput, "{}", valid.error().message);
    }
    return std::move(function_);
  }

 private:
  /// Names are looked up at the end, since a loop phi uses a later one.
  struct Use {
    std::string_view name;
    u32 user;
    u32 operand;
  };

  void complain(std::string_view what, std::string_view word) {
    if (fault_.empty()) fault_ = fmt::format("'{}' is not {}", word, what);
  }

  u32 number(std::string_view word) {
    const std::optional<u32> value = parse_number(word);
    if (!value) complain("a number", word);
    return value.value_or(0);
  }

  /// The bits that `word` sets, if it names `field`.
  std::optional<u32> field_bits(const TextField& field, std::string_view word) {
    std::string_view value = word;
    if (take_until(value, '=') != field.name) return std::nullopt;
    const std::optional<u32> bits = field.parse(value);
    if (!bits) complain("a value that the field can have", word);
    return bits.value_or(0);
  }

  /// Whether `word` names one of `fields`, whose bits are then set in `target`.
  template <typename Word>
  bool take_field(std::span<const TextField> fields, std::string_view word, Word& target) {
    return std::ranges::any_of(fields, [&](const TextField& field) {
      const std::optional<u32> bits = field_bits(field, word);
      target |= static_cast<Word>(bits.value_or(0));
      return bits.has_value();
    });
  }

  Type type(std::string_view word) {
    std::string_view count = word;
    const auto* name =
        std::find(kScalarNames.begin() + 1, kScalarNames.end(), take_until(count, 'x'));
    const u32 components = count.empty() ? 1 : number(count);
    if (name == kScalarNames.end() || components == 0 || components > kMaxComponents)
      complain("a type", word);
    return {static_cast<Scalar>((name - kScalarNames.begin()) % 4), static_cast<u8>(components)};
  }

  Value append(const Inst& inst, u32 offset = kNoOffset) { return function_.append(inst, offset); }

  Value literal(std::string_view word) {
    if (word == "true" || word == "false") return Builder::boolean(word == "true");
    if (word.starts_with("undef:")) return append({.op = Op::Undef, .type = type(word.substr(6))});
    Value& constant = constants_[number(word)];
    if (!constant) constant = append({.op = Op::Const, .type = kB32, .imm = number(word)});
    return constant;
  }

  void parse_header(std::string_view line) {
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
      bool known = false;
      visit_header(function_.header, [&]<typename Member>(const TextField& field, Member& member) {
        if (const std::optional<u32> bits = field_bits(field, word)) {
          member = static_cast<Member>(*bits);
          known = true;
        }
      });
      if (!known) complain("part of a header", word);
    }
  }

  /// Fills in the markers' references to each other.
  void link(Value value) {
    Inst& inst = function_.code[value.id];
    if (inst.op == Op::If || inst.op == Op::Loop) open_.emplace_back(value, value);
    if (inst.op == Op::Phi || inst.op == Op::Exit) inst.imm = last_closed_.id;
    if (inst.op != Op::Else && inst.op != Op::EndIf && inst.op != Op::EndLoop) return;
    if (open_.empty()) return complain("inside a region", info(inst.op).name);
    auto& [head, marker] = open_.back();
    function_.code[marker.id].imm = value.id;
    marker = value;
    if (inst.op == Op::Else) return;
    inst.imm = head.id;
    last_closed_ = head;
    open_.pop_back();
  }

  void parse_line(std::string_view line) {
    std::string_view word = take_word(line);
    if (word.empty()) return;
    if (word == "shader") return parse_header(line);
    Inst inst;
    std::string_view name;
    if (word.starts_with('%')) {
      name = take_until(word, ':');
      inst.type = type(word);
      if (word = take_word(line); word != "=") complain("'='", word);
      word = take_word(line);
    }
    const auto* row = std::find_if(std::begin(kOpInfo), std::end(kOpInfo),
                                   [&](const OpInfo& each) { return each.name == word; });
    if (row == std::end(kOpInfo)) return complain("an operation", word);
    inst.op = static_cast<Op>(row - kOpInfo);

    const size_t first_use = uses_.size();
    u32 offset = kNoOffset;
    u32 count = 0;
    for (word = take_word(line); !word.empty(); word = take_word(line)) {
      if (take_field(fields_of(row->immediate), word, inst.imm) ||
          take_field(flag_fields(), word, inst.flags)) {
        continue;
      }
      if (word[0] == '#' && row->immediate == Immediate::Number) {
        inst.imm = number(word.substr(1));
      } else if (word[0] == '@') {
        offset = number(word.substr(1));
      } else if (count == inst.args.size()) {
        complain("one of four operands", word);
      } else if (word[0] == '%') {
        uses_.push_back({word, 0, count++});
      } else {
        inst.args[count++] = literal(word);
      }
    }
    const Value value = append(inst, offset);
    for (size_t i = first_use; i < uses_.size(); ++i) uses_[i].user = value.id;
    if (!name.empty() && !names_.emplace(name, value).second) complain("a new name", name);
    link(value);
  }

  Function function_ = Builder(Header{}).finish();
  std::map<std::string_view, Value> names_;
  std::map<u32, Value> constants_;
  std::vector<Use> uses_;
  /// Each open region's first marker, and its latest.
  std::vector<std::pair<Value, Value>> open_;
  Value last_closed_;
  std::string fault_;
};

}  // namespace

Result<Function> parse(std::string_view text) { return Parser().run(text); }

}  // namespace relane::ir
