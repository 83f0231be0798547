#include "end_to_end/differ/random_program.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <random>

#include "harness/case_file.hpp"
#include "harness/generation.hpp"
#include "support/error.hpp"

namespace relane::test {
namespace {

constexpr u32 kDeepestNesting = 4;
constexpr u32 kMostStatements = 30;
/// These keep a large program within the reach of a branch.
constexpr u32 kMostCopies = 2048;
constexpr u32 kMostLines = 8000;

/// Where a statement stands.
struct Scope {
  u32 statement = 0;
  /// How many statements enclose it, the program included.
  u32 depth = 0;
  bool divergent = false;
  /// The enclosing statements to whose end it may jump.
  std::vector<u32> exits;
  /// The nearest counted statement's count, and which copy this is.
  u32 count = 1;
  u32 copy = 0;
  u64 inlined = 1;
};

/// Where choices come from. A copy of it makes the same ones again.
struct Chooser {
  std::mt19937 random;
  std::optional<Bytes> bytes;

  /// The standard's distributions differ between libraries; its engines do not.
  u32 below(std::size_t count) {
    if (!bytes) return random() % count;
    const std::size_t size = std::min<std::size_t>(count > 256 ? 2 : 1, bytes->size());
    u32 number = 0;
    for (const std::byte byte : bytes->first(size)) number = number << 8 | static_cast<u8>(byte);
    bytes = bytes->subspan(size);
    return number % count;
  }
};

/// The choices of `{a|b}` at the start of `text`, which moves past the closing brace.
std::vector<std::string_view> take_choices(std::string_view& text) {
  std::vector<std::string_view> choices;
  for (std::size_t i = 1, start = 1, open = 1;; ++i) {
    open += text.at(i) == '{' ? 1 : 0;
    if (open == 1 && (text[i] == '|' || text[i] == '}')) {
      choices.push_back(text.substr(start, i - start));
      start = i + 1;
    }
    if (text[i] == '}' && --open == 0) {
      text.remove_prefix(start);
      return choices;
    }
  }
}

class Generator {
 public:
  Generator(const Grammar& grammar, u32 seed, std::optional<Bytes> choices)
      : grammar_(grammar),
        seed_(seed),
        target_(random_target(seed)),
        is_large_(choices),
        chooser_{std::mt19937(seed), choices} {
    threads_ =
        pick(std::array{target_.wave_size, 2 * target_.wave_size, target_.wave_size + 13, 24U});
    has_lds_ = below(3) == 0;
    odd_left_ = pick(std::array{0U, 0U, 0U, 0U, 1U, 1U, 1U, 3U, kMostStatements});
  }

  RandomProgram generate() {
    // Both groups fit the data's records.
    const u32 groups = 1 + below(2);
    const u32 key = chooser_.random() | 1;
    program_.lines.push_back(
        {fmt::format(";; targets {}\n;; threads {}\n;; groups {}\n;; lds {}\n;; data (i + 1) * (i "
                     "+ 77) * {:#x} * 0x9e3779b9 >> 17\n"
                     ";; observe v4 v5 v6 v7 v8 v9 v10 v11 v14 v15 s12 s13 s14 s15",
                     target_name(target_), threads_, groups, has_lds_ ? 2048 : 0, key)});
    if (seed_ / kRandomTargets % 4 == 3) program_.lines.push_back({";; size compact"});
    program_.lines.emplace_back();
    expand("<program>", {});
    return std::move(program_);
  }

 private:
  u32 below(std::size_t count) { return chooser_.below(count); }

  template <typename Items>
  typename Items::value_type pick(const Items& items) {
    return items[below(items.size())];
  }

  bool has_room() const {
    return is_large_ ? program_.lines.size() < kMostLines : statements_ < kMostStatements;
  }

  bool allows(std::string_view flag, const Scope& scope) const {
    if (flag == "gfx7" || flag == "gfx10") return is_gfx10(target_.arch) == (flag == "gfx10");
    if (flag == "w32" || flag == "w64") return (target_.wave_size == 32) == (flag == "w32");
    if (flag == "lds" || flag == "no_lds") return has_lds_ == (flag == "lds");
    if (flag == "odd") return odd_left_ > 0;
    if (flag == "uniform") return !scope.divergent;
    if (flag == "top") return scope.depth == 1;
    if (flag == "large") return is_large_;
    if (flag == "nests") return scope.depth < kDeepestNesting && has_room();
    return flag != "leaves" || !scope.exits.empty();
  }

  const Alternative& choose(std::string_view rule, const Scope& scope) {
    std::vector<const Alternative*> tickets;
    for (const Alternative& option : grammar_.at(std::string(rule))) {
      if (std::ranges::all_of(option.flags,
                              [&](const auto& flag) { return allows(flag, scope); })) {
        tickets.insert(tickets.end(), option.weight, &option);
      }
    }
    const Alternative& chosen = *pick(tickets);
    if (chosen.has("odd")) --odd_left_;
    return chosen;
  }

  std::string label(u32 statement, std::string_view name) const {
    return fmt::format("p{}_{}{}", seed_, statement, name);
  }

  void expand_statement(Scope scope) {
    scope.statement = ++statements_;
    ++scope.depth;
    const Alternative& chosen = choose("statement", scope);
    if (chosen.has("function")) {
      scope.exits.clear();
      scope.inlined *= 2;
    }
    if (chosen.has("counted")) {
      scope.count = std::clamp(copies_left_, 1U, 1U << below(12));
      copies_left_ -= std::min(copies_left_, scope.count);
    }
    if (chosen.has("doubles")) {
      scope.count = 1 + below(12);
      scope.inlined <<= scope.count;
    }
    if (chosen.has("exit")) scope.exits.push_back(scope.statement);
    expand(chosen.text, scope);
    if (chosen.has("exit")) expand("\n" + label(scope.statement, "end:"), scope);
    expand("\n", scope);
  }

