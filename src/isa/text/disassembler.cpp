#include "isa/text/disassembler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "isa/opcode_numbers.hpp"
#include "isa/text/operand_text.hpp"

namespace relane::isa {
namespace {

/// A mnemonic, then operands between commas, then modifiers between spaces.
class Line {
 public:
  explicit Line(const Instruction& instruction)
      : instruction_(instruction), text_(mnemonic(instruction.opcode, instruction.arch())) {}

  void suffix(std::string_view text) { text_ += text; }

  void operand(std::string_view text) {
    text_ += std::exchange(has_operand_, true) ? ", " : " ";
    text_ += text;
  }
  void operand(const Operand& value) { operand(operand_text(instruction_, value)); }
  void operand_if_present(const Operand& value) {
    if (value.present()) operand(value);
  }

  template <typename... Args>
  void modifier(bool present, fmt::format_string<Args...> format, Args&&... args) {
    if (present) text_ += ' ' + fmt::format(format, std::forward<Args>(args)...);
  }

  std::string finish() { return std::move(text_); }

 private:
  const Instruction& instruction_;
  std::string text_;
  bool has_operand_ = false;
};

/// How many sources the text shows: an accumulator is implied.
u32 written_sources(const Instruction& in) {
  const auto& types = in.info().src;
  return static_cast<u32>(std::find(types.begin(), types.end(), Type::None) - types.begin());
}

std::string hardware_register_text(u32 field) {
  constexpr std::array<std::string_view, 8> kNames{"", "MODE",      "STATUS",    "TRAPSTS",
                                                   "", "GPR_ALLOC", "LDS_ALLOC", "IB_STS"};
  const u32 id = bit_field(field, 0, 6);
  const std::string name = id < kNames.size() && !kNames[id].empty()
                               ? fmt::format("HW_REG_{}", kNames[id])
                               : std::to_string(id);
  return fmt::format("hwreg({}, {}, {})", name, bit_field(field, 6, 5),
                     bit_field(field, 11, 5) + 1);
}

void print_wait_counts(const Instruction& in, Line& line) {
  const auto field = static_cast<u32>(in.immediate);
  const u32 all = has_gfx10_syntax(in) ? 0xff7f : 0x0f7f;
  if ((field & ~all) != 0 || field == all) return line.operand(fmt::format("{:#x}", field));
  const auto waits = [&](u32 mask) { return (field & mask) != (all & mask); };
  line.modifier(waits(0xc00f), "vmcnt({})", bit_field(field, 0, 4) | bit_field(field, 14, 2) << 4);
  line.modifier(waits(0x0070), "expcnt({})", bit_field(field, 4, 3));
  line.modifier(waits(0x3f00), "lgkmcnt({})", bit_field(field, 8, 6));
}

void print_immediate(const Instruction& in, Line& line) {
  if (in.info().flow != Flow::Next && in.info().flow != Flow::End) {
    line.operand(std::to_string(sign_extend(static_cast<u32>(in.immediate), 16)));
  } else {
    line.operand(in.immediate < 10 ? std::to_string(in.immediate)
                                   : fmt::format("{:#x}", in.immediate));
  }
}

void print_sopp(const Instruction& in, Line& line) {
  if (in.opcode == Opcode::s_waitcnt) return print_wait_counts(in, line);
  if (in.immediate != 0 || takes_immediate(in.opcode)) print_immediate(in, line);
}

void print_sopk(const Instruction& in, Line& line) {
  const auto field = static_cast<u32>(in.immediate);
  if (in.opcode == Opcode::s_setreg_b32 || in.opcode == Opcode::s_setreg_imm32_b32) {
    line.operand(hardware_register_text(field));
    return line.operand(in.src[0]);
  }
  line.operand_if_present(in.dst.present() ? in.dst : in.src[0]);
  if (in.opcode == Opcode::s_getreg_b32) return line.operand(hardware_register_text(field));
  print_immediate(in, line);
}

void print_alu_operands(const Instruction& in, Line& line) {
  line.operand_if_present(in.dst);
  line.operand_if_present(in.sdst);
  for (u32 i = 0; i < written_sources(in); ++i) line.operand(in.src[i]);
}

void print_cache_policy(const Instruction& in, Line& line) {
  line.modifier(in.glc, "glc");
  line.modifier(in.slc, "slc");
  line.modifier(in.dlc, "dlc");
}

void print_scalar_memory(const Instruction& in, Line& line) {
  if (in.opcode == Opcode::s_atc_probe || in.opcode == Opcode::s_atc_probe_buffer) {
    line.operand(std::to_string(in.channels));
  }
  line.operand_if_present(in.data().present() ? in.data() : in.dst);
  if (!in.resource().present()) return;
  line.operand(in.resource());
  const i32 offset =
      has_gfx10_syntax(in) ? in.immediate : static_cast<i32>(static_cast<u32>(in.immediate) / 4);
  if (in.scalar_offset().present()) {
    line.operand(in.scalar_offset());
    line.modifier(offset != 0, "offset:{:#x}", offset);
  } else {
    line.operand(fmt::format("{:#x}", offset));
  }
  print_cache_policy(in, line);
}

void print_output_modifiers(const Instruction& in, Line& line) {
  constexpr std::array<std::string_view, 4> kScales{"", "mul:2", "mul:4", "div:2"};
  line.modifier(in.clamp, "clamp");
  line.modifier(in.omod != OutputModifier::None, "{}", kScales[static_cast<u32>(in.omod)]);
}

/// Prints `name:[a,b,...]` unless the low `count` bits are the default.
void print_bit_list(Line& line, std::string_view name, u32 bits, u32 count, u32 default_bits = 0) {
  std::string list;
  for (u32 i = 0; i < count; ++i) list += test_bit(bits, i) ? ",1" : ",0";
  line.modifier(((bits ^ default_bits) & low_mask(count)) != 0, "{}:[{}]", name, list.substr(1));
}

template <typename Test>
u32 sources_where(const Instruction& in, Test test) {
  u32 bits = 0;
  for (u32 i = 0; i < written_sources(in); ++i) bits |= (test(in.src[i]) ? 1U : 0U) << i;
  return bits;
}

u32 high_sources(const Instruction& in) {
  return sources_where(in, [](const Operand& o) { return o.select == Select::Word1; });
}

void print_sdwa(const Instruction& in, Line& line) {
  constexpr std::array<std::string_view, 7> kSelects{"DWORD",  "BYTE_0", "BYTE_1", "BYTE_2",
                                                     "BYTE_3", "WORD_0", "WORD_1"};
  constexpr std::array<std::string_view, 3> kUnused{"PAD", "SEXT", "PRESERVE"};
  print_output_modifiers(in, line);
  line.modifier(in.dst.present(), "dst_sel:{} dst_unused:UNUSED_{}",
                kSelects[static_cast<u32>(in.dst.select)], kUnused[static_cast<u32>(in.unused)]);
  for (u32 i = 0; i < std::min(written_sources(in), 2U); ++i) {
    line.modifier(true, "src{}_sel:{}", i, kSelects[static_cast<u32>(in.src[i].select)]);
  }
}

std::string lane_list(u32 control, u32 count, u32 width) {
  std::string list;
  for (u32 i = 0; i < count; ++i) list += fmt::format(",{}", bit_field(control, i * width, width));
  return list.substr(1);
}

std::string dpp_control_text(u32 control) {
  constexpr std::array<std::string_view, 7> kRowOperations{"shl", "shr",   "ror",  "",
                                                           "",    "share", "xmask"};
  if (control < 0x100) return fmt::format("quad_perm:[{}]", lane_list(control, 4, 2));
  if (control == 0x140) return "row_mirror";
  if (control == 0x141) return "row_half_mirror";
  if (control >> 4 == 0x14) return control == 0x142 ? "row_bcast:15" : "row_bcast:31";
  if (control >> 4 == 0x13) {
    constexpr std::array<std::string_view, 4> kWaveOperations{"shl", "rol", "shr", "ror"};
    return fmt::format("wave_{}:1", kWaveOperations[bit_field(control, 2, 2)]);
  }
  return fmt::format("row_{}:{}", kRowOperations[bit_field(control, 4, 3)], control % 16);
}

void print_short_vector(const Instruction& in, Line& line) {
  constexpr std::array<std::string_view, 4> kSuffixes{"_e32", "_sdwa", "_dpp", "_dpp"};
  const bool ambiguous = has_vop3_form(in.opcode) && in.info().family != Family::CrossLane &&
                         in.info().family != Family::Hint;
  if (ambiguous || in.extension != Extension::None) {
    line.suffix(kSuffixes[static_cast<u32>(in.extension)]);
  }
  print_alu_operands(in, line);
  if (in.extension == Extension::Sdwa) return print_sdwa(in, line);
  if (in.extension == Extension::Dpp8) {
    line.modifier(true, "dpp8:[{}]", lane_list(in.dpp_control, 8, 3));
  } else if (in.extension == Extension::Dpp) {
    line.modifier(true, "{} row_mask:{:#x} bank_mask:{:#x}", dpp_control_text(in.dpp_control),
                  in.row_mask, in.bank_mask);
  }
  line.modifier(in.bound_control, "bound_ctrl:1");
  line.modifier(in.fetch_inactive, "fi:1");
}

void print_interpolation(const Instruction& in, Line& line) {
  constexpr std::array<std::string_view, 3> kParameters{"p10", "p20", "p0"};
  line.operand(in.dst);
  if (in.opcode == Opcode::v_interp_mov_f32) line.operand(kParameters[in.immediate]);
  line.operand_if_present(in.src[0]);
  line.operand(fmt::format("attr{}.{}", in.attribute, "xyzw"[in.attribute_channel]));
  if (written_sources(in) > 1) line.operand(in.src[1]);
  line.modifier(in.high, "high");
}

void print_vop3(const Instruction& in, Line& line) {
  if (shortest_encoding(in.opcode, in.arch()) != Encoding::Vop3) line.suffix("_e64");
  if (in.info().family == Family::Interpolate) {
    print_interpolation(in, line);
  } else {
    print_alu_operands(in, line);
    const u32 count = written_sources(in);
    const u32 high_dst = in.dst.select == Select::Word1 ? 1U << count : 0;
    print_bit_list(line, "op_sel", high_sources(in) | high_dst, count + 1);
    print_bit_list(line, "op_sel", (in.fetch_inactive ? 1 : 0) | (in.bound_control ? 2 : 0), 2);
  }
  print_output_modifiers(in, line);
}

void print_vop3p(const Instruction& in, Line& line) {
  const u32 count = written_sources(in);
  const bool mix = in.info().src[0] == Type::F32;
  line.operand(in.dst);
  for (u32 i = 0; i < count; ++i) {
    Operand source = in.src[i];
    source.neg = source.neg && mix;
    source.abs = source.abs && mix;
    line.operand(source);
  }
  print_bit_list(line, "op_sel", high_sources(in), count);
  if (mix) {
    print_bit_list(line, "op_sel_hi",
                   sources_where(in, [](const Operand& o) { return o.type == Type::F16; }), count);
  } else {
    print_bit_list(line, "op_sel_hi",
                   sources_where(in, [](const Operand& o) { return o.select_hi != Select::Word0; }),
                   count, 7);
    print_bit_list(line, "neg_lo", sources_where(in, [](const Operand& o) { return o.neg; }),
                   count);
    print_bit_list(line, "neg_hi", sources_where(in, [](const Operand& o) { return o.neg_hi; }),
                   count);
  }
  print_output_modifiers(in, line);
}

void print_ds(const Instruction& in, Line& line) {
  line.operand_if_present(in.dst);
  for (const Operand& source : in.src) line.operand_if_present(source);
  if (in.info().has(kPair)) {
    line.modifier(in.offset0() != 0, "offset0:{}", in.offset0());
    line.modifier(in.offset1() != 0, "offset1:{}", in.offset1());
  } else {
    line.modifier(in.immediate != 0, "offset:{}", in.immediate);
  }
  line.modifier(in.gds, "gds");
}

void print_buffer(const Instruction& in, Line& line) {
  if (!in.resource().present()) return;
  line.operand_if_present(in.data().present() ? in.data() : in.dst);
  line.operand(in.address());
  line.operand(in.resource());
  line.operand(in.scalar_offset());
  line.modifier(in.encoding == Encoding::Mtbuf, "format:{}", in.format);
  line.modifier(in.idxen, "idxen");
  line.modifier(in.offen, "offen");
  line.modifier(in.addr64, "addr64");
  line.modifier(in.immediate != 0, "offset:{}", in.immediate);
  print_cache_policy(in, line);
  line.modifier(in.lds, "lds");
  line.modifier(in.tfe, "tfe");
}

void print_flat(const Instruction& in, Line& line) {
  line.operand_if_present(in.dst);
  if (!in.info().has(kAddTid)) line.operand(in.address());
  line.operand_if_present(in.data());
  if (in.encoding != Encoding::Flat) line.operand(in.resource());
  line.modifier(in.immediate != 0, "offset:{}", in.immediate);
  print_cache_policy(in, line);
  line.modifier(in.lds, "lds");
}

std::string scattered_address_text(const Instruction& in) {
  std::string list;
  for (u32 i = 0; i < in.address().size; ++i) list += fmt::format(", v{}", in.image_address(i));
  return fmt::format("[{}]", list.substr(2));
}

void print_image(const Instruction& in, Line& line) {
  constexpr std::array<std::string_view, 8> kDims{
      "1D", "2D", "3D", "CUBE", "1D_ARRAY", "2D_ARRAY", "2D_MSAA", "2D_MSAA_ARRAY"};
  const bool ray = in.info().family == Family::RayIntersect;
  line.operand(in.data().present() ? in.data() : in.dst);
  line.operand(in.nsa ? scattered_address_text(in) : operand_text(in, in.address()));
  Operand resource = in.resource();
  if (!ray && resource.index + 8U <= kVccLo) resource.size = 8;  // Even with r128.
  line.operand(resource);
  line.operand_if_present(in.sampler());
  if (ray) return line.modifier(in.a16, "a16");
  line.modifier(in.channels != 0, "dmask:{:#x}", in.channels);
  line.modifier(in.traits().has_image_dim, "dim:SQ_RSRC_IMG_{}", kDims[static_cast<u32>(in.dim)]);
  line.modifier(in.unorm, "unorm");
  print_cache_policy(in, line);
  line.modifier(in.r128, "r128");
  line.modifier(in.a16, "a16");
  line.modifier(in.tfe, "tfe");
  line.modifier(in.lwe, "lwe");
  line.modifier(in.da, "da");
  line.modifier(in.d16, "d16");
}

std::string export_target_text(u32 target, bool gfx10) {
  if (target < 8) return fmt::format("mrt{}", target);
  if (target == 8) return "mrtz";
  if (target == 9) return "null";
  if (target >= 12 && target < (gfx10 ? 17 : 16)) return fmt::format("pos{}", target - 12);
  if (target == 20 && gfx10) return "prim";
  if (target >= 32) return fmt::format("param{}", target - 32);
  return fmt::format("invalid_target_{}", target);
}

void print_export(const Instruction& in, Line& line) {
  line.modifier(true, "{}", export_target_text(in.export_target, has_gfx10_syntax(in)));
  for (u32 i = 0; i < 4; ++i) {
    line.operand(test_bit(in.channels, i) ? in.src[in.compressed ? i / 2 : i] : Operand{});
  }
  line.modifier(in.done, "done");
  line.modifier(in.compressed, "compr");
  line.modifier(in.valid_mask, "vm");
}

}  // namespace

std::string disassemble(const Instruction& instruction) {
  Line line(instruction);
  switch (instruction.encoding) {
    case Encoding::Sop2:
    case Encoding::Sop1:
    case Encoding::Sopc: print_alu_operands(instruction, line); break;
    case Encoding::Sopk: print_sopk(instruction, line); break;
    case Encoding::Sopp: print_sopp(instruction, line); break;
    case Encoding::Smem: print_scalar_memory(instruction, line); break;
    case Encoding::Vop2:
    case Encoding::Vop1:
    case Encoding::Vopc: print_short_vector(instruction, line); break;
    case Encoding::Vop3: print_vop3(instruction, line); break;
    case Encoding::Vop3p: print_vop3p(instruction, line); break;
    case Encoding::Vintrp: print_interpolation(instruction, line); break;
    case Encoding::Ds: print_ds(instruction, line); break;
    case Encoding::Mubuf:
    case Encoding::Mtbuf: print_buffer(instruction, line); break;
    case Encoding::Mimg: print_image(instruction, line); break;
    case Encoding::Flat:
    case Encoding::Global:
    case Encoding::Scratch: print_flat(instruction, line); break;
    case Encoding::Exp: print_export(instruction, line); break;
  }
  return line.finish();
}

tl::unexpected<Error> fail_at(const Instruction& instruction, ErrorKind kind, std::string message) {
  return tl::unexpected(Error{.kind = kind,
                              .message = std::move(message),
                              .offset = instruction.offset,
                              .instruction = disassemble(instruction)});
}

}  // namespace relane::isa
