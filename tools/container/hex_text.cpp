#include "container/hex_text.hpp"

#include <iconv.h>

#include <algorithm>
#include <charconv>
#include <system_error>

#include "container/printable.hpp"
#include "support/bytes.hpp"
#include "support/error.hpp"

namespace relane::container {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kSeparators = " \t\r\n\f\x1a,;|[]()\"'\\";

/// `utf16` starts with a byte-order mark. A unit that is not valid becomes U+FFFD, so that the text
/// after it is neither lost nor joined to the text before.
std::string utf16_to_utf8(std::string utf16) {
  constexpr std::string_view kReplacement = "\xef\xbf\xbd";
  std::string text(kReplacement.size() * (utf16.size() / 2 + 1), '\0');
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw std::system_error(errno, std::generic_category(), "cannot convert UTF-16");
  }
  char* in = utf16.data();
  char* out = text.data();
  std::size_t unread = utf16.size();
  std::size_t room = text.size();
  while (iconv(converter, &in, &unread, &out, &room) == static_cast<std::size_t>(-1)) {
    const std::size_t skipped = std::min<std::size_t>(unread, 2);
    in += skipped;
    unread -= skipped;
    out += kReplacement.copy(out, kReplacement.size());
    room -= kReplacement.size();
  }
  iconv_close(converter);
  text.resize(text.size() - room);
  return text;
}

bool is_hex_digit(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F');
}

bool is_all_hex(std::string_view digits) {
  return !digits.empty() && std::all_of(digits.begin(), digits.end(), is_hex_digit);
}

struct Number {
  std::string_view spelling;
  /// Without any prefix or suffix.
  std::string_view digits;
  u32 line = 1;

  bool prefixed() const { return digits.data() != spelling.data(); }
};

/// Reads `0x1fu`, `x1f` (of `\x1f`), `$1f` or `1f`.
Number split_number(std::string_view word, u32 line) {
  std::string_view digits = word;
  for (const std::string_view prefix : {"0x", "0X", "x", "$"}) {
    if (digits.data() == word.data() && digits.starts_with(prefix)) {
      digits.remove_prefix(prefix.size());
    }
  }
  return {word, digits.substr(0, digits.find_last_not_of("uUlL") + 1), line};
}

/// Splits text at separators, leaving out the address that may open a line.
std::vector<Number> split_numbers(std::string_view text, u32 line = 1) {
  std::vector<Number> numbers;
  for (std::size_t at = 0; at < text.size();) {
    if (kSeparators.find(text[at]) != kNowhere) {
      line += text[at++] == '\n' ? 1 : 0;
      continue;
    }
    const std::string_view word = text.substr(at, text.find_first_of(kSeparators, at) - at);
    at += word.size();
    const bool opens_line = numbers.empty() || numbers.back().line != line;
    if (!opens_line || !word.ends_with(':')) numbers.push_back(split_number(word, line));
  }
  return numbers;
}

bool is_only_code(std::string_view text) {
  const std::vector<Number> numbers = split_numbers(text);
  return !numbers.empty() && std::all_of(numbers.begin(), numbers.end(), [](const Number& n) {
    return is_all_hex(n.digits) && (n.prefixed() || n.digits.size() == 2 || n.digits.size() == 8);
  });
}

/// Gives every line a plain end, and turns no-break spaces into spaces.
std::string normalise_spacing(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view next = text.substr(at, 2);
    if (next == "\xc2\xa0") {
      plain += ' ';
      ++at;
    } else if (next != "\r\n") {
      plain += text[at] == '\r' ? '\n' : text[at];
    }
  }
  return plain;
}

u32 line_at(std::string_view text, std::size_t at) {
  return 1 + static_cast<u32>(std::count(text.begin(), text.begin() + at, '\n'));
}

