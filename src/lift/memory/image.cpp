// Lifts MIMG instructions. What an address or a texel means depends on the T#, so this only moves
// dwords between registers and one guest operation, which is lowered once the key is known.
#include "ir/image.hpp"

#include "ir/known_bits/possible_bits.hpp"
#include "isa/image_access.hpp"
#include "lift/families.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;
using isa::ImageVerb;

/// An older value that differs only in the `unused` bits, so that `resolve` may be able to find it.
Value without_bits(const ir::Function& function, Value word, u32 unused) {
  const auto [x, y, z, w] = function[word].args;
  if (function[word].op == Op::Or) {
    if ((ir::possible_bits(function, y) & ~unused) == 0) word = x;
    if ((ir::possible_bits(function, x) & ~unused) == 0) word = y;
  }
  return ir::source_of_bits(function, word, ~unused);
}

Value scalar_vector(Context& context, const isa::Operand& operand, u32 dwords) {
  std::array<Value, 8> words;
  for (u32 i = 0; i < dwords; ++i) {
    words[i] = i < operand.size ? context.scalar(operand.index + i) : context.b.constant(0);
  }
  if (dwords == 4) {
    words[3] =
        without_bits(context.b.function(), words[3], isa::ssharp::DERIV_ADJUST_VALUES.mask());
  }
  // Most descriptors are one scalar load, whole.
  const Value load = context.b[words[0]].args[0];
  bool whole = context.b.type_of(load).count == dwords;
  for (u32 i = 0; whole && i < dwords; ++i) {
    const ir::Inst& word = context.b[words[i]];
    whole = word.op == Op::Component && word.args[0] == load && word.imm == i;
  }
  return whole ? load : context.b.compose(std::span(words).first(dwords));
}

bool reads_other_lanes(const Context& context, isa::ImageAccess access) {
  return (access.uses_quad() || access.coarse) &&
         context.b.function().header.grouping != ir::Grouping::Lane;
}

Value image_address_dwords(Context& context, const isa::Instruction& instruction,
                           isa::ImageAccess access) {
  // A quad's inactive lanes lend it their coordinates or gradients, which start at the same dword
  // for every type of image.
  u32 first_shared = ir::kMaxComponents;
  if (reads_other_lanes(context, access)) {
    const isa::ImageAddress parts = isa::image_address(access, isa::ImageType::D2);
    first_shared = (access.coarse ? parts.gradients[0][0] : parts.position[0]).dword;
  }
  std::array<Value, ir::kMaxComponents> dwords;
  const u32 count = instruction.address().size;
  for (u32 i = 0; i < count; ++i) {
    const u32 vgpr = instruction.image_address(i);
    dwords[i] = i < first_shared ? context.vector(vgpr) : context.vector_in_all_lanes(vgpr);
  }
  return context.b.compose(std::span(dwords).first(count));
}

/// Whether the shader may have to find a sample's levels itself, from the S#'s bias and limits.
bool may_compute_lod(Context& context, const isa::Instruction& instruction,
                     isa::ImageAccess access) {
  if (access.verb == ImageVerb::Gather) return access.lod != isa::LodSource::Zero;
  if (access.verb == ImageVerb::QueryLod) return true;
  if (access.clamp || !access.offset) return access.clamp;
  const auto offsets = context.b.function().constant(context.vector(instruction.image_address(0)));
  return !offsets || !ir::SampleMode::takes_offsets(*offsets);
}

/// Four values, of 16 bits each under d16. What dmask leaves out is zero.
Value image_data(Context& context, const isa::Instruction& instruction, isa::ImageAccess access) {
  std::array<Value, 4> values;
  for (u32 i = 0, next = 0; i < 4; ++i) {
    values[i] = context.b.constant(0);
    if (!test_bit(access.dmask, i)) continue;
    const Value dword = context.vector(instruction.data().index + (access.d16 ? next / 2 : next));
    values[i] = access.d16 ? context.b.field(dword, next % 2 * 16, 16) : dword;
    ++next;
  }
  return context.b.compose(values);
}

void write_image_result(Context& context, const isa::Instruction& instruction,
                        isa::ImageAccess access, Value result) {
  ir::Builder& b = context.b;
  const isa::Operand& dst = instruction.dst;
  // A bound image is resident throughout, so the status that comes last is zero.
  const u32 status = dst.present() && (instruction.tfe || instruction.lwe) ? 1 : 0;
  if (status != 0) context.write(dst, b.constant(0), dst.size - 1);
  std::array<Value, 4> values;
  u32 count = 0;
  for (u32 i = 0; i < 4; ++i) {
    if (test_bit(access.data_mask(), i)) values[count++] = b.component(result, i);
  }
  if (count == 0) values[count++] = b.constant(0);

  for (u32 dword = 0; dword + status < dst.size; ++dword) {
    if (!access.d16) {
      context.write(dst, values[dword], dword);
      continue;
    }
    const u32 low = 2 * dword;
    const Value high = low + 1 < count ? b.shl(values[low + 1], 16)
                                       : b.bit_and(context.vector(dst.index + dword), 0xffff0000);
    context.write(dst, b.bit_or(values[low], high), dword);
  }
}

Op guest_image_op(const Context& context, isa::ImageAccess access) {
  if (access.writes()) return Op::GuestImageWrite;
  if (!reads_other_lanes(context, access)) return Op::GuestImageRead;
  return access.uses_quad() && context.b.function().header.stage == ir::HostStage::Fragment
             ? Op::GuestImageQuadRead
             : Op::GuestImageWaveRead;
}

}  // namespace

void lift_image(Context& context, const isa::Instruction& instruction) {
  const auto access = isa::image_access(instruction);
  if (!access) return context.refuse(access.error().message);

  ir::Builder& b = context.b;
  const Value image = scalar_vector(context, instruction.resource(), 8);
  Value sampler;
  Value extra;
  if (access->writes()) extra = image_data(context, instruction, *access);
  if (access->has_sampler()) {
    sampler = scalar_vector(context, instruction.sampler(), 4);
    if (may_compute_lod(context, instruction, *access)) {
      extra = b.compose(std::array{b.component(sampler, 1), b.component(sampler, 2)});
    }
  }
  const Value result =
      b.make({.op = guest_image_op(context, *access),
              .type = ir::vector_of(ir::kB32, 4),
              .imm = access->bits(),
              .args = {context.exec(), b.op(Op::DescriptorWords, image, sampler),
                       image_address_dwords(context, instruction, *access), extra}});
  write_image_result(context, instruction, *access, result);
}

}  // namespace relane::lift
