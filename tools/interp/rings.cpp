#include "interp/rings.hpp"

#include <bit>

#include "interp/operands.hpp"

namespace relane::interp {

void RingMarks::mark_sgpr(u32 index, isa::Ring ring) {
  sgprs_[index] = ring_bit(ring);
  vgprs_.resize(isa::kVectorRegisters);
}

RingSet RingMarks::of_dword(const isa::Operand& operand, u32 index, u32 lane) const {
  if (index >= operand.size) return 0;
  if (operand.is_vgpr()) return vgprs_[operand.index + index][lane];
  return operand.is_sgpr() ? sgprs_[operand.index + index] : 0;
}

RingSet RingMarks::of_sources(const isa::Instruction& instruction, u32 index, u32 lane) const {
  RingSet rings = 0;
  for (const isa::Operand& source : instruction.src) rings |= of_dword(source, index, lane);
  return rings;
}

RingSet RingMarks::of_address(const isa::Instruction& instruction, u32 lane) const {
  if (!is_used()) return 0;
  return of_dword(instruction.scalar_offset(), 0, lane) |
         of_dword(instruction.resource(), 0, lane) | of_dword(instruction.address(), 0, lane) |
         of_dword(instruction.address(), 1, lane);
}

void RingMarks::follow(const Wave& wave, const isa::Instruction& instruction) {
  using enum isa::Opcode;
  const isa::Operand& dst = instruction.dst;
  const isa::Family family = instruction.info().family;
  const auto chosen_lane = [&] {
    return low_half(read_operand(wave, instruction, instruction.src[1])) % wave.size;
  };
  // Compilers spill SGPRs to single lanes.
  if (instruction.opcode == v_writelane_b32 && dst.is_vgpr()) {
    vgprs_[dst.index][chosen_lane()] = of_dword(instruction.src[0], 0, 0);
  } else if (instruction.opcode == v_readlane_b32 && dst.is_sgpr()) {
    sgprs_[dst.index] = of_dword(instruction.src[0], 0, chosen_lane());
  } else if (instruction.opcode == v_readfirstlane_b32 && dst.is_sgpr()) {
    const auto first = static_cast<u32>(std::countr_zero(wave.exec()));
    sgprs_[dst.index] = of_dword(instruction.src[0], 0, first % wave.size);
  } else {
    const bool computes = family == isa::Family::ScalarAlu || family == isa::Family::VectorAlu;
    for (u32 index = 0; index < dst.size; ++index) {
      const auto result = [&](u32 lane) {
        return computes ? of_sources(instruction, index, lane) : RingSet{0};
      };
      if (dst.is_sgpr()) sgprs_[dst.index + index] = result(0);
      if (!dst.is_vgpr()) continue;
      wave.for_each_active_lane([&](u32 lane) { vgprs_[dst.index + index][lane] = result(lane); });
    }
  }
  for (u32 index = 0; index < instruction.sdst.size && instruction.sdst.is_sgpr(); ++index)
    sgprs_[instruction.sdst.index + index] = 0;
}

void Overlay::store(u64 address, std::span<const std::byte> bytes) {
  Page* page = nullptr;
  for (const std::byte byte : bytes) {
    const size_t within = address % kPageBytes;
    if (page == nullptr || within == 0) page = &pages_[address / kPageBytes];
    page->bytes[within] = byte;
    page->stored.set(within);
    ++address;
  }
}

void Overlay::cover(u64 address, std::span<std::byte> bytes) const {
  auto page = pages_.find(address / kPageBytes);
  for (std::byte& byte : bytes) {
    const size_t within = address % kPageBytes;
    if (within == 0) page = pages_.find(address / kPageBytes);
    if (page != pages_.end() && page->second.stored[within]) byte = page->second.bytes[within];
    ++address;
  }
}

}  // namespace relane::interp