/// Overwrites comments and Markdown's fences with spaces. A semicolon starts a comment, unless it
/// stands between numbers.
Result<void> blank_comments(std::string& text) {
  const std::string_view view = text;
  for (std::size_t at = 0; (at = view.find_first_of("/#;`", at)) != kNowhere;) {
    std::size_t end = std::min(view.find('\n', at), view.size());
    if (view.substr(at, 2) == "/*") {
      end = view.find("*/", at + 2);
      if (end == kNowhere) {
        return fail(ErrorKind::InvalidInput, "line {}: a comment never ends", line_at(view, at));
      }
      end += 2;
    } else if ((view[at] == '/' || view[at] == '`') && view.substr(at, 2) != "//" &&
               view.substr(at, 3) != "```") {
      ++at;
      continue;
    } else if (view[at] == ';' && is_only_code(view.substr(at, end - at))) {
      if (at == 0 || view[at - 1] == ' ' || view[at - 1] == '\t' || view[at - 1] == '\n') {
        return fail(ErrorKind::InvalidInput,
                    "line {}: the numbers after ';' may be code or a comment; use ',' or '//'",
                    line_at(view, at));
      }
      std::replace(text.data() + at, text.data() + end, ';', ' ');
      continue;
    }
    std::replace_if(text.data() + at, text.data() + end, [](char c) { return c != '\n'; }, ' ');
    at = end;
  }
  return {};
}

/// The size of an element of the C array that `declaration` opens, or 0 if it doesn't say.
u32 declared_size(std::string_view declaration) {
  constexpr std::pair<std::string_view, u32> kTypes[] = {
      {"char", 1},     {"uint8_t", 1},  {"u8", 1},       {"byte", 1}, {"BYTE", 1},
      {"uint16_t", 2}, {"u16", 2},      {"uint32_t", 4}, {"u32", 4},  {"DWORD", 4},
      {"int", 4},      {"uint64_t", 8}, {"u64", 8}};
  for (std::size_t at = 0; at < declaration.size();) {
    const auto end = std::min(declaration.find_first_of(" \t\n:<>,[];&", at), declaration.size());
    for (const auto& [name, size] : kTypes) {
      if (declaration.substr(at, end - at) == name) return size;
    }
    at = end + 1;
  }
  return 0;
}

struct NumberList {
  std::vector<Number> numbers;
  /// In a C array, a number without a prefix is decimal.
  bool is_c = false;
  /// The bytes that each number stands for, or 0 while that is unknown.
  u32 size = 0;
};

Result<NumberList> find_numbers(std::string_view text) {
  const std::size_t open = text.find('{');
  if (open == kNowhere) return NumberList{split_numbers(text)};
  const std::size_t close = text.find('}', open);
  if (close == kNowhere) return fail(ErrorKind::InvalidInput, "the array has no closing brace");
  if (const std::size_t second = text.find('{', open + 1); second != kNowhere) {
    return fail(ErrorKind::InvalidInput, "line {}: a second array; keep only the code's",
                line_at(text, second));
  }
  const std::string_view declaration = text.substr(0, open);
  if (is_only_code(declaration) || is_only_code(text.substr(close + 1))) {
    return fail(ErrorKind::InvalidInput, "there are numbers outside the array's braces");
  }
  return NumberList{split_numbers(text.substr(open + 1, close - open - 1), line_at(text, open)),
                    declaration.find_first_not_of(" \t\n") != kNowhere, declared_size(declaration)};
}

tl::unexpected<Error> refuse_number(const Number& number, std::string_view why) {
  return fail(ErrorKind::InvalidInput, "line {}: '{:.40}' {}", number.line,
              printable(number.spelling), why);
}

/// Bytes if no number is longer than one, else words.
Result<u32> infer_size(const NumberList& list) {
  const auto longest = std::max_element(
      list.numbers.begin(), list.numbers.end(),
      [](const Number& a, const Number& b) { return a.digits.size() < b.digits.size(); });
  const std::size_t digits = longest->digits.size();
  if (digits <= 2) return 1;
  if (digits <= 4) return refuse_number(*longest, "is neither a byte nor a 32-bit word");
  if (digits > 8 && !longest->prefixed() && !list.is_c) return 1;
  u32 bytes_in_a_row = 0;
  for (const Number& number : list.numbers) {
    bytes_in_a_row = number.digits.size() == 2 ? bytes_in_a_row + 1 : 0;
    if (bytes_in_a_row == 4) return refuse_number(number, "is a byte among words; use one kind");
  }
  return digits == 16 ? 8 : 4;
}

