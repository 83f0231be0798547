#pragma once

#include <array>
#include <optional>

#include "isa/fields/descriptors.hpp"
#include "isa/launch/graphics.hpp"
#include "isa/traits.hpp"
#include "relane/error.hpp"
#include "relane/shader.hpp"
#include "support/bits.hpp"

namespace relane::isa {

enum class Rounding : u8 { NearestEven, Up, Down, TowardZero };

/// The MODE hardware register.
struct Mode {
  /// Round to nearest; f32 denormals flushed and others kept; DX10_CLAMP on; IEEE off.
  u32 bits = 0x1c0;

  static constexpr Mode of(u32 float_mode, bool clamps, bool is_ieee, bool saturates_f16) {
    return {float_mode | u32{clamps} << 8 | u32{is_ieee} << 9 | u32{saturates_f16} << 23};
  }
  constexpr void enable_exceptions(u32 kinds) { bits |= kinds << 12; }

  constexpr Rounding rounding32() const { return static_cast<Rounding>(bit_field(bits, 0, 2)); }
  constexpr Rounding rounding16_64() const { return static_cast<Rounding>(bit_field(bits, 2, 2)); }
  constexpr bool keeps_input_denormals32() const { return test_bit(bits, 4); }
  constexpr bool keeps_output_denormals32() const { return test_bit(bits, 5); }
  constexpr bool keeps_input_denormals16_64() const { return test_bit(bits, 6); }
  constexpr bool keeps_output_denormals16_64() const { return test_bit(bits, 7); }
  /// Clamping turns NaN into zero.
  constexpr bool dx10_clamp() const { return test_bit(bits, 8); }
  constexpr bool ieee() const { return test_bit(bits, 9); }
  /// An f16 result that overflows becomes the largest finite value.
  constexpr bool f16_saturates() const { return test_bit(bits, 23); }

  constexpr bool operator==(const Mode&) const = default;
};

inline constexpr Bits kOrderedPlace{0, 6, 11};

inline constexpr u32 kMaxCodeBytes = 256U << 20;
inline constexpr u32 kMaxUserSgprs = 32;
inline constexpr u32 kMaxWorkgroupThreads = 1024;
inline constexpr u32 kLdsGranule = 512;
inline constexpr u32 kMaxLdsBytes = 64U << 10;
inline constexpr u32 kMaxScratchBytes = 256U << 10;

/// Where the hardware runs a shader, which decides its registers and what its waves start with.
/// The API's `Stage` is the part that it plays, and ir::HostStage is where the host runs it.
enum class HardwareStage : u8 {
  Cs,
  Ls,
  /// With LS before it, where stages are merged.
  Hs,
  Es,
  /// Likewise with ES.
  Gs,
  Vs,
  /// The GS stage, with its primitive generator on.
  Ngg,
  Ps,
};

/// What may make the last workgroup along an axis smaller. Its threads are packed into waves as
/// those of a workgroup of that size would be.
enum class LastGroups : u8 {
  Full,
  /// NUM_THREAD_PARTIAL.
  Partial,
  /// What is left of the dispatch's threads.
  Remainder,
};

/// The state in which a wave starts.
struct Launch {
  Arch arch = Arch::Gfx700;
  HardwareStage stage = HardwareStage::Cs;
  /// The registers may make this 32 where the shader says 64.
  u32 wave_size = 64;
  /// RSRC1's VGPRS field, which is one less than the number of blocks; zero if it was left out.
  u32 vgpr_blocks = 0;
  Mode mode;
  /// User data word n starts in SGPR `first_user_sgpr + n`. It is 0 except in merged stages.
  u32 first_user_sgpr = 0;
  u32 user_sgpr_count = 0;
  /// From this VGPR on, lane n and lane n + 32 are one register.
  u32 first_shared_vgpr = ~0U;
  /// For each lane.
  u32 scratch_bytes = 0;
  /// Holds the wave's byte offset into scratch memory.
  std::optional<u8> scratch_offset_sgpr;

  bool has_trap_handler = false;

  // Compute only.
  std::array<u32, 3> workgroup_size{1, 1, 1};
  u32 lds_bytes = 0;
  std::array<std::optional<u8>, 3> group_id_sgpr;
  /// See group_size_value().
  std::optional<u8> group_size_sgpr;
  /// That SGPR has the wave's place in its dispatch at kOrderedPlace.
  bool appends_in_order = false;
  /// How many of v0, v1 and v2 hold the thread's x, y and z.
  u32 thread_id_vgprs = 0;
  LastGroups last_groups = LastGroups::Full;
  /// Whether the workgroups count from COMPUTE_START. Only `LastGroups::Partial` has to know.
  bool heeds_start = false;

  /// Every other stage.
  GraphicsLaunch graphics;
  bool is_indirect_draw = false;
  /// The words of user data that an indirect draw replaces.
  std::optional<u32> first_vertex_word;
  std::optional<u32> start_instance_word;

  Dialect dialect() const { return {arch, wave_size}; }
  u32 threads_per_group() const {
    return workgroup_size[0] * workgroup_size[1] * workgroup_size[2];
  }
  u32 waves_per_group() const { return divide_up(threads_per_group(), wave_size); }
  /// TG_SIZE: the wave count in 5:0, the wave's number in 11:6 (and perhaps in 24:20), and
  /// whether it is the first in bit 31.
  u32 group_size_value(u32 wave) const {
    return waves_per_group() | wave << 6 | (traits_of(arch).repeats_wave_number ? wave << 20 : 0) |
           (wave == 0 ? 1U << 31 : 0);
  }
};

/// The last value that the shader gives for a register.
std::optional<u32> find_register(const Shader& shader, Register address);

/// Checks a shader's state and fills in the defaults.
Result<Launch> describe_launch(const Shader& shader);

}  // namespace relane::isa
