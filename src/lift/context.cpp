#include "lift/context.hpp"

#include <algorithm>

#include "ir/proviso.hpp"
#include "isa/traits.hpp"
#include "lift/families.hpp"
#include "lift/register_arrays.hpp"

namespace relane::lift {
namespace {

ir::HostStage host_stage_for(const isa::Launch& launch, const Placement& placement) {
  switch (launch.stage) {
    case isa::HardwareStage::Cs: return ir::HostStage::Compute;
    case isa::HardwareStage::Ps: return ir::HostStage::Fragment;
    case isa::HardwareStage::Hs: return ir::HostStage::TessControl;
    default: return placement.as_workgroup ? ir::HostStage::Mesh : ir::HostStage::Vertex;
  }
}

ir::Header header_for(const isa::Launch& launch, const Placement& placement) {
  const ir::HostStage stage = host_stage_for(launch, placement);
  return {.grouping = ir::grouping_of(stage),
          .stage = stage,
          .wave_size = launch.wave_size,
          .workgroup_size = launch.workgroup_size,
          .shared_bytes = launch.lds_bytes,
          .scratch_bytes = launch.scratch_bytes,
          .mode = launch.mode.bits};
}

u32 aperture_dword(isa::Apertures apertures, const isa::Operand& operand, u32 dword) {
  using isa::OperandKind;
  const OperandKind kind = operand.kind;
  if (dword == 1) {
    const bool shared = kind == OperandKind::SharedBase || kind == OperandKind::SharedLimit;
    return shared ? apertures.shared : apertures.scratch;
  }
  return kind == OperandKind::SharedLimit || kind == OperandKind::PrivateLimit ? ~0U : 0;
}

constexpr std::ptrdiff_t kFurthestLook = 24;

/// Whether the carry of `writer` may be read from `next` on.
[[gnu::noinline]] bool may_read_carry(const Context& context, const isa::Instruction& writer,
                                      const isa::Instruction* next) {
  isa::ScalarSet unread;
  unread.add(writer.sdst.index, writer.sdst.size);
  for (; next != context.block_end; ++next) {
    if (next - &writer > kFurthestLook) return true;
    if (next->reads_only_vgprs && !next->sdst.present()) continue;
    const isa::ScalarUse use = isa::scalar_use(*next, context.launch.wave_size);
    if (unread.meets(use.reads)) return true;
    unread -= use.writes;
    if (!unread.any()) return false;
  }
  return unread.meets(context.live_after_block);
}

}  // namespace

using ir::Op;
using ir::Value;
using isa::OperandKind;

Context::Context(const Shader& guest, const isa::Launch& start, const Placement& where,
                 u32 expected_size, u32 flag_count)
    : shader(guest),
      launch(start),
      placement(where),
      b(header_for(start, where), expected_size),
      masks(b),
      registers(b, masks, flag_count),
      exec_last_(isa::kExecLo + registers.mask_size() - 1) {
  registers.set(kModeRegister, {.value = b.constant(launch.mode.bits)});
  registers.set(kValidPixels, {.value = ir::Builder::kTrue});
}

Value Context::read_other(const isa::Instruction& instruction, const isa::Operand& operand,
                          u32 dword) {
  const auto as_number = [&](Value bit) {
    const Value one = b.constant(dword == 0 ? 1 : 0);
    return b.select(bit, one, b.constant(0));
  };
  switch (operand.kind) {
    case OperandKind::Vgpr: return dpp_value_;
    case OperandKind::Constant: {
      const u64 bits = instruction.constant(operand);
      return b.constant(dword == 0 ? low_half(bits) : high_half(bits));
    }
    case OperandKind::Scc: return as_number(scc());
    case OperandKind::VccZero:
      return as_number(b.bit_not(b.op(Op::Any, registers.mask(isa::kVccLo))));
    case OperandKind::ExecZero:
      return as_number(b.bit_not(b.op(Op::Any, registers.mask(isa::kExecLo))));
    case OperandKind::SharedBase:
    case OperandKind::SharedLimit:
    case OperandKind::PrivateBase:
    case OperandKind::PrivateLimit:
      return b.constant(aperture_dword(isa::traits_of(shader.arch).apertures, operand, dword));
    case OperandKind::PopsExitingWaveId:
      return ir::with_proviso(b, Approximation::ZeroRegisters, b.constant(0));
    case OperandKind::LdsDirect: return dword == 0 ? read_lds_directly(*this) : b.constant(0);
    case OperandKind::Sgpr:
    case OperandKind::None:
    case OperandKind::Null: break;
  }
  return b.constant(0);
}

Value Context::vector_in_all_lanes(u32 index) {
  if (arrays != nullptr) return arrays->read_in_all_lanes(kFirstVgpr + index);
  return registers.read(registers[kFirstVgpr + index], ir::Builder::kTrue);
}

Value Context::read_mask(const isa::Instruction& instruction, const isa::Operand& operand) {
  if (operand.is_sgpr() && operand.size >= registers.mask_size()) {
    return registers.mask(operand.index);
  }
  const RegisterState low{.value = read(instruction, operand, 0)};
  return registers.mask(
      low, operand.size < 2 ? low : RegisterState{.value = read(instruction, operand, 1)});
}

[[gnu::noinline]] Value Context::read_condition(const isa::Instruction& instruction,
                                                const isa::Operand& operand) {
  const Value mask = read_mask(instruction, operand);
  const ir::Inst inst = b[mask];
  if (inst.op != Op::And) return mask;
  const Value lanes = exec();
  if (inst.args[0] == lanes) return inst.args[1];
  if (inst.args[1] == lanes) return inst.args[0];
  return masks.implies(lanes, inst.args[0]) ? inst.args[1] : mask;
}

// Some guests have no add without a carry, and a mask costs several times what the sum does.
[[gnu::noinline]] bool Context::needs_carry(const isa::Instruction& instruction) const {
  if (!instruction.sdst.is_sgpr()) return false;
  if (block_end == nullptr || instruction.sdst.index >= isa::kExecLo) return true;
  const isa::Instruction* const last =
      &instruction + std::min(block_end - &instruction, kFurthestLook);
  const isa::Instruction* next = &instruction + 1;
  while (next != last && next->reads_only_vgprs && !next->sdst.present()) ++next;
  const bool is_overwritten = next != block_end && next->reads_only_vgprs && next->sdst.is_sgpr() &&
                              next->sdst.index == instruction.sdst.index;
  return !is_overwritten && may_read_carry(*this, instruction, next);
}

Value Context::derive_exec() {
  const Value mask = registers.mask(isa::kExecLo);
  for (u32 reg = isa::kExecLo; reg <= exec_last_; ++reg) {
    registers.set(
        reg,
        {.value = registers[reg].value, .mask = mask, .half = static_cast<u8>(reg - isa::kExecLo)});
  }
  return mask;
}

Value Context::condition_in(const RegisterState& scc) {
  if (scc.mask) return b.op(Op::Any, scc.mask);
  const ir::Type type = b.type_of(scc.value);
  if (type == ir::kBool) return scc.value;
  return b.ne(scc.value, type == ir::kB64 ? b.constant64(0) : b.constant(0));
}

Value Context::scc() { return condition_in(registers[isa::kScc]); }

[[gnu::noinline]] void Context::refuse(std::string message, ErrorKind kind) {
  if (!refusal_) refusal_ = Error{.kind = kind, .message = std::move(message)};
}

/// A write reaches the lane's twin in the other half. Where both write, the upper half runs last.
void Context::set_shared_vector(u32 index, Value value, Value lanes) {
  const Value lane = b.op(Op::LaneId);
  const Value twin = b.bit_xor(lane, 32);
  // One half writes, as in ACO's shuffle across a wave64. Each half then reads just its own layer.
  const Value is_low = b.below(lane, 32);
  for (const Value half : {is_low, b.bit_not(is_low)}) {
    if (arrays != nullptr || masks.truth().of(lanes) != masks.truth().of(half)) continue;
    registers.write(kFirstVgpr + index, b.op(Op::Shuffle, value, twin), ir::Builder::kTrue);
    return registers.write(kFirstVgpr + index, value, lanes);
  }
  const Value own = b.select(lanes, value, vector_in_all_lanes(index));
  const Value twin_writes =
      b.ne(b.op(Op::Shuffle, b.select(lanes, b.constant(1), b.constant(0)), twin), 0);
  const Value overwritten = b.bit_and(twin_writes, b.bit_or(is_low, b.bit_not(lanes)));
  registers.write(kFirstVgpr + index, b.select(overwritten, b.op(Op::Shuffle, own, twin), own),
                  ir::Builder::kTrue);
}

void Context::begin_dpp(const isa::Operand& operand, Value value, Value lanes) {
  dpp_operand_ = &operand;
  dpp_value_ = value;
  lanes_ = lanes;
}

void Context::end_dpp() {
  dpp_operand_ = nullptr;
  lanes_ = {};
}

}  // namespace relane::lift
