#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "interp/address_space.hpp"
#include "interp/machine.hpp"
#include "relane/error.hpp"
#include "relane/shader.hpp"

namespace relane::interp {

struct Dispatch {
  /// The user SGPRs. Those left out are zero.
  std::span<const u32> user_data;
  /// The guest address of the first byte of `Shader::code`.
  u64 code_address = 0;
  std::array<u32, 3> groups{1, 1, 1};
  /// Under USE_THREAD_DIMENSIONS, how many those workgroups hold.
  std::array<u32, 3> threads{};
  /// The global data share, which outlives the dispatch. If empty, 64 KiB of zeroes stand in.
  std::span<std::byte> gds;
  /// The most instructions that all waves together may run.
  u64 step_limit = u64{1} << 28;
  Observer observer;
  const Freedom* freedom = nullptr;
};

/// Runs a compute shader as the manuals describe it: workgroups in order, x fastest, and within a
/// workgroup each wave in turn, up to its next barrier. Registers, LDS and scratch start at zero.
Result<void> run_dispatch(const Shader& shader, const Dispatch& dispatch, AddressSpace& memory);

}  // namespace relane::interp
