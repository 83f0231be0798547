#include "spirv_reader/buffers.hpp"

#include <algorithm>
#include <utility>

namespace relane::spirv_reader {
namespace {

using spv::Decoration;

constexpr u32 kMaxBuffers = 256;

/// Moves `place` to part `index` of its pointee, and gives that part's offset in bytes.
u32 enter_part(Context& c, Place& place, u32 index) {
  const Id id = place.pointee;
  const Type& whole = c.type(id);
  const auto required = [&](Decoration kind, u32 member) {
    const std::optional<u32> bytes = c.module.decoration(id, kind, member);
    c.require(bytes && (*bytes % 4 == 0 || c.type(place.pointee).is_byte),
              "a type in a buffer has no layout in whole words");
    return bytes.value_or(0);
  };
  place.pointee = whole.part(index);
  switch (whole.kind) {
    case spv::Op::OpTypeStruct:
      place.matrix_stride = c.module.decoration(id, Decoration::MatrixStride, index).value_or(0);
      place.row_major = c.module.decoration(id, Decoration::RowMajor, index).has_value();
      place.coherent |= c.module.decoration(id, Decoration::Coherent, index).has_value();
      return required(Decoration::Offset, index);
    case spv::Op::OpTypeMatrix: return index * (place.row_major ? 4 : place.matrix_stride);
    case spv::Op::OpTypeVector:
      if (place.row_major && place.matrix_stride != 0) return index * place.matrix_stride;
      if (c.type(whole.element).is_byte) return index;
      return index * (c.type(whole.element).scalar == ir::kB64 ? 8 : 4);
    default: return index * required(Decoration::ArrayStride, Module::kWhole);
  }
}

void append_word_offsets(Context& c, const Place& place, u32 offset, std::vector<u32>& out) {
  const Type& type = c.type(place.pointee);
  c.require(type.scalar != ir::kBool, "a buffer holds a Bool");
  if (type.is_byte) c.refuse("a load or store of several values with a byte among them");
  if (type.is_scalar()) out.push_back(offset);
  if (type.scalar == ir::kB64) out.push_back(offset + 4);
  for (u32 i = 0; i < type.count && !c.failed(); ++i) {
    Place part = place;
    const u32 part_offset = enter_part(c, part, i);
    append_word_offsets(c, part, offset + part_offset, out);
  }
}

/// Where each word of the pointee lies.
std::vector<u32> word_offsets(Context& c, const Place& place) {
  std::vector<u32> offsets;
  c.scalars_of(place.pointee);  // Refuses what is too large to walk.
  c.require(!place.at_descriptor_array, "an array of buffers is used whole");
  if (!c.failed()) append_word_offsets(c, place, 0, offsets);
  return offsets;
}

Value advance(Context& c, Value address, Value bytes) {
  const bool wide = c.b.type_of(address) == ir::kB64;
  return c.b.add(address, wide ? c.b.pack(bytes, c.b.constant(0)) : bytes);
}

u16 buffer_number(Context& c, BufferBinding binding) {
  std::vector<BufferBinding>& buffers = c.shader.buffers;
  const auto number = std::find(buffers.begin(), buffers.end(), binding) - buffers.begin();
  if (number == std::ssize(buffers)) buffers.push_back(binding);
  if (buffers.size() > kMaxBuffers)
    c.fail(ErrorKind::LimitExceeded, "over {} buffers", kMaxBuffers);
  return static_cast<u16>(number);
}

/// Calls `make(access, chosen)` for each descriptor that the pointer may go through, and gives what
/// it made for the chosen one.
template <typename Make>
Value for_each_descriptor(Context& c, const Entry& pointer, const Make& make) {
  const Place& place = *pointer.place;
  const bool bound = place.space == ir::Space::Uniform || place.space == ir::Space::Storage;
  Value result;
  for (u32 element = 0; element < place.descriptors && !c.failed(); ++element) {
    c.spend(1);
    const Value chosen = c.b.eq(pointer.values[1], element);
    if (chosen == ir::Builder::kFalse) continue;
    ir::Access access{.space = *place.space, .coherent = place.coherent, .align_log2 = 2};
    if (bound)
      access.buffer = buffer_number(c, {place.binding.set, place.binding.binding, element});
    const Value made = make(access, chosen);
    result = result && c.b.type_of(made) != ir::kVoid ? c.b.select(chosen, made, result) : made;
  }
  c.require(bool(result), "a descriptor's index is out of bounds");
  return c.failed() ? Value{} : result;
}

/// Calls `visit(first word, count, address)` for each run of consecutive words.
template <typename Visit>
void for_each_run(Context& c, const Entry& pointer, const Visit& visit) {
  const std::vector<u32> offsets = word_offsets(c, *pointer.place);
  for (u32 first = 0, count = 0; first < offsets.size() && !c.failed(); first += count) {
    count = 1;
    while (count < ir::kMaxComponents && first + count < offsets.size() &&
           offsets[first + count] == offsets[first] + 4 * count) {
      ++count;
    }
    visit(first, count, advance(c, pointer.values[0], c.b.constant(offsets[first])));
  }
}

/// Stores `data`, or without it loads.
Value access_byte(Context& c, const Entry& pointer, Value data) {
  if (!c.require(!data || c.b.type_of(data) == ir::kB32, "a store's types differ")) return {};
  return for_each_descriptor(c, pointer, [&](ir::Access access, Value chosen) {
    access.bytes_log2 = access.align_log2 = 0;
    return c.b.make({.op = data ? Op::Store : Op::Load,
                     .type = data ? ir::kVoid : ir::kB32,
                     .imm = access.pack(),
                     .args = {chosen, pointer.values[0], data}});
  });
}

bool require_writable(Context& c, const Place& place) {
  return c.require(place.space == ir::Space::Storage || place.space == ir::Space::Global,
                   "only a storage buffer can be written or used atomically");
}

void read_atomic(Context& c, const Instruction& inst, ir::AtomicOp kind, Value data,
                 Value other = {}) {
  const Entry pointer = use_pointer(c, inst[0]);
  if (!require_writable(c, *pointer.place)) return;
  if (c.type(pointer.place->pointee).scalar != ir::kB32) return c.refuse("64-bit atomics");
  c.define({for_each_descriptor(c, pointer, [&](ir::Access access, Value chosen) {
    access.atomic = kind;
    return c.b.make(
        {Op::Atomic, 0, ir::kB32, access.pack(), {chosen, pointer.values[0], data, other}});
  })});
}

void read_array_length(Context& c, const Instruction& inst) {
  Entry pointer = use_pointer(c, inst[0]);
  if (!c.require(pointer.place->space == ir::Space::Storage, "this array has no run-time length")) {
    return;
  }
  const u32 start = enter_part(c, *pointer.place, inst[1]);
  const u32 stride = enter_part(c, *pointer.place, 1);
  if (!c.require(stride != 0, "an array has no stride")) return;
  const Value words = for_each_descriptor(c, pointer, [&](ir::Access access, Value) {
    return c.b.op_imm(Op::BufferSize, access.buffer);
  });
  const Value first = c.b.constant(start / 4);
  c.define({c.op(Op::DivU, c.op(Op::Sub, c.op(Op::MaxU, words, first), first),
                 c.b.constant(stride / 4))});
}

}  // namespace

Entry buffer_variable(Context& c, const Instruction& inst, Id pointee) {
  const auto storage = static_cast<spv::StorageClass>(inst[0]);
  const Type& type = c.type(pointee);
  Place place{.pointee = pointee,
              .space = ir::Space::PushConstant,
              .coherent = c.module.decoration(inst.result, Decoration::Coherent).has_value()};
  if (storage == spv::StorageClass::PushConstant) {
    for (const u32 offset : word_offsets(c, place)) {
      c.shader.push_constant_bytes = std::max(c.shader.push_constant_bytes, offset + 4);
    }
  } else {
    place.at_descriptor_array = type.kind != spv::Op::OpTypeStruct;
    place.descriptors = place.at_descriptor_array ? type.count : 1;
    place.binding = {c.module.decoration(inst.result, Decoration::DescriptorSet).value_or(0),
                     c.module.decoration(inst.result, Decoration::Binding).value_or(0)};
    const Id block = place.at_descriptor_array ? type.element : pointee;
    const bool writable = storage == spv::StorageClass::StorageBuffer ||
                          c.module.decoration(block, Decoration::BufferBlock);
    place.space = writable ? ir::Space::Storage : ir::Space::Uniform;
  }
  return {inst.type, {c.b.constant(0), c.b.constant(0)}, place};
}

void step_in_buffer(Context& c, Entry& pointer, Value index) {
  Place& place = *pointer.place;
  Value& address = pointer.values[0];
  if (std::exchange(place.at_descriptor_array, false)) {
    place.pointee = c.type(place.pointee).element;
    pointer.values[1] = index;
  } else if (c.type(place.pointee).kind == spv::Op::OpTypeStruct) {
    const u32 member = c.b.function().constant(index).value_or(~0U);
    address = advance(c, address, c.b.constant(enter_part(c, place, member)));
  } else if (c.b.type_of(address) == ir::kB64) {
    const Value wide_index = c.b.pack(index, c.b.sar(index, 31));
    address = c.b.add(address, c.b.mul(wide_index, c.b.constant64(enter_part(c, place, 1))));
  } else {
    address = c.b.add(address, c.b.mul(index, enter_part(c, place, 1)));
  }
}

Values load_buffer(Context& c, const Entry& pointer) {
  if (c.type(pointer.place->pointee).is_byte) return {access_byte(c, pointer, {})};
  Values words;
  for_each_run(c, pointer, [&](u32, u32 count, Value address) {
    const Value run = for_each_descriptor(c, pointer, [&](ir::Access access, Value chosen) {
      return c.b.make(
          {Op::Load, 0, ir::vector_of(ir::kB32, count), access.pack(), {chosen, address}});
    });
    for (u32 i = 0; run && i < count; ++i) words.push_back(c.b.component(run, i));
  });
  Values values = c.undefined(pointer.place->pointee);
  for (size_t i = 0, word = 0; i < values.size() && !c.failed(); ++i) {
    const bool wide = c.b.type_of(values[i]) == ir::kB64;
    values[i] = wide ? c.b.pack(words[word], words[word + 1]) : words[word];
    word += wide ? 2 : 1;
  }
  return values;
}

void store_buffer(Context& c, const Entry& pointer, const Values& values) {
  if (!require_writable(c, *pointer.place)) return;
  if (c.type(pointer.place->pointee).is_byte && values.size() == 1) {
    access_byte(c, pointer, values[0]);
    return;
  }
  const Values words = split_into_words(c, values);
  for_each_run(c, pointer, [&](u32 first, u32 count, Value address) {
    const Value data = c.b.compose(std::span(words).subspan(first, count));
    for_each_descriptor(c, pointer, [&](ir::Access access, Value chosen) {
      return c.b.make({.op = Op::Store, .imm = access.pack(), .args = {chosen, address, data}});
    });
  });
}

bool read_buffer_instruction(Context& c, const Instruction& inst) {
  using enum spv::Op;
  using ir::AtomicOp;
  const auto word = [&](u32 operand) { return c.scalar(inst[operand], ir::kB32); };
  switch (inst.opcode) {
    case OpArrayLength: read_array_length(c, inst); break;
    case OpConvertUToPtr:
      c.define(inst.result, {inst.type,
                             {c.scalar(inst[0], ir::kB64), c.b.constant(0)},
                             Place{c.type(inst.type).element, ir::Space::Global}});
      break;
    case OpAtomicExchange: read_atomic(c, inst, AtomicOp::Swap, word(3)); break;
    case OpAtomicCompareExchange:
      read_atomic(c, inst, AtomicOp::CompareSwap, word(4), word(5));
      break;
    case OpAtomicIIncrement: read_atomic(c, inst, AtomicOp::Add, c.b.constant(1)); break;
    case OpAtomicIDecrement: read_atomic(c, inst, AtomicOp::Sub, c.b.constant(1)); break;
    case OpAtomicIAdd: read_atomic(c, inst, AtomicOp::Add, word(3)); break;
    case OpAtomicISub: read_atomic(c, inst, AtomicOp::Sub, word(3)); break;
    case OpAtomicSMin: read_atomic(c, inst, AtomicOp::MinS, word(3)); break;
    case OpAtomicUMin: read_atomic(c, inst, AtomicOp::MinU, word(3)); break;
    case OpAtomicSMax: read_atomic(c, inst, AtomicOp::MaxS, word(3)); break;
    case OpAtomicUMax: read_atomic(c, inst, AtomicOp::MaxU, word(3)); break;
    case OpAtomicAnd: read_atomic(c, inst, AtomicOp::And, word(3)); break;
    case OpAtomicOr: read_atomic(c, inst, AtomicOp::Or, word(3)); break;
    case OpAtomicXor: read_atomic(c, inst, AtomicOp::Xor, word(3)); break;
    default: return false;
  }
  return true;
}

}  // namespace relane::spirv_reader
