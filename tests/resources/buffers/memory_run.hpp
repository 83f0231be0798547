#pragma once

#include <string>
#include <vector>

#include "harness/generation.hpp"
#include "isa/traits.hpp"
#include "runner/run.hpp"

namespace relane::test {

/// A compute shader over one range of memory, which starts with s[0:3] as a raw V# for that range
/// (so s[0:1] points to it), s4 as the group's id and v0 as the thread's.
struct MemoryRun {
  /// It has bits in its high dword.
  static constexpr u64 kAddress = 0x12'0001'0000;

  isa::Dialect target;
  std::string code;
  /// A whole number of the runner's 64 KiB pages, so that both sides agree on what is mapped.
  std::vector<u32> memory = std::vector<u32>(16384);
  u32 threads = 8;
  u32 groups = 1;
  u32 lds_bytes = 0;
  u32 scratch_bytes = 0;

  /// The fourth dword of a raw V#.
  u32 raw_format() const { return is_gfx10(target.arch) ? 0x3101'6fac : 0x0002'7fac; }
  runner::Job job() const;

  /// Memory after a run on the interpreter. A run on Vulkan with each of `hosts` must leave the
  /// same, or the test fails.
  std::vector<u32> run(const std::vector<runner::CompileOptions>& hosts = {{}}) const;
};

/// No narrow storage, and no bounds checks of its own.
runner::CompileOptions bare_host();

/// Dwords that look random, and are the same on every run.
std::vector<u32> scrambled_dwords(std::size_t count);

/// Fails the test for the first few dwords that differ.
void expect_same_dwords(const std::vector<u32>& actual, const std::vector<u32>& expected,
                        std::string_view what);

}  // namespace relane::test
