#include "interp/places.hpp"

#include <algorithm>
#include <bit>

#include "interp/operands.hpp"

namespace relane::interp {
namespace {

u64 align_down(u64 address, u32 alignment) { return address - address % alignment; }

bool is_atomic(const Access& access) {
  return access.instruction.info().family == isa::Family::Atomic;
}

u64 operand_value(const Access& access, const isa::Operand& operand) {
  return read_operand(access.wave, access.instruction, operand, access.lane);
}

std::span<std::byte> clip(std::span<std::byte> bytes, std::size_t first, std::size_t size) {
  bytes = bytes.subspan(std::min(first, bytes.size()));
  return bytes.first(std::min(size, bytes.size()));
}

std::span<std::byte> lane_scratch(const Access& access) {
  const std::size_t size = access.wave.scratch.size() / access.wave.size;
  return clip(access.wave.scratch, access.lane * size, size);
}

/// M0 holds GDS's base and size, and perhaps a limit for LDS.
std::span<std::byte> share_window(Machine& machine, const Wave& wave,
                                  const isa::Instruction& instruction) {
  if (instruction.gds) return clip(machine.gds, wave.m0() >> 16, bit_field(wave.m0(), 0, 16));
  return instruction.traits().m0_limits_lds ? clip(machine.lds, 0, bit_field(wave.m0(), 0, 17))
                                            : machine.lds;
}

/// A src2 operation's second address is a signed number of dwords from its first.
u32 src2_address(u32 address, u32 immediate, bool second) {
  const bool in_register = test_bit(immediate, 15);
  const i32 distance = sign_extend(in_register ? address >> 17 : immediate, 15);
  return (in_register ? bit_field(address, 0, 17) : address) + (second ? 4 * distance : 0);
}

u32 share_address(const Access& access) {
  const isa::Instruction& instruction = access.instruction;
  const isa::OpcodeInfo& info = instruction.info();
  const u32 base = low_half(operand_value(access, instruction.address()));
  const auto immediate = static_cast<u32>(instruction.immediate);
  if (info.has(isa::kSrc2)) return src2_address(base, immediate, access.which == 1);
  if (info.has(isa::kAddTid)) {
    return (instruction.gds ? 0 : bit_field(access.wave.m0(), 0, 16)) + immediate + 4 * access.lane;
  }
  if (!info.has(isa::kPair)) return base + immediate;
  const u32 stride = access.bytes * (info.has(isa::kStride64) ? 64 : 1);
  return base + stride * (access.which == 0 ? instruction.offset0() : instruction.offset1());
}

Place share_place(const Access& access, u32 first, u32 size) {
  const bool aligns =
      is_atomic(access) || isa::traits_of(access.machine.shader.arch).aligns_data_share;
  const u64 address = align_down(share_address(access), aligns ? std::bit_ceil(access.bytes) : 1);
  return {share_window(access.machine, access.wave, access.instruction), address + first, size};
}

/// Where in a buffer an access starts.
struct BufferPosition {
  u32 index = 0;
  u32 offset = 0;
  u32 scalar_offset = 0;
};

/// Of the `size` bytes that lie `first` bytes into the access, which is rounded to `alignment`.
bool is_in_range(const Access& access, BufferPosition at, u32 first, u32 size, u32 alignment) {
  const isa::BufferDescriptor buffer = access.buffer();
  const bool idxen = access.instruction.idxen;
  const bool formatted = access.instruction.info().has(isa::kFormat);
  const auto fits = [&](u64 start, u32 limit) {
    if (formatted)
      return buffer.traits().checks_last_byte ? start + access.bytes <= limit : start < limit;
    if (!buffer.traits().checks_last_byte) return start + first + (size == 8 ? 4 : 0) < limit;
    return align_down(start, std::min(alignment, 4U)) + first + size <= limit;
  };
  const u32 records = buffer.num_records();
  switch (buffer.bounds_rule(idxen)) {
    case isa::BoundsRule::IndexAndOffset:
      return at.index < records && fits(at.offset, buffer.stride());
    case isa::BoundsRule::Index: return at.index < records;
    case isa::BoundsRule::NotEmpty: return records != 0;
    case isa::BoundsRule::SwizzledRecords:
      return u64{at.index} + at.scalar_offset < records && fits(at.offset, buffer.stride());
    case isa::BoundsRule::Bytes: break;
  }
  if (!buffer.traits().checks_swizzled_offset || !buffer.swizzles(idxen)) {
    return fits(u64{at.offset} + at.scalar_offset, records);
  }
  const u32 checked = formatted ? 0 : first + (size == 8 ? 4 : 0);
  return buffer.record_offset(idxen, at.index, at.offset, checked) + at.scalar_offset < records;
}

Place buffer_place(const Access& access, u32 first, u32 size) {
  const isa::Instruction& instruction = access.instruction;
  const isa::BufferDescriptor buffer = access.buffer();
  if (buffer.is_unbound()) return {};
  const u64 registers = operand_value(access, instruction.address());
  const u32 scalar_offset = low_half(operand_value(access, instruction.scalar_offset()));
  const u32 alignment = is_atomic(access) ? access.bytes
                        : isa::traits_of(buffer.arch).aligns_buffer_accesses
                            ? std::min(access.bytes, 4U)
                            : 1;
  if (instruction.addr64) {
    const u64 address =
        buffer.base() + registers + scalar_offset + static_cast<u32>(instruction.immediate);
    return {access.machine, align_down(address, alignment) + first, size};
  }

  const bool idxen = instruction.idxen;
  const bool is_one_element = is_atomic(access) || instruction.info().has(isa::kFormat);
  if (buffer.traits().drops_wide_interleaved && !idxen && buffer.swizzles(idxen) &&
      is_one_element && access.bytes > 4) {
    return {};
  }
  const u32 index = (idxen ? low_half(registers) : 0) + (buffer.adds_lane(idxen) ? access.lane : 0);
  u32 offset = static_cast<u32>(instruction.immediate);
  if (instruction.offen) offset += idxen ? high_half(registers) : low_half(registers);
  // The V# of a swizzled ring looks just like that of scratch memory.
  if (buffer.is_scratch() && !idxen && !access.wave.scratch.empty() &&
      access.wave.ring_marks.of_address(instruction, access.lane) == 0) {
    const u32 address = offset + scalar_offset / access.wave.size;
    return {lane_scratch(access), align_down(address, alignment) + first, size};
  }

  if (!is_in_range(access, {index, offset, scalar_offset}, first, size, alignment)) return {};
  const u64 distance = scalar_offset + buffer.record_offset(idxen, index, offset, first);
  return {access.machine, align_down(buffer.base() + distance, alignment), size};
}

/// Each part of the address loses its low two bits.
Place scalar_place(const Access& access, u32 first, u32 size) {
  const isa::Instruction& instruction = access.instruction;
  const isa::Space space = instruction.info().space;
  const u64 unit = space == isa::Space::ScalarScratch ? 64 : 1;
  const u64 immediate = instruction.traits().signed_scalar_offsets
                            ? i64{instruction.immediate}
                            : i64{static_cast<u32>(instruction.immediate)};
  const u64 offset =
      align_down(unit * low_half(operand_value(access, instruction.scalar_offset())), 4) +
      align_down(immediate, 4);
  const u32 alignment = is_atomic(access) ? access.bytes : 4;
  if (space != isa::Space::ScalarBuffer) {
    const u64 base = align_down(operand_value(access, instruction.resource()), 4);
    return {access.machine, align_down(base + offset, alignment) + first, size};
  }
  const isa::BufferDescriptor buffer = access.buffer();
  const u64 checked = offset + first + (size == 8 ? 4 : 0);
  if (checked >= std::min<u64>(buffer.scalar_size(), ~0U)) return {};
  return {access.machine, align_down(align_down(buffer.base(), 4) + offset + first, alignment),
          size};
}

Place flat_place(const Access& access, u32 first, u32 size) {
  const isa::Instruction& instruction = access.instruction;
  const isa::OpcodeInfo& info = instruction.info();
  const u64 lane_part =
      info.has(isa::kAddTid) ? u64{4} * access.lane : operand_value(access, instruction.address());
  const u64 sum =
      operand_value(access, instruction.resource()) + lane_part + i64{instruction.immediate};
  const bool aligns = isa::traits_of(access.machine.shader.arch).aligns_flat_accesses;
  const u64 address = align_down(sum, is_atomic(access) ? access.bytes
                                      : aligns          ? std::min(access.bytes, 4U)
                                                        : 1);
  const u64 offset = u64{low_half(address)} + first;

  const u32 aperture = info.space == isa::Space::Flat ? high_half(address) : 0;
  if (aperture == access.wave.apertures.shared) return {access.machine.lds, offset, size};
  if (aperture == access.wave.apertures.scratch || info.space == isa::Space::Scratch) {
    return {lane_scratch(access), offset, size};
  }
  return {access.machine, address + first, size};
}

}  // namespace

Place::Place(std::span<std::byte> window, u64 offset, u32 size) {
  if (offset + size <= window.size()) local_ = window.subspan(offset, size);
}

Place Place::in_rings(RingSet rings, u64 base) const {
  Place place = *this;
  place.rings_ = rings;
  place.ring_base_ = base;
  return place;
}

u64 Place::load() const {
  u64 value = 0;
  const auto bytes = std::as_writable_bytes(std::span(&value, 1));
  if (machine_ == nullptr) {
    std::copy(local_.begin(), local_.end(), bytes.begin());
  } else if (!machine_->memory.load(address_, bytes.first(size_))) {
    const auto code = machine_->shader.code;
    for (u32 i = 0; i < size_; ++i) {
      const u64 offset = (address_ + i - machine_->code_address) &
                         isa::traits_of(machine_->shader.arch).address_mask();
      if (offset < code.size()) bytes[i] = code[offset];
    }
  }
  if (machine_ != nullptr && machine_->rings != nullptr)
    machine_->rings->contents.cover(address_, bytes.first(size_));
  return value;
}

void Place::store(u64 value) const {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  if (machine_ == nullptr) {
    std::copy_n(bytes.begin(), local_.size(), local_.begin());
  } else if (rings_ == 0) {
    machine_->memory.store(address_, bytes.first(size_));
  } else {
    machine_->rings->contents.store(address_, bytes.first(size_));
    if ((rings_ & ring_bit(isa::Ring::Factors)) != 0)
      machine_->rings->factors.store(address_ - ring_base_, bytes.first(size_));
  }
}

Place Access::place(u32 first, u32 size) const {
  switch (instruction.info().space) {
    case isa::Space::Lds: return share_place(*this, first, size);
    case isa::Space::Buffer:
      if (const RingSet rings = wave.ring_marks.of_address(instruction, lane); rings != 0)
        return buffer_place(*this, first, size).in_rings(rings, buffer().base());
      return buffer_place(*this, first, size);
    case isa::Space::Flat:
    case isa::Space::Global:
    case isa::Space::Scratch: return flat_place(*this, first, size);
    default: return scalar_place(*this, first, size);
  }
}

isa::BufferDescriptor Access::buffer() const {
  isa::BufferDescriptor descriptor{.arch = machine.shader.arch};
  for (u32 i = 0; i < 4; ++i) descriptor.words[i] = read_dword(wave, instruction.resource(), i, 0);
  return descriptor;
}

Place counter_place(Machine& machine, const Wave& wave, const isa::Instruction& instruction) {
  const auto offset = static_cast<u32>(instruction.immediate);
  if (instruction.gds) return {share_window(machine, wave, instruction), align_down(offset, 4), 4};
  return {machine.lds, align_down(offset, 4), 4};
}

}  // namespace relane::interp
