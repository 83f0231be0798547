// What loads, stores and atomics move. Where it goes is in places.cpp. Lanes take turns, lowest
// first.

#include <algorithm>
#include <array>
#include <utility>

#include "interp/atomics.hpp"
#include "interp/components.hpp"
#include "interp/operands.hpp"
#include "interp/places.hpp"
#include "interp/units.hpp"
#include "isa/descriptors/formats.hpp"
#include "support/error.hpp"

namespace relane::interp {
namespace {

/// Enough for the widest scalar load.
using Dwords = std::array<u32, 16>;

void load_dwords(const Access& access, std::span<u32> out) {
  for (u32 first = 0; first < access.bytes; first += 4) {
    out[first / 4] = low_half(access.place(first, std::min(access.bytes, 4U)).load());
  }
}

void store_dwords(const Access& access, const Dwords& dwords) {
  for (u32 first = 0; first < access.bytes; first += 4) {
    access.place(first, std::min(access.bytes, 4U)).store(dwords[first / 4]);
  }
}

Dwords read_data(const Access& access, const isa::Operand& data) {
  Dwords dwords{};
  for (u32 i = 0; i < data.size; ++i) dwords[i] = read_dword(access.wave, data, i, access.lane);
  dwords[0] >>= isa::select_shift(data.select);
  return dwords;
}

/// Any status dword after the values is zero: every page is resident.
void deliver(const Access& access, const Dwords& dwords) {
  const isa::Instruction& instruction = access.instruction;
  if (instruction.lds) {
    const u32 address =
        bit_field(access.wave.m0(), 0, 16) + instruction.immediate + 4 * access.lane;
    Place(access.machine.lds, address, 4).store(dwords[0]);
    return;
  }
  write_result(access.wave, instruction, access.lane, dwords[0]);
  for (u32 i = 1; i < instruction.dst.size; ++i)
    write_dword(access.wave, instruction.dst, i, access.lane, dwords[i]);
}

/// A store of a pair with equal offsets is one access, of the first value.
u32 stored_values(const isa::Instruction& instruction) {
  return instruction.info().has(isa::kPair) && instruction.offset0() != instruction.offset1() ? 2
                                                                                              : 1;
}

Access second_of(Access access) {
  access.which = 1;
  return access;
}

void load_plain(const Access& access) {
  const isa::OpcodeInfo& info = access.instruction.info();
  Dwords dwords{};
  load_dwords(access, dwords);
  if (info.has(isa::kPair))
    load_dwords(second_of(access), std::span(dwords).subspan(info.bytes / 4));
  if (info.has(isa::kSigned)) dwords[0] = sign_extend(dwords[0], 8 * info.bytes);
  deliver(access, dwords);
}

void store_plain(const Access& access) {
  const isa::Instruction& instruction = access.instruction;
  store_dwords(access, read_data(access, instruction.data()));
  if (stored_values(instruction) == 2)
    store_dwords(second_of(access), read_data(access, instruction.data2()));
}

struct BufferFormat {
  isa::NumberFormat number;
  isa::ElementLayout layout;
  isa::Swizzle swizzle;
  u32 register_width;
};

BufferFormat buffer_format(const Access& access) {
  const isa::Instruction& instruction = access.instruction;
  const isa::BufferDescriptor buffer = access.buffer();
  const bool typed = instruction.info().has(isa::kTyped);
  const isa::Format format =
      typed ? isa::instruction_format(instruction.format, instruction.arch()) : buffer.format();
  const isa::ElementLayout layout = isa::element_layout(format.data);
  isa::Swizzle swizzle = buffer.dst_select();
  if (typed) {
    swizzle = {};
    std::copy_n(isa::kIdentitySwizzle.begin(), layout.components, swizzle.begin());
  }
  return {format.number, layout, swizzle, instruction.info().has(isa::kD16) ? 16U : 32U};
}

/// See Traits::simplifies_pair_stores.
isa::Swizzle pair_store_selects(isa::Swizzle given) {
  using enum isa::ComponentSelect;
  const bool y = given[1] >= X;
  const bool z = given[2] >= X;
  const bool swapped = given[0] != X && (y || z);
  isa::Swizzle selects{swapped ? Y : X};
  selects[y && !z ? 1 : 3] = swapped ? X : Y;
  return selects;
}

/// What a store heeds of the format.
BufferFormat stored_format(const Access& access) {
  BufferFormat format = buffer_format(access);
  const isa::Traits& traits = access.instruction.traits();
  if (traits.stores_scaled_as_normalised) {
    if (format.number == isa::NumberFormat::Uscaled) format.number = isa::NumberFormat::Unorm;
    if (format.number == isa::NumberFormat::Sscaled) format.number = isa::NumberFormat::Snorm;
  }
  if (!traits.simplifies_pair_stores) return format;
  if (format.layout.components == 2 && !access.instruction.info().has(isa::kTyped)) {
    format.swizzle = pair_store_selects(format.swizzle);
  }
  return format;
}

/// Refuses what has no known meaning in a V#, or in the instruction that uses it.
Result<void> check_buffer_access(const Access& access) {
  const isa::Instruction& instruction = access.instruction;
  const isa::OpcodeInfo& info = instruction.info();
  if (info.space == isa::Space::ScalarBuffer && instruction.traits().signed_scalar_offsets &&
      instruction.immediate < 0) {
    return fail(ErrorKind::Unsupported, "a negative offset into a scalar buffer is reserved");
  }
  if (info.space != isa::Space::Buffer || access.wave.exec() == 0) return {};
  const isa::BufferDescriptor buffer = access.buffer();
  const bool vanishes = info.family == isa::Family::Store && buffer.type() >= 2;
  bool reserved = !vanishes && (buffer.words[3] & isa::buffer_masks(buffer.arch).unsupported) != 0;
  if (info.has(isa::kTyped)) {
    reserved |= isa::is_reserved_buffer_format(instruction.format, instruction.arch());
  } else if (info.has(isa::kFormat)) {
    reserved |= isa::is_reserved_buffer_format(buffer.format_field(), instruction.arch());
    for (u32 i = 0; i < info.components && buffer.format().data != isa::DataFormat::Invalid; ++i) {
      reserved |= bit_field(isa::vsharp::DST_SEL.in(buffer.words), 3 * i + 1, 2) == 1;
    }
  }
  if (!reserved) return {};
  return fail(ErrorKind::Unsupported,
              "a buffer has a reserved type, flag, format or select ({:#x})", buffer.words[3]);
}

u32 get_bits(const Dwords& dwords, u32 first, u32 width) {
  return bit_field(dwords[first / 32], first % 32, width);
}

void add_bits(Dwords& dwords, u32 first, u32 bits) { dwords[first / 32] |= bits << (first % 32); }

u32 selected_component(const Access& access, const BufferFormat& format, const Dwords& element,
                       isa::ComponentSelect select) {
  const u32 one = component_one(format.number, format.register_width);
  if (select < isa::ComponentSelect::X) return select == isa::ComponentSelect::One ? one : 0;
  const u32 named = static_cast<u32>(select) - static_cast<u32>(isa::ComponentSelect::X);
  const u32 component = named % format.layout.components;
  if (access.place(0, std::min(access.bytes, 4U)).is_nowhere()) return 0;
  const u32 width = format.layout.width[component];
  return decode_buffer_component(get_bits(element, format.layout.first_bit[component], width),
                                 width, format.number, format.register_width);
}

void load_formatted(Access access) {
  const isa::Instruction& instruction = access.instruction;
  const BufferFormat format = buffer_format(access);
  access.bytes = format.layout.bytes;
  Dwords element{};
  load_dwords(access, element);

  const u32 count = instruction.info().components;
  Dwords values{};
  for (u32 i = 0; i < count && access.bytes != 0; ++i) {
    add_bits(values, i * format.register_width,
             selected_component(access, format, element, format.swizzle[i]));
  }
  if (format.register_width == 16 && count == 3) {
    values[1] |= read_dword(access.wave, instruction.dst, 1, access.lane) & 0xffff0000;
  }
  deliver(access, values);
}

void store_formatted(Access access) {
  const BufferFormat format = stored_format(access);
  const Dwords values = read_data(access, access.instruction.data());
  const std::span supplied = std::span(format.swizzle).first(access.instruction.info().components);
  Dwords element{};
  for (u32 component = 0; component < format.layout.components; ++component) {
    const auto source =
        std::find(supplied.begin(), supplied.end(), isa::kIdentitySwizzle[component]);
    if (source == supplied.end()) continue;
    const u32 first = static_cast<u32>(source - supplied.begin()) * format.register_width;
    add_bits(element, format.layout.first_bit[component],
             encode_buffer_component(get_bits(values, first, format.register_width),
                                     format.layout.width[component], format.number,
                                     format.register_width));
  }
  access.bytes = format.layout.bytes;
  store_dwords(access, element);
}

u64 value_at(const Dwords& dwords, u32 index, u32 bytes) {
  return bytes == 4 ? dwords[index]
                    : join_halves(dwords[std::size_t{2} * index], dwords[2 * index + 1]);
}

void set_value(Dwords& dwords, u32 index, u32 bytes, u64 value) {
  for (u32 i = 0; i < bytes / 4; ++i) dwords[index * bytes / 4 + i] = low_half(value >> (32 * i));
}

/// In the order that `atomic_result` takes them.
std::pair<u64, u64> atomic_operands(const Access& access) {
  const isa::Instruction& instruction = access.instruction;
  const isa::OpcodeInfo& info = instruction.info();
  if (info.has(isa::kSrc2)) return {second_of(access).place(0, info.bytes).load(), 0};
  const Dwords data = read_data(access, instruction.data());
  const u64 first = value_at(data, 0, info.bytes);
  if (info.space != isa::Space::Lds) return {first, value_at(data, 1, info.bytes)};

  const u64 second = value_at(read_data(access, instruction.data2()), 0, info.bytes);
  const bool compares =
      info.atomic == isa::AtomicOp::CompareSwap || info.atomic == isa::AtomicOp::FCompareSwap;
  return compares ? std::pair(second, first) : std::pair(first, second);
}

void apply_atomic(const Access& access) {
  const isa::OpcodeInfo& info = access.instruction.info();
  const auto [data, other] = atomic_operands(access);
  const Place place = access.place(0, info.bytes);
  const u64 old = place.load();
  Dwords returned{};
  set_value(returned, 0, info.bytes, old);

  place.store(
      atomic_result(info.atomic, 8 * info.bytes, old, data, other, isa::Mode{access.wave.mode}));
  deliver(access, returned);
}

/// ds_wrxchg2: every lane's first exchange comes before any lane's second.
void exchange_pairs(Machine& machine, Wave& wave, const isa::Instruction& instruction) {
  const u32 bytes = instruction.info().bytes;
  std::array<Dwords, kMaxLanes> returned{};
  for (u32 which = 0; which < 2; ++which) {
    const isa::Operand& data = which == 0 ? instruction.data() : instruction.data2();
    wave.for_each_active_lane([&](u32 lane) {
      const Place place = Access{machine, wave, instruction, lane, bytes, which}.place(0, bytes);
      set_value(returned[lane], which, bytes, place.load());
      place.store(read_operand(wave, instruction, data, lane));
    });
  }
  wave.for_each_active_lane(
      [&](u32 lane) { deliver({machine, wave, instruction, lane, bytes}, returned[lane]); });
}

void perform(const Access& access) {
  const isa::OpcodeInfo& info = access.instruction.info();
  if (info.family == isa::Family::Atomic) {
    apply_atomic(access);
  } else if (info.family == isa::Family::Load) {
    info.has(isa::kFormat) ? load_formatted(access) : load_plain(access);
  } else {
    info.has(isa::kFormat) ? store_formatted(access) : store_plain(access);
  }
}

}  // namespace

Result<void> execute_memory(Machine& machine, Wave& wave, const isa::Instruction& instruction) {
  if (auto checked = check_buffer_access({machine, wave, instruction}); !checked) return checked;
  const auto run_lane = [&](u32 lane) {
    perform({machine, wave, instruction, lane, instruction.info().bytes});
  };
  if (instruction.encoding == isa::Encoding::Smem) {
    run_lane(0);
  } else if (instruction.info().family == isa::Family::Atomic &&
             instruction.info().has(isa::kPair)) {
    exchange_pairs(machine, wave, instruction);
  } else {
    wave.for_each_active_lane(run_lane);
  }
  return {};
}

}  // namespace relane::interp
