#pragma once

#include <array>
#include <filesystem>
#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runner/job_folder.hpp"
#include "support/bits.hpp"

namespace relane::runner {

/// "; did you mean "x"?" for a near miss, else the list of choices.
std::string suggest(std::string_view given, std::span<const std::string_view> choices);

/// As JSON, but with comments, and without the duplicate keys that would hide one another.
nlohmann::json parse_json(std::string_view text);

/// A value in a job file, read strictly. Each accessor throws a Failure that says where the value
/// is, as in "memory[1].size: expected a whole number".
class JsonValue {
 public:
  /// File names in `value` are relative to `folder`. Both must outlive this.
  JsonValue(const nlohmann::json& value, JobFolder& folder, std::string place = {})
      : value_(&value), folder_(&folder), place_(std::move(place)) {}

  /// Refuses any other key, and suggests the one that was meant.
  void allow_keys(std::span<const std::string_view> keys) const;
  void allow_keys(std::initializer_list<std::string_view> keys) const {
    allow_keys(std::span(keys.begin(), keys.size()));
  }
  std::optional<JsonValue> find(std::string_view key) const;
  /// A key that must be there.
  JsonValue operator[](std::string_view key) const;
  std::vector<std::pair<std::string, JsonValue>> members() const;
  std::vector<JsonValue> elements() const;

  bool is_text() const;
  bool is_array() const;
  bool boolean() const;
  double real() const;
  /// A whole number, or one written as a "0x..." string.
  u64 number(u64 least = 0, u64 most = ~u64{0}) const;
  u32 word(u32 least = 0, u32 most = ~u32{0}) const { return low_half(number(least, most)); }
  std::vector<u32> words() const;
  /// One to three numbers; those left out are `rest`.
  std::array<u32, 3> extent(u32 least = 1, u32 rest = 1) const;
  std::string text() const;
  /// The index of this string among `names`.
  size_t choice(std::span<const std::string_view> names) const;
  std::filesystem::path path() const;
  u64 file_size() const;
  ByteVector file_contents(u64 most = kMaxCodeFileBytes) const;

  [[noreturn]] void reject(std::string_view why) const;

 private:
  JsonValue member(std::string_view key, const nlohmann::json& value) const;

  const nlohmann::json* value_;
  JobFolder* folder_;
  std::string place_;
};

}  // namespace relane::runner
