#include "runner/json_value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "runner/failure.hpp"

namespace relane::runner {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  const auto folded = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (folded(letter) == folded(to[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::optional<u64> parse_hexadecimal(std::string_view text) {
  if (!text.starts_with("0x") && !text.starts_with("0X")) return std::nullopt;
  u64 value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + 2, end, value, 16);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

/// A pass of its own, since the parser's callbacks take quadratic time over a long list of objects.
class StructureCheck final : public nlohmann::json_sax<nlohmann::json> {
 public:
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }

  bool start_object(size_t size) override { return start_array(size); }
  bool end_object() override { return end_array(); }
  bool start_array(size_t /*size*/) override {
    constexpr size_t kMaxDepth = 16;
    if (keys_.size() > kMaxDepth) refuse("nested more than {} deep", kMaxDepth);
    keys_.emplace_back();
    return true;
  }
  bool end_array() override {
    keys_.pop_back();
    return true;
  }
  bool key(string_t& name) override {
    if (!keys_.back().insert(name).second) refuse("the key \"{}\" appears twice", name);
    return true;
  }
  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view message = error.what();
    refuse("not valid JSON: {}", message.substr(message.find("] ") + 2));
  }

 private:
  /// For each object or list that is open.
  std::vector<std::set<std::string>> keys_;
};

}  // namespace

nlohmann::json parse_json(std::string_view text) {
  StructureCheck check;
  nlohmann::json::sax_parse(text, &check, nlohmann::json::input_format_t::json, true, true);
  return nlohmann::json::parse(text, nullptr, true, true);
}

std::string suggest(std::string_view given, std::span<const std::string_view> choices) {
  constexpr size_t kLongestChoice = 64;
  given = given.substr(0, 2 * kLongestChoice);
  const auto distance = [&](std::string_view choice) { return edit_distance(given, choice); };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest != choices.end() && distance(*nearest) <= std::max<size_t>(2, given.size() / 4)) {
    return fmt::format("; did you mean \"{}\"?", *nearest);
  }
  return fmt::format("; the choices are {}", fmt::join(choices, ", "));
}

void JsonValue::allow_keys(std::span<const std::string_view> keys) const {
  if (!value_->is_object()) reject("expected an object, in braces");
  for (const auto& [key, value] : value_->get_ref<const nlohmann::json::object_t&>()) {
    if (std::ranges::find(keys, key) == keys.end()) {
      reject(fmt::format("unknown key \"{}\"{}", key, suggest(key, keys)));
    }
  }
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  if (!value_->is_object()) reject("expected an object, in braces");
  const auto found = value_->find(key);
  if (found == value_->end()) return std::nullopt;
  return member(key, *found);
}

JsonValue JsonValue::operator[](std::string_view key) const {
  std::optional<JsonValue> found = find(key);
  if (!found) reject(fmt::format("\"{}\" is missing", key));
  return *std::move(found);
}

std::vector<std::pair<std::string, JsonValue>> JsonValue::members() const {
  if (!value_->is_object()) reject("expected an object, in braces");
  std::vector<std::pair<std::string, JsonValue>> result;
  for (const auto& item : value_->items()) {
    result.emplace_back(item.key(), member(item.key(), item.value()));
  }
  return result;
}

std::vector<JsonValue> JsonValue::elements() const {
  if (!is_array()) reject("expected a list, in square brackets");
  std::vector<JsonValue> result;
  for (const nlohmann::json& element : *value_) {
    result.emplace_back(element, *folder_, fmt::format("{}[{}]", place_, result.size()));
  }
  return result;
}

bool JsonValue::is_text() const { return value_->is_string(); }
bool JsonValue::is_array() const { return value_->is_array(); }

bool JsonValue::boolean() const {
  if (!value_->is_boolean()) reject("expected true or false");
  return value_->get<bool>();
}

double JsonValue::real() const {
  if (!value_->is_number()) reject("expected a number");
  return value_->get<double>();
}

u64 JsonValue::number(u64 least, u64 most) const {
  std::optional<u64> value;
  if (value_->is_number_unsigned()) value = value_->get<u64>();
  if (is_text()) value = parse_hexadecimal(text());
  if (!value) reject("expected a whole number from 0 up, or a string such as \"0x1f\"");
  if (*value < least || *value > most) {
    reject(fmt::format("{} is outside the range {} to {}", *value, least, most));
  }
  return *value;
}

std::vector<u32> JsonValue::words() const {
  std::vector<u32> result;
  for (const JsonValue& element : elements()) result.push_back(element.word());
  return result;
}

std::array<u32, 3> JsonValue::extent(u32 least, u32 rest) const {
  const std::vector<JsonValue> given = elements();
  if (given.empty() || given.size() > 3) reject("expected one to three numbers");
  std::array<u32, 3> result{rest, rest, rest};
  for (size_t axis = 0; axis < given.size(); ++axis) result[axis] = given[axis].word(least);
  return result;
}

std::string JsonValue::text() const {
  if (!is_text()) reject("expected a string, in quotes");
  return value_->get<std::string>();
}

size_t JsonValue::choice(std::span<const std::string_view> names) const {
  const std::string name = text();
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    reject(fmt::format("unknown value \"{}\"{}", name, suggest(name, names)));
  return static_cast<size_t>(found - names.begin());
}

std::filesystem::path JsonValue::path() const {
  const std::string name = text();
  Result<std::filesystem::path> path = catching([&] { return folder_->locate(name); });
  if (!path) reject(path.error().message);
  return *std::move(path);
}

u64 JsonValue::file_size() const {
  const std::string name = text();
  const Result<u64> size = catching([&] { return folder_->size_of(name); });
  if (!size) reject(size.error().message);
  return *size;
}

ByteVector JsonValue::file_contents(u64 most) const {
  const std::string name = text();
  Result<ByteVector> contents = catching([&] { return folder_->read(name, most); });
  if (!contents) reject(contents.error().message);
  return *std::move(contents);
}

void JsonValue::reject(std::string_view why) const {
  refuse("{}{}{}", place_, place_.empty() ? "" : ": ", why);
}

JsonValue JsonValue::member(std::string_view key, const nlohmann::json& value) const {
  return {value, *folder_, (place_.empty() ? std::string() : place_ + '.').append(key)};
}

}  // namespace relane::runner
