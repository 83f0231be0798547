#include "interp/machine.hpp"

#include <algorithm>

#include "interp/operands.hpp"
#include "interp/places.hpp"
#include "interp/units.hpp"
#include "isa/decode/decoder.hpp"
#include "isa/text/disassembler.hpp"
#include "support/error.hpp"

namespace relane::interp {
namespace {

using isa::Family;

constexpr std::size_t kLongestInstruction = 20;
constexpr u32 kModeVectorSkip = 28;

/// Code outside the shader's own, such as a fetch shader, comes from guest memory.
Result<isa::Instruction> decode_at(const Machine& machine, const Wave& wave) {
  const u64 address = wave.pc;
  const Shader& shader = machine.shader;
  const isa::Dialect dialect{shader.arch, wave.size};
  const u64 offset = (address - machine.code_address) & AddressSpace::kAddressMask;
  if (offset < shader.code.size()) return isa::decode(shader.code, low_half(offset), dialect);

  const auto mapped = machine.memory.from(address);
  if (mapped.empty()) {
    return fail(ErrorKind::InvalidInput,
                "the program counter reaches {:#x}, where there is no code", address);
  }
  auto decoded =
      isa::decode(mapped.first(std::min(mapped.size(), kLongestInstruction)), 0, dialect);
  if (decoded) decoded->offset = low_half(offset);
  return decoded;
}

Result<const isa::Instruction*> fetch(Machine& machine, const Wave& wave) {
  auto known = machine.decoded.find(wave.pc);
  if (known == machine.decoded.end()) {
    const auto decoded = decode_at(machine, wave);
    if (!decoded) return pass_on(decoded);
    known = machine.decoded.emplace(wave.pc, *decoded).first;
  }
  return &known->second;
}

Result<void> check_operands(const isa::Instruction& instruction) {
  if (instruction.src[0].kind == isa::OperandKind::PopsExitingWaveId) {
    return fail(ErrorKind::Unsupported, "the interpreter has no model of this source operand");
  }
  return {};
}

u32 read_lds_directly(Machine& machine, u32 m0) {
  const u32 bytes = 1U << std::min(bit_field(m0, 16, 2), 2U);
  const u32 bits = low_half(Place(machine.lds, m0 & 0xfffc, bytes).load());
  return test_bit(m0, 18) ? static_cast<u32>(sign_extend(bits, 8 * bytes)) : bits;
}

Result<void> execute(Machine& machine, Wave& wave, const isa::Instruction& instruction) {
  const isa::OpcodeInfo& info = instruction.info();
  if (test_bit(wave.mode, kModeVectorSkip) && instruction.encoding > isa::Encoding::Smem) return {};
  if (instruction.src[0].kind == isa::OperandKind::LdsDirect)
    wave.lds_direct = read_lds_directly(machine, wave.m0());
  if (info.family == Family::RayIntersect)
    return execute_ray_intersection(machine, wave, instruction);
  if (info.space == isa::Space::Image) return execute_image(machine, wave, instruction);

  switch (info.family) {
    case Family::Control: execute_control(wave, instruction); break;
    case Family::System: return execute_system(machine, wave, instruction);
    case Family::ScalarAlu: execute_scalar_alu(wave, instruction); break;
    case Family::ScalarCompare: execute_scalar_compare(wave, instruction); break;
    case Family::SaveExec: execute_save_exec(wave, instruction); break;
    case Family::VectorAlu: execute_vector_alu(machine, wave, instruction); break;
    case Family::VectorCompare: execute_vector_compare(wave, instruction); break;
    case Family::CrossLane: execute_cross_lane(machine, wave, instruction); break;
    case Family::Load:
    case Family::Store:
    case Family::Atomic: return execute_memory(machine, wave, instruction);
    case Family::Interpolate:
    case Family::Export:
      if (machine.graphics != nullptr) return machine.graphics->execute(wave, instruction);
      return fail(ErrorKind::InvalidInput, "only a graphics stage can run this");
    default: break;
  }
  return {};
}

Result<void> execute_with_rings(Machine& machine, Wave& wave, const isa::Instruction& instruction) {
  auto executed = execute(machine, wave, instruction);
  if (!executed || !wave.ring_marks.is_used()) return executed;
  wave.ring_marks.follow(wave, instruction);
  if (!machine.rings->contents.is_overfull() && !machine.rings->factors.is_overfull()) return {};
  return fail(ErrorKind::LimitExceeded, "the draw's rings take more than {} MiB",
              Overlay::kMostBytes >> 20);
}

Result<void> step(Machine& machine, Wave& wave, const isa::Instruction& instruction) {
  if (machine.steps_left == 0) {
    return fail(ErrorKind::LimitExceeded,
                "the shader is still running at the interpreter's step limit");
  }
  --machine.steps_left;
  if (auto checked = check_operands(instruction); !checked) return checked;
  if (machine.graphics != nullptr) {
    if (auto checked = machine.graphics->admit(wave, instruction); !checked) return checked;
  }
  wave.pc += instruction.size;
  const isa::OpcodeInfo& info = instruction.info();
  if (info.has(isa::kIndexedSrc) || info.has(isa::kIndexedDst)) {
    return execute_with_rings(machine, wave, add_register_indices(wave, instruction));
  }
  return execute_with_rings(machine, wave, instruction);
}

}  // namespace

Result<void> run_wave(Machine& machine, Wave& wave) {
  while (wave.status == WaveStatus::Running) {
    const auto fetched = fetch(machine, wave);
    if (!fetched) return pass_on(fetched);
    const isa::Instruction& instruction = **fetched;
    if (const auto done = step(machine, wave, instruction); !done) {
      return isa::fail_at(instruction, done.error().kind, done.error().message);
    }
    if (machine.observer) machine.observer(wave, instruction, instruction.offset);
  }
  return {};
}

Result<void> run_workgroup(Machine& machine, std::span<Wave> waves) {
  for (bool waiting = true; waiting;) {
    waiting = false;
    for (Wave& wave : waves) {
      if (wave.status == WaveStatus::AtBarrier) wave.status = WaveStatus::Running;
      if (auto ran = run_wave(machine, wave); !ran) return ran;
      waiting |= wave.status == WaveStatus::AtBarrier;
    }
  }
  return {};
}

}  // namespace relane::interp
