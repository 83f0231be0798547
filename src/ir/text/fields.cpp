#include "ir/text/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>

namespace relane::ir {

std::optional<u32> parse_number(std::string_view word) {
  const bool hex = word.starts_with("0x");
  const std::string_view digits = word.substr(hex ? 2 : 0);
  u32 value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value, hex ? 16 : 10);
  return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

std::string number_text(u32 number) {
  return number < 256 ? std::to_string(number) : fmt::format("{:#x}", number);
}

std::string TextField::text_of(u32 word) const {
  const u32 value = (word & mask) >> std::countr_zero(mask);
  if (value == 0 && !always) return {};
  if (std::has_single_bit(mask)) return std::string(name);
  const auto named = std::ranges::find(values, value, &Named::value);
  if (named != values.end()) return fmt::format("{}={}", name, named->name);
  return fmt::format("{}={}", name, number_text(is_log2 ? 1U << value : value));
}

std::optional<u32> TextField::parse(std::string_view text) const {
  if (std::has_single_bit(mask)) return text.empty() ? std::optional(mask) : std::nullopt;
  const auto named = std::ranges::find(values, text, &Named::name);
  std::optional<u32> value = named != values.end() ? named->value : parse_number(text);
  if (value && is_log2) {
    if (!std::has_single_bit(*value)) return std::nullopt;
    value = std::countr_zero(*value);
  }
  const int first = std::countr_zero(mask);
  return value && *value <= mask >> first ? std::optional(*value << first) : std::nullopt;
}

std::string text_of(std::span<const TextField> fields, u32 word) {
  std::string text;
  for (const TextField& field : fields) {
    const std::string part = field.text_of(word);
    if (!part.empty() && !text.empty()) text += ' ';
    text += part;
  }
  return text;
}

}  // namespace relane::ir