Result<void> append_number(const Number& number, const NumberList& list,
                           std::vector<std::byte>& code) {
  std::string_view digits = number.digits;
  const bool bare = !number.prefixed() && !list.is_c;
  const std::size_t step = bare ? std::size_t{2} * list.size : digits.size();
  const bool is_run_of_bytes = bare && list.size == 1 && digits.size() % 2 == 0;
  if (digits.size() != step && !is_run_of_bytes && digits != "0") {
    return refuse_number(number, fmt::format("has {} digits, but a {} has {}", digits.size(),
                                             list.size == 1 ? "byte" : "word", step));
  }
  for (; !digits.empty(); digits.remove_prefix(std::min(step, digits.size()))) {
    const char* const end = digits.data() + std::min(step, digits.size());
    u64 value = 0;
    const auto parsed =
        std::from_chars(digits.data(), end, value, bare || number.prefixed() ? 16 : 10);
    if (parsed.ec != std::errc{} || parsed.ptr != end ||
        (list.size < 8 && value >> 8 * list.size)) {
      return refuse_number(number, fmt::format("is not a number of {} bits", 8 * list.size));
    }
    for (u32 i = 0; i < list.size; ++i) code.push_back(static_cast<std::byte>(value >> 8 * i));
  }
  return {};
}

/// Nearly every shader has an s_endpgm, which shows when each word's bytes are the wrong way round.
bool looks_byte_swapped(Bytes code) {
  bool swapped = false;
  for (std::size_t at = 0; at < code.size(); at += 4) {
    if (load_le<u32>(code, at) == 0xbf810000) return false;
    swapped |= load_le<u32>(code, at) == 0x000081bf;
  }
  return swapped;
}

}  // namespace

std::optional<std::string> read_text(Bytes file) {
  const std::string_view raw = as_text(file);
  const bool utf16 = raw.starts_with("\xff\xfe") || raw.starts_with("\xfe\xff");
  const std::string converted = utf16 ? utf16_to_utf8(std::string(raw)) : "";
  const std::string_view text =
      utf16 ? converted : raw.substr(raw.starts_with("\xef\xbb\xbf") ? 3 : 0);
  std::size_t illegible = 0;
  // Text with a stray NUL or colour code must not pass for machine code, which is never so legible.
  std::size_t most_illegible = text.size() / 2;
  for (const char c : text) {
    if (c >= ' ' && c < 0x7f) continue;
    if (static_cast<u8>(c) < ' ') {
      if ((c >= '\t' && c <= '\r') || c == '\x1a') continue;
      most_illegible = text.size() * 15 / 100;
    }
    if (++illegible > most_illegible) return std::nullopt;
  }
  return std::string(text);
}

Result<std::vector<std::byte>> parse_hex_text(std::string_view text) {
  std::string plain = normalise_spacing(text);
  if (const auto blanked = blank_comments(plain); !blanked) return pass_on(blanked);
  auto list = find_numbers(plain);
  if (!list) return pass_on(list);
  if (list->numbers.empty()) return fail(ErrorKind::InvalidInput, "the file holds no code");
  for (const Number& number : list->numbers) {
    if (is_all_hex(number.digits)) continue;
    const bool assembly = number.spelling.starts_with("s_") || number.spelling.starts_with("v_");
    return refuse_number(number, assembly ? "looks like assembly; assemble it with llvm-mc first"
                                          : "is not a hexadecimal number");
  }
  if (list->size == 0) {
    const auto size = infer_size(*list);
    if (!size) return pass_on(size);
    list->size = *size;
  }

  std::vector<std::byte> code;
  for (const Number& number : list->numbers) {
    if (const auto added = append_number(number, *list, code); !added) return pass_on(added);
  }
  if (code.size() % 4 != 0) {
    return fail(ErrorKind::InvalidInput, "the {} bytes end in the middle of a word", code.size());
  }
  if (looks_byte_swapped(code)) {
    return fail(ErrorKind::InvalidInput,
                "each word's bytes seem reversed: write s_endpgm as 'bf810000' or '00 00 81 bf'");
  }
  return code;
}

}  // namespace relane::container
