// Every way in which the architectures differ, by name. Code asks for a trait, or reads a field of
// fields/; only those tables, the decoder and the disassembler know which generation is which.
// docs/errata.md has the evidence for the traits that AMD's manuals lack.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "relane/shader.hpp"
#include "support/bits.hpp"

namespace relane::isa {

/// Picks the layout of instructions, descriptors and registers.
enum class Generation : u8 { Gfx7, Gfx10 };
inline constexpr u32 kGenerationCount = 2;

/// Picks the columns of opcodes.inc.
enum class OpcodeSet : u8 { Gfx700, Ps4Pro, Gfx1013, Gfx1030 };
inline constexpr u32 kOpcodeSetCount = 4;

/// A flat address whose high dword is one of these reaches LDS or the lane's private memory, at the
/// offset in its low dword. They lie outside the 48 bits of memory.
struct Apertures {
  u32 shared = 0x0001'0000;
  u32 scratch = 0x0002'0000;

  /// The SH_MEM_BASES register, which holds the top 16 bits of each.
  constexpr u32 memory_bases() const { return shared | scratch >> 16; }
};

inline constexpr u32 kMostAddressBits = 48;

/// The defaults are gfx700's.
struct Traits {
  /// As `--arch` takes it.
  std::string_view name = "gfx700";
  /// The nearest that LLVM knows.
  std::string_view llvm_processor = "gfx700";
  Generation generation = Generation::Gfx7;
  OpcodeSet opcodes = OpcodeSet::Gfx700;

  // Encodings.
  /// SDWA, DPP, VOP3P, op_sel, a16, d16 and the constant 1 / 2 pi.
  bool has_16_bit_encodings = false;
  /// Sixteen MIMG opcodes whose meaning is not public.
  bool has_adjust_samples = false;
  /// A scratch access may take its address from its immediate alone.
  bool has_bare_scratch_access = false;

  // Waves.
  bool has_wave32 = false;
  u8 sgprs = 104;
  /// FLAT_SCRATCH follows the SGPRs. If not, it is a hardware register.
  bool flat_scratch_in_sgprs = true;
  /// SH_MEM_BASES is a hardware register.
  bool has_memory_bases = false;
  /// How many of RSRC1's blocks of VGPRs are allocated at a time.
  u8 vgpr_blocks_in_granule = 1;
  /// The TG_SIZE SGPR has the wave's number in bits 24:20 too.
  bool repeats_wave_number = false;
  bool has_cycle_counter = false;
  /// HW_ID1 and HW_ID2 take the place of HW_ID.
  bool splits_hardware_id = false;
  /// ds_ordered_count may work on up to four counters, one for each lane.
  bool counts_in_several_lanes = false;
  /// Stores have a counter of their own, which s_waitcnt does not wait on.
  bool counts_stores_apart = false;

  // Graphics stages.
  /// A vertex shader is NGG unless VGT_SHADER_STAGES_EN is given and says otherwise.
  bool defaults_to_ngg = false;
  /// LS runs in HS's code and waves, and ES in GS's.
  bool merges_stages = false;
  /// All 32 bits of an index are compared with the one that restarts a strip.
  bool restarts_by_all_bits = true;
  /// Off-chip tessellation factors follow a control word.
  bool has_factor_control_word = true;
  /// Two of a vertex's VGPRs hold its instance over VGT_INSTANCE_STEP_RATE_0 and 1.
  bool has_instance_step_rates = true;
  /// The viewport is exported above the layer, and not in the next channel.
  bool viewport_above_layer = false;
  /// Which channel of a 32_AR export holds alpha.
  u8 alpha_export_channel = 3;

  // Arithmetic.
  /// The clamp bit saturates integers of more than 16 bits.
  bool clamps_wide_integers = false;
  /// If not, conversions to and from f16 keep denormals whatever MODE says.
  bool mode_flushes_half_conversions = false;
  /// Likewise for the operands of minima and maxima.
  bool mode_flushes_min_max = false;
  bool pkrtz_heeds_clamp = true;
  /// v_med3 ranks its operands, so -0 is below +0. If not, it drops one that equals the largest.
  bool ranks_median = false;
  /// v_sin and v_cos take a finite angle beyond 256 turns for zero.
  bool limits_angles = true;
  /// ds_swizzle_b32 has the FFT and rotating modes.
  bool has_rotating_swizzles = false;

  // Addresses.
  /// Higher bits are ignored, in pointers and in descriptors, where a PS4 keeps the memory type.
  u8 address_bits = kMostAddressBits;
  /// The driver chooses them, and a PS5's shaders may have its values built in.
  Apertures apertures;
  bool m0_limits_lds = true;
  /// Every LDS or GDS address is rounded down to the access's size, and not only an atomic's.
  bool aligns_data_share = true;
  /// A vector access through a V# drops the address bits below its size, 4 at most. Atomics and
  /// scalar loads always do.
  bool aligns_buffer_accesses = true;
  /// Likewise for flat, global and scratch accesses.
  bool aligns_flat_accesses = false;
  /// A scalar load's immediate is signed, and a negative one into a buffer is reserved.
  bool signed_scalar_offsets = false;

