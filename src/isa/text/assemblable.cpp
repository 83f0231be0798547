// The limits of LLVM 19's assembler, found by comparing with it: see tests/isa/round_trip_test.cpp.

#include "isa/text/assemblable.hpp"

#include <algorithm>
#include <bit>
#include <initializer_list>

#include "isa/opcode_numbers.hpp"
#include "isa/operand_numbers.hpp"
#include "isa/text/disassembler.hpp"
#include "isa/text/operand_text.hpp"

namespace relane::isa {
namespace {

template <typename Test>
bool any_source(const Instruction& in, Test test) {
  return std::any_of(in.src.begin(), in.src.end(), test);
}

bool has_modifier(const Operand& operand) { return operand.neg || operand.abs || operand.neg_hi; }

/// Whether the assembler would choose an inline constant for the literal, or refuse its value.
bool literal_would_change(const Instruction& in, const Operand& operand) {
  const bool half = is_16_bit(operand.type);
  if (half && in.literal > 0xffff) return true;
  const u32 width = half ? 16 : 32;
  Operand inline_one = operand;
  for (u32 number = kInlineZero; number <= kInlineInverseTwoPi - (has_gfx10_syntax(in) ? 0 : 1);
       ++number) {
    if (number == kInlineMinusSixteen + 1) number = kFirstInlineFloat;
    inline_one.index = static_cast<u8>(number);
    const u64 bits = in.constant(inline_one);
    if (operand.size > 1 ? bits == in.literal || bits == in.constant(operand)
                         : (bits & low_mask(width)) == in.literal) {
      return true;
    }
  }
  return false;
}

bool has_awkward_constant(const Instruction& in) {
  if (in.encoding == Encoding::Sopk) return false;
  const OpcodeInfo& info = in.info();
  for (u32 i = 0; i < in.src.size(); ++i) {
    const Operand& source = in.src[i];
    const bool implied = (i == 1 && info.has(kLiteralSrc1)) || (i == 2 && info.has(kLiteralSrc2));
    if (implied && is_16_bit(source.type) && in.literal > 0xffff) return true;
    if (source.is_literal() && !implied && literal_would_change(in, source)) return true;
  }
  return false;
}

/// A vector instruction reads only so many different scalars.
bool exceeds_constant_bus(const Instruction& in) {
  const auto on_bus = [](const Operand& o) {
    return o.present() && !o.is_vgpr() && o.kind != OperandKind::Null &&
           o.kind != OperandKind::LdsDirect && (!o.is_constant() || o.is_literal());
  };
  u32 count = in.info().has(kReadsM0) ? 1 : 0;
  for (auto source = in.src.begin(); source != in.src.end(); ++source) {
    // v_div_fmas's VCC counts as a pair at either wave size.
    const u32 size = source == in.src.begin() + 3 && source->is_sgpr() ? 2 : source->size;
    const auto same = [&](const Operand& o) {
      return on_bus(o) && o.index == source->index && o.size == size;
    };
    if (on_bus(*source) && std::none_of(in.src.begin(), source, same)) ++count;
  }
  const bool shifts_64 = in.opcode == Opcode::v_lshlrev_b64 || in.opcode == Opcode::v_lshrrev_b64 ||
                         in.opcode == Opcode::v_ashrrev_i64;
  return count > (has_gfx10_syntax(in) && !shifts_64 ? 2 : 1);
}

bool is_named_like(const Instruction& in, std::initializer_list<std::string_view> parts) {
  return std::any_of(parts.begin(), parts.end(), [&](std::string_view part) {
    return mnemonic(in.opcode).find(part) != std::string_view::npos;
  });
}

bool takes_clamp(const Instruction& in) {
  const OpcodeInfo& info = in.info();
  if (in.extension == Extension::Sdwa || in.encoding == Encoding::Vop3p) return true;
  if (info.family == Family::VectorCompare) {
    return has_gfx10_syntax(in) && is_float(info.src[1]);
  }
  if (is_float(info.dst)) return true;
  return has_gfx10_syntax(in) &&
         (is_float(info.src[0]) ||
          is_named_like(in, {"_co_", "_nc_", "_mad_", "sad_", "mul_i32_i24", "mul_u32_u24"}));
}

bool takes_output_scale(const Instruction& in) {
  const OpcodeInfo& info = in.info();
  if (in.opcode == Opcode::v_interp_p2_f16) return false;
  return is_float(info.dst) ||
         (in.encoding == Encoding::Vop3 && is_named_like(in, {"cvt_i32_f", "cvt_u32_f", "pkrtz"}));
}

bool takes_source(const Instruction& in, const Operand& source) {
  const bool first = &source == in.src.data();
  if (source.kind == OperandKind::LdsDirect &&
      (!first || in.extension == Extension::Sdwa || is_named_like(in, {"rev_", "writelane"}))) {
    return false;
  }
  if (source.is_literal() && source.type == Type::F64 && has_modifier(source)) return false;
  if (source.is_literal() && is_named_like(in, {"_mix"})) return false;
  if (source.type == Type::Mask) return !source.is_constant();
  if (source.type == Type::B128 || in.info().family == Family::Interpolate ||
      (first && in.info().has(kScalarDst))) {
    if (source.present() && !source.is_vgpr()) return false;
  }
  if (is_float(source.type) || in.opcode == Opcode::v_cndmask_b32) return !source.sext;
  return !has_modifier(source) || is_packed(source.type);
}

bool takes_form(const Instruction& in) {
  const OpcodeInfo& info = in.info();
  switch (in.extension) {
    case Extension::None:
      return in.encoding != Encoding::Vop3 || info.family != Family::CrossLane ||
             shortest_encoding(in.opcode, in.arch()) == Encoding::Vop3;
    case Extension::Sdwa: return !info.has(kAccumulates);
    default:
      return info.family != Family::VectorCompare && !is_named_like(in, {"mac_legacy", "pk_fmac"});
  }
}

bool takes_vector(const Instruction& in) {
  const bool selects_halves =
      in.encoding == Encoding::Vop3 && is_named_like(in, {"rev_", "mul_lo", "min_", "max_"}) &&
      (in.dst.select == Select::Word1 ||
       any_source(in, [](const Operand& o) { return o.select == Select::Word1; }));
  return takes_form(in) && !selects_halves && !exceeds_constant_bus(in) && in.attribute <= 32 &&
         !any_source(in, [&](const Operand& o) { return !takes_source(in, o); }) &&
         (!in.clamp || takes_clamp(in)) &&
         (in.omod == OutputModifier::None || takes_output_scale(in));
}

bool takes_scalar(const Instruction& in) {
  const OpcodeInfo& info = in.info();
  switch (in.encoding) {
    case Encoding::Sopp:
      return in.immediate == 0 || takes_immediate(in.opcode) || in.opcode == Opcode::s_endpgm;
    case Encoding::Smem:
      if (info.family == Family::Hint && in.channels != 0 && !is_named_like(in, {"probe"})) {
        return false;
      }
      if (in.dst.index >= kM0 || in.data().index >= kM0) return false;
      if (!has_gfx10_syntax(in)) return in.size == 4 || in.literal > 0xff;
      return in.immediate >= 0 || in.resource().size == 2;
    default:
      if (in.opcode == Opcode::s_cbranch_g_fork) return in.size == 4;
      return in.src[0].is_sgpr() || !is_named_like(in, {"setpc", "rfe", "join"});
  }
}

bool takes_image(const Instruction& in) {
  const OpcodeInfo& info = in.info();
  const u32 channels = std::popcount(in.channels);
  if (info.family == Family::RayIntersect) {
    return in.channels == 0xf && in.unorm && in.r128 && in.dim == ImageDim::D1 && !in.glc &&
           !in.slc && !in.dlc && !in.tfe && !in.lwe && !in.d16;
  }
  const u32 address_end = in.address().index + in.address().size;
  if (!has_gfx10_syntax(in) && address_end == kVectorRegisters)
    return false;  // It may have been cut short.
  if (in.r128 && in.resource().index + 8U > (has_gfx10_syntax(in) ? kVccLo : kFlatScratchLo))
    return false;
  if (in.data().present() ? in.tfe : in.lwe && !in.tfe) return false;
  if (in.d16 &&
      (info.has(kPacked) || info.family == Family::Atomic || info.family == Family::ImageQuery)) {
    return false;
  }
  if (info.family == Family::Atomic) {
    return in.channels == low_mask(in.data().size) && in.data().size <= 2 && channels != 3;
  }
  if (info.has(kMsaa)) return in.dim >= ImageDim::D2Msaa && channels == 4;
  return !info.has(kSampleGather) || (channels == 1 && !(in.tfe && in.d16));
}

bool takes_memory(const Instruction& in, Arch arch) {
  const OpcodeInfo& info = in.info();
  if (in.encoding == Encoding::Ds) {
    if (info.family == Family::System) return in.gds;
    return !in.gds || !is_named_like(in, {"permute"});
  }
  if (in.dlc && info.family == Family::Atomic && info.space == Space::Buffer) return false;
  if (info.space == Space::Scratch && !in.address().present() && !in.resource().present()) {
    return traits_of(arch).has_bare_scratch_access;
  }
  return !(in.tfe && info.has(kTyped)) && !(in.lds && info.has(kAddTid));
}

/// Whether the PS4 Pro's additions are at work, none of which LLVM knows.
bool is_beyond_gfx700(const Instruction& in) {
  const auto is_new = [](const Operand& o) {
    return o.select == Select::Word1 || (o.is_constant() && o.index == kInlineInverseTwoPi);
  };
  return is_new(in.dst) || any_source(in, is_new) || !exists_on(in.opcode, Arch::Gfx700) ||
         in.extension != Extension::None || in.a16 || in.d16 ||
         (in.opcode == Opcode::v_sub_co_u32 && in.encoding == Encoding::Vop3);
}

}  // namespace

bool is_assemblable(const Instruction& instruction, Arch arch) {
  if (instruction.stray_bits || has_awkward_constant(instruction)) return false;
  if (traits_of(arch).opcodes == OpcodeSet::Ps4Pro && is_beyond_gfx700(instruction)) return false;
  if (instruction.encoding <= Encoding::Smem) return takes_scalar(instruction);
  if (instruction.encoding <= Encoding::Vintrp) return takes_vector(instruction);
  if (instruction.encoding == Encoding::Mimg) return takes_image(instruction);
  if (instruction.encoding != Encoding::Exp) return takes_memory(instruction, arch);
  const u32 channels = instruction.channels;
  const bool whole_pairs = ((channels ^ channels >> 1) & 0b0101) == 0;
  return (whole_pairs || !instruction.compressed) &&
         disassemble(instruction).find("invalid") == std::string::npos;
}

}  // namespace relane::isa