  /// The copies are all alike, or else those after the first are random.
  void expand_copies(std::string_view name, bool backwards, Scope scope) {
    const bool alike = below(2) == 0;
    const Chooser start = chooser_;
    std::optional<Bytes> rest;
    for (u32 i = 0; i < scope.count && (i == 0 || name != "body" || has_room()); ++i) {
      scope.copy = backwards ? scope.count - 1 - i : i;
      if (alike) chooser_ = start;
      expand_rule(name, scope);
      expand("\n", scope);
      if (i == 0) rest = chooser_.bytes;
      chooser_.bytes.reset();
    }
    chooser_.bytes = rest;
  }

  void expand_rule(std::string_view name, Scope scope) {
    if (name[0] == '*' || name[0] == '~') {
      expand_copies(name.substr(1), name[0] == '~', scope);
    } else if (std::isdigit(name[0]) != 0) {
      const auto limits = split(name, '-');
      const u32 lowest = std::stoul(std::string(limits[0]));
      append(std::to_string(lowest + below(std::stoul(std::string(limits[1])) - lowest + 1)),
             scope);
    } else if (name == "body" || name == "divergent") {
      scope.divergent |= name == "divergent";
      for (u32 count = 1 + below(scope.depth == 0 ? 4 : 3); count > 0; --count)
        expand_statement(scope);
    } else {
      expand(choose(name, scope).text, scope);
    }
  }

  /// What `%` followed by `text` stands for. `text` moves past the name.
  std::string take_local(std::string_view& text, const Scope& scope) {
    const char kind = text.at(0);
    std::size_t length = 1;
    while (length < text.size() && std::isalnum(text[length]) != 0) ++length;
    const std::string_view suffix = text.substr(1, length - 1);
    text.remove_prefix(length);

    const u32 number = suffix.empty() ? 0 : suffix[0] - '0';
    const u32 sgpr = 10 + 10 * scope.depth;
    const u32 vgpr = 13 + 3 * scope.depth;
    const auto pair = [](u32 first) { return fmt::format("s[{}:{}]", first, first + 1); };
    switch (kind) {
      case 'M':
        return target_.wave_size == 64 ? pair(sgpr + 2 * number)
                                       : fmt::format("s{}", sgpr + 2 * number);
      case 'S': return fmt::format("s{}", sgpr + 6 + number);
      case 'P':
        return suffix.empty() ? pair(sgpr + 8)
                              : fmt::format("s{}", sgpr + (suffix == "lo" ? 8 : 9));
      case 'V': return fmt::format("v{}", vgpr + number);
      case 'C': return fmt::format("v{}", vgpr + 2);
      case 'L': return label(scope.statement, fmt::format("_{}", suffix));
      case 'K': return std::to_string(scope.count);
      case 'N': return std::to_string(scope.copy + (suffix == "next" ? 1 : 0));
      case 'E': return label(pick(scope.exits), "end");
      default: return std::to_string(threads_ - 1);
    }
  }

  void append(std::string_view text, const Scope& scope) {
    ProgramLine& line = program_.lines.back();
    line.text += text;
    line.statement = scope.statement;
    line.inlined = scope.inlined;
  }

  void expand(std::string_view text, const Scope& scope) {
    while (!text.empty()) {
      const std::string_view rest = text.substr(1);
      if (text[0] == '{') {
        expand(pick(take_choices(text)), scope);
      } else if (text[0] == '<') {
        expand_rule(rest.substr(0, rest.find('>')), scope);
        text = rest.substr(rest.find('>') + 1);
      } else if (text[0] == '%') {
        text = rest;
        append(take_local(text, scope), scope);
      } else {
        if (text[0] != '\n') append(text.substr(0, 1), scope);
        if (text[0] == '\n' && !program_.lines.back().text.empty()) program_.lines.emplace_back();
        text = rest;
      }
    }
  }

  const Grammar& grammar_;
  u32 seed_;
  isa::Dialect target_;
  bool is_large_;
  Chooser chooser_;
  u32 copies_left_ = kMostCopies;
  u32 threads_ = 0;
  bool has_lds_ = false;
  u32 odd_left_ = 0;
  u32 statements_ = 0;
  RandomProgram program_;
};

}  // namespace

std::string RandomProgram::text() const {
  std::string text;
  for (const ProgramLine& line : lines) {
    const bool indented = !line.text.starts_with(';') && !line.text.ends_with(':');
    text.append(indented ? "  " : "").append(line.text).append("\n");
  }
  return text;
}

isa::Dialect random_target(u32 seed) {
  constexpr std::array<isa::Dialect, kRandomTargets> kTargets{
      {{Arch::Gfx700, 64}, {Arch::Gfx1030, 32}, {Arch::Gfx1030, 64}, {Arch::Gfx1013, 32}}};
  return kTargets[seed % kRandomTargets];
}

RandomProgram generate_program(const Grammar& grammar, u32 seed) {
  return Generator(grammar, seed, std::nullopt).generate();
}

RandomProgram generate_large_program(const Grammar& grammar, u32 seed, Bytes choices) {
  return Generator(grammar, seed, choices).generate();
}

}  // namespace relane::test