  // Buffers.
  /// An element or a dword is in range only if its last byte is. If not, its first byte decides.
  bool checks_last_byte = false;
  /// A raw buffer's bounds apply to the offset after swizzling.
  bool checks_swizzled_offset = true;
  /// A scalar load's bounds are rounded down to dwords.
  bool scalar_bounds_in_dwords = false;
  /// `idxen` overrides ADD_TID_ENABLE and keeps a swizzled access's dwords together, and an access
  /// with neither is not swizzled.
  bool index_overrides_lane = false;
  /// A swizzled element or atomic of more than four bytes is out of range unless it is indexed.
  bool drops_wide_interleaved = false;
  /// A store of a scaled format converts as its normalised twin does.
  bool stores_scaled_as_normalised = false;
  /// A store of two components takes from DST_SEL only whether the second register is Y or W, and
  /// whether the two are swapped.
  bool simplifies_pair_stores = false;

  // Images.
  /// The instruction gives the shape of its address. If not, the T# and `da` do.
  bool has_image_dim = false;
  /// Whether it is publicly known how wide gradients are under a16.
  bool has_a16_gradients = false;
  /// A load or a store checks a third coordinate even if the image has only one layer.
  bool checks_lone_layer = false;
  /// An integer format's gather starts at the nearest texel, half a texel further on than usual.
  bool shifts_integer_gathers = true;
  /// Coordinates in texels heed the address modes that repeat.
  bool repeats_texel_coordinates = true;

  constexpr u64 address_mask() const { return (u64{1} << address_bits) - 1; }
};

constexpr Traits make_traits(Arch arch) {
  Traits t;
  switch (arch) {
    case Arch::Gfx700: break;
    case Arch::Ps4:
      t.name = "ps4";
      t.address_bits = 40;
      break;
    case Arch::Ps4Pro:
      t = make_traits(Arch::Ps4);
      t.name = "ps4pro";
      t.opcodes = OpcodeSet::Ps4Pro;
      t.has_16_bit_encodings = true;
      break;
    case Arch::Gfx1013:
      t = {.name = "gfx1013",
           .llvm_processor = "gfx1013",
           .generation = Generation::Gfx10,
           .opcodes = OpcodeSet::Gfx1013,
           .has_16_bit_encodings = true,
           .has_wave32 = true,
           .sgprs = 106,
           .flat_scratch_in_sgprs = false,
           .has_memory_bases = true,
           .splits_hardware_id = true,
           .counts_in_several_lanes = true,
           .counts_stores_apart = true,
           .merges_stages = true,
           .restarts_by_all_bits = false,
           .has_factor_control_word = false,
           .has_instance_step_rates = false,
           .viewport_above_layer = true,
           .alpha_export_channel = 1,
           .clamps_wide_integers = true,
           .mode_flushes_half_conversions = true,
           .mode_flushes_min_max = true,
           .pkrtz_heeds_clamp = false,
           .ranks_median = true,
           .limits_angles = false,
           .has_rotating_swizzles = true,
           .m0_limits_lds = false,
           .aligns_data_share = false,
           .aligns_buffer_accesses = false,
           .signed_scalar_offsets = true,
           .checks_last_byte = true,
           .checks_swizzled_offset = false,
           .scalar_bounds_in_dwords = true,
           .index_overrides_lane = true,
           .drops_wide_interleaved = true,
           .stores_scaled_as_normalised = true,
           .simplifies_pair_stores = true,
           .has_image_dim = true,
           .has_a16_gradients = true,
           .checks_lone_layer = true,
           .shifts_integer_gathers = false,
           .repeats_texel_coordinates = false};
      break;
    case Arch::Gfx1030:
      t = make_traits(Arch::Gfx1013);
      t.name = t.llvm_processor = "gfx1030";
      t.opcodes = OpcodeSet::Gfx1030;
      t.has_bare_scratch_access = true;
      t.vgpr_blocks_in_granule = 2;
      t.repeats_wave_number = true;
      t.has_cycle_counter = true;
      break;
    case Arch::Ps5:
      t = make_traits(Arch::Gfx1013);
      t.name = "ps5";
      t.has_adjust_samples = true;
      t.defaults_to_ngg = true;
      t.apertures = {0x8000'0000, 0x7000'0000};
      t.aligns_data_share = t.aligns_buffer_accesses = t.aligns_flat_accesses = true;
      break;
  }
  return t;
}

/// By Arch.
inline constexpr std::array kTraits{make_traits(Arch::Gfx700),  make_traits(Arch::Gfx1013),
                                    make_traits(Arch::Gfx1030), make_traits(Arch::Ps4),
                                    make_traits(Arch::Ps4Pro),  make_traits(Arch::Ps5)};

constexpr bool is_known(Arch arch) { return static_cast<u32>(arch) < kTraits.size(); }

/// An unknown architecture gets the first row, and is refused where a shader is first checked.
constexpr const Traits& traits_of(Arch arch) {
  return kTraits[is_known(arch) ? static_cast<u32>(arch) : 0];
}

constexpr std::string_view arch_name(Arch arch) {
  return is_known(arch) ? traits_of(arch).name : "unknown";
}

constexpr std::optional<Arch> find_arch(std::string_view name) {
  for (u32 index = 0; index < kTraits.size(); ++index) {
    if (kTraits[index].name == name) return Arch{index};
  }
  return std::nullopt;
}

/// Everything that decides what a word of code means.
struct Dialect {
  Arch arch = Arch::Gfx700;
  u32 wave_size = 64;

  bool operator==(const Dialect&) const = default;
};

}  // namespace relane::isa
