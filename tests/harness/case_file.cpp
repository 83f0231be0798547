#include "harness/case_file.hpp"

#include <algorithm>
#include <utility>

#include "harness/expression.hpp"
#include "harness/generation.hpp"
#include "support/error.hpp"

namespace relane::test {
namespace {

bool read_number(std::string_view text, u32& number) {
  const auto value = evaluate(text, {});
  number = low_half(value.value_or(0));
  return value.has_value();
}

bool read_targets(std::string_view text, Case& test) {
  for (const std::string_view name : split(text, ' ')) {
    const auto parts = split(name, '/');
    const auto arch = parts.empty() ? std::nullopt : isa::find_arch(parts[0]);
    u32 wave_size = 64;
    if (!arch || (parts.size() > 1 && !read_number(parts[1], wave_size))) return false;
    test.targets.push_back({*arch, wave_size});
  }
  return true;
}

bool read_threads(std::string_view text, Case& test) {
  const auto sizes = split(text, ' ');
  test.threads = {1, 1, 1};
  for (u32 axis = 0; axis < sizes.size(); ++axis) {
    if (axis >= 3 || !read_number(sizes[axis], (*test.threads)[axis])) return false;
  }
  return true;
}

bool read_expectation(std::string_view text, Case& test) {
  const std::size_t equals = text.find(" = ");
  if (equals == std::string_view::npos) return false;
  Observation observation{std::string(text.substr(0, equals)),
                          std::string(text.substr(equals + 3))};
  if (observation.name == "data") {
    if (!test.expected_data.empty()) return false;
    test.expected_data = observation.expected;
  } else {
    test.observations.push_back(std::move(observation));
  }
  return true;
}

bool read_directive(std::string_view name, std::string_view text, Case& test) {
  if (name == "targets") return read_targets(text, test);
  if (name == "threads") return read_threads(text, test);
  if (name == "groups") return read_number(text, test.groups) && test.groups != 0;
  if (name == "lds") return read_number(text, test.lds_bytes);
  if (name == "scratch") return read_number(text, test.scratch_bytes);
  if (name == "vgprs") return read_number(text, test.vgprs);
  if (name == "mode") return read_number(text, test.mode.bits);
  if (name == "expect") return read_expectation(text, test);

  if (name == "observe") {
    for (const std::string_view observed : split(text, ' '))
      test.observations.push_back({std::string(observed)});
  } else if (name == "data") {
    test.data = text;
  } else if (name == "refused") {
    test.refusal = text;
  } else if (name == "size" && text == "compact") {
    test.compact = true;
  } else if (name == "policy" && text == "strict") {
    test.policy = FloatPolicy::Strict;
  } else if (name == "lowering" && (text == "per-lane" || text == "whole-wave")) {
    test.lowering = text == "per-lane" ? Lowering::PerLane : Lowering::WholeWave;
  } else if (name == "without" && find_feature(text)) {
    test.without.push_back(*find_feature(text));
  } else {
    return false;
  }
  return true;
}

/// `v_add` and `v_sub` leave VCC alone on every target.
std::string_view case_macros(Arch arch) {
  if (is_gfx10(arch)) {
    return ".macro v_add d, a, b\n v_add_nc_u32 \\d, \\a, \\b\n.endm\n"
           ".macro v_sub d, a, b\n v_sub_nc_u32 \\d, \\a, \\b\n.endm\n";
  }
  return ".macro v_add d, a, b\n v_add_i32_e64 \\d, s[100:101], \\a, \\b\n.endm\n"
         ".macro v_sub d, a, b\n v_sub_i32_e64 \\d, s[100:101], \\a, \\b\n.endm\n";
}

/// Leaves the offset of the thread's results in v3, and the launch's EXEC in s[10:11].
std::string case_prologue(const Case& test, isa::Dialect target) {
  const auto [x, y, z] = test.workgroup_size(target);
  std::string text =
      target.wave_size == 32 ? "s_mov_b32 s10, exec_lo\n" : "s_mov_b64 s[10:11], exec\n";
  const auto multiply_add = [&](std::string_view factor, u32 by, std::string_view addend) {
    text += fmt::format("s_mov_b32 s9, {}\nv_mad_u32_u24 v3, s9, {}, {}\n", by, factor, addend);
  };
  text += "v_mov_b32 v3, s8\n";
  if (z > 1) multiply_add("v3", z, "v2");
  if (y > 1) multiply_add("v3", y, "v1");
  multiply_add("v3", x, "v0");
  return text + fmt::format("v_mul_u32_u24 v3, {}, v3\n", 4 * test.observations.size());
}

std::string case_epilogue(const Case& test, isa::Dialect target) {
  std::string text = target.wave_size == 32 ? "s_mov_b32 s8, exec_lo\ns_mov_b32 exec_lo, s10\n"
                                            : "s_mov_b64 s[8:9], exec\ns_mov_b64 exec, s[10:11]\n";
  std::string scalars;
  for (u32 i = 0; i < test.observations.size(); ++i) {
    const std::string& name = test.observations[i].name;
    const auto store = [&](std::string_view vgpr) {
      return fmt::format("buffer_store_dword {}, v3, s[0:3], 0 offen offset:{}\n", vgpr, 4 * i);
    };
    if (name.starts_with('v') && !name.starts_with("vcc")) {
      text += store(name);
    } else {
      const std::string source = name == "exec_lo" ? "s8" : name == "exec_hi" ? "s9" : name;
      scalars += fmt::format("v_mov_b32 v0, {}\n{}", source, store("v0"));
    }
  }
  return text + scalars + "s_endpgm\n";
}

}  // namespace

Result<Case> parse_case(std::string text) {
  Case test{.text = std::move(text)};
  for (const std::string_view line : split(test.text, '\n')) {
    if (line.find(";;") == std::string_view::npos) continue;
    if (!line.starts_with(";;")) {
      return fail(ErrorKind::InvalidInput, "a directive needs a line of its own: {}", line);
    }
    const auto words = split(line.substr(2), ' ');
    if (words.size() < 2 || !read_directive(words[0], {words[1].begin(), line.end()}, test)) {
      return fail(ErrorKind::InvalidInput, "bad directive: {}", line);
    }
  }
  if (test.targets.empty()) return fail(ErrorKind::InvalidInput, "the case names no targets");
  if (test.observations.empty() && test.expected_data.empty() && test.refusal.empty()) {
    return fail(ErrorKind::InvalidInput, "the case expects, observes and refuses nothing");
  }
  return test;
}

std::string case_source(const Case& test, isa::Dialect target) {
  return fmt::format("{}{}{}\n{}.purgem v_add\n.purgem v_sub\n", case_macros(target.arch),
                     case_prologue(test, target), test.text, case_epilogue(test, target));
}

std::string target_name(isa::Dialect target) {
  return fmt::format("{}/{}", isa::arch_name(target.arch), target.wave_size);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(piece.size() + 1, text.size()));
    const std::size_t first = piece.find_first_not_of(' ');
    if (first != std::string_view::npos)
      pieces.push_back(piece.substr(first, piece.find_last_not_of(' ') + 1 - first));
  }
  return pieces;
}

}  // namespace relane::test
