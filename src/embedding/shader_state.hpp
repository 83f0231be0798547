// The one list of a Shader's fields, from which the cache file, the job file's writer and reader
// and the C API all work. A Shader is three spans (code, registers and user data) and its settings,
// which are the fields that it holds by value.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "embedding/job_format.hpp"
#include "isa/launch/launch.hpp"
#include "relane/shader.hpp"

namespace relane::embedding {

/// How a job file holds a setting.
struct Setting {
  std::string_view job_key;
  /// The largest that a number may be.
  u32 most = ~u32{0};
  /// If there is one, shaders of every other stage ignore the setting.
  std::optional<Stage> stage;
  /// Registers may override the default, so writing the default out would mean something else.
  bool default_is_unset = false;
};

/// Calls `visit(setting, field...)` for each setting, with that field of each of `shaders`. They
/// may be of any type that has Shader's field names, so one that lacks a field does not compile.
///
/// This is the order of the cache file, so add to the end.
template <typename Visit, typename... Shaders>
constexpr void for_each_setting(Visit visit, Shaders&... shaders) {
  visit(Setting{job_key::kArch}, shaders.arch...);
  visit(Setting{job_key::kStage}, shaders.stage...);
  visit(Setting{.job_key = job_key::kWave, .default_is_unset = true}, shaders.wave_size...);
  visit(Setting{"entry", isa::kMaxCodeBytes}, shaders.entry...);
  visit(Setting{"user_sgpr_count", isa::kMaxUserSgprs}, shaders.user_sgpr_count...);
  visit(
      Setting{
          .job_key = job_key::kWorkgroupSize, .stage = Stage::Compute, .default_is_unset = true},
      shaders.workgroup_size...);
  visit(Setting{"lds_bytes", isa::kMaxLdsBytes}, shaders.lds_bytes...);
  visit(Setting{"scratch_bytes", isa::kMaxScratchBytes}, shaders.scratch_bytes...);
  visit(Setting{.job_key = job_key::kTargetSwizzles, .stage = Stage::Pixel},
        shaders.target_swizzles...);
  visit(Setting{"floats"}, shaders.float_policy...);
}

inline constexpr std::size_t kSettingCount = [] {
  std::size_t count = 0;
  for_each_setting([&](const Setting&) { ++count; });
  return count;
}();

/// Can initialise a field of any type.
struct AnyField {
  template <typename T>
  operator T() const;
};

/// An aggregate has as many fields as the most initialisers that it accepts.
template <typename Aggregate, typename... Fields>
consteval std::size_t count_fields() {
  if constexpr (requires { Aggregate{Fields{}..., AnyField{}}; }) {
    return count_fields<Aggregate, Fields..., AnyField>();
  }
  return sizeof...(Fields);
}

inline constexpr std::size_t kShaderSpanCount = 3;
static_assert(count_fields<Shader>() == kSettingCount + kShaderSpanCount,
              "add Shader's new field to for_each_setting or, if it is a span, to OwnedShader");

/// A Shader that outlives the call which it was passed to.
struct OwnedShader {
  /// Its spans are empty.
  Shader settings;
  std::vector<std::byte> code;
  std::vector<RegisterValue> registers;
  std::vector<u32> user_data;

  static OwnedShader copy_of(const Shader& shader);
  /// Valid for as long as this object is, unchanged.
  Shader view() const;
};

/// A Shader with empty spans, and the settings of any type that has Shader's field names.
template <typename From>
Shader settings_of(const From& from) {
  Shader shader;
  for_each_setting([](const Setting&, auto& to, const auto& value) { to = value; }, shader, from);
  return shader;
}

}  // namespace relane::embedding
