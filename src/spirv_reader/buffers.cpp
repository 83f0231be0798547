#include "spirv_reader/buffers.hpp"

#include <algorithm>
#include <utility>

#include "ir/memory.hpp"
#include "spirv_reader/opaque.hpp"
#include "usc/ir_forms.hpp"

namespace relane::spirv_reader {
namespace {

using spv::Decoration;

constexpr u32 kMaxBuffers = 256;

bool is_coherent(const Context& c, Id id, u32 member = Module::kWhole) {
  return c.module.decoration(id, Decoration::Coherent, member) ||
         c.module.decoration(id, Decoration::Volatile, member);
}

/// Packed memory gives a byte a whole word.
bool is_lone_byte(Context& c, const Place& place) {
  return c.type(place.pointee).is_byte && !place.is_packed();
}

u32 enter_packed_part(Context& c, Place& place, u32 index) {
  const Type& whole = c.type(place.pointee);
  place.pointee = whole.part(index);
  if (whole.members.empty()) return 4 * index * c.type(place.pointee).words;
  if (!c.require(index < whole.count, "an index is out of bounds")) return 0;
  c.spend(index);
  u32 words = 0;
  for (const Id member : whole.members.first(index)) words += c.type(member).words;
  return 4 * words;
}

/// Moves `place` to part `index` of its pointee, and gives that part's offset in bytes.
u32 enter_part(Context& c, Place& place, u32 index) {
  if (place.is_packed()) return enter_packed_part(c, place, index);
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
      place.coherent |= is_coherent(c, id, index);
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
  c.require(type.scalar != ir::kBool || place.is_packed(), "a buffer holds a Bool");
  if (is_lone_byte(c, place)) c.refuse("a load or store of several values with a byte among them");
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

/// An element of an array of no stated size has no number, so it is reached by its address.
Value access_unsized(Context& c, const Entry& pointer, ir::Access access, ir::Inst inst) {
  ir::Builder& b = c.b;
  const Value state = descriptor_state(c, pointer, usc::Content::Buffer);
  const auto word = [&](u32 offset) { return usc::state_word(b, b.add(state, offset)); };
  inst.imm = access.pack();
  if (c.options.robust_buffers) {
    const Value room = b.sub(word(2), b.op(Op::MinU, word(2), inst.args[1]));
    const Value fits = b.op(Op::LeU, b.constant(ir::span_of(b.function(), inst)), room);
    inst.args[0] = b.bit_and(inst.args[0], fits);
  }
  access.space = access.space == ir::Space::Uniform ? ir::Space::Constant : ir::Space::Global;
  inst.imm = access.pack();
  const Value low = word(0);
  inst.args[1] = advance(c, b.pack(low, word(1)), inst.args[1]);
  return b.make(inst);
}

/// Calls `make(buffer, chosen)` for each descriptor that the pointer may go through, and gives what
/// it made for the chosen one.
template <typename Make>
Value for_each_descriptor(Context& c, const Entry& pointer, const Make& make) {
  const Place& place = *pointer.place;
  if (place.space != ir::Space::Uniform && place.space != ir::Space::Storage) {
    return make(0, c.b.eq(pointer.values[1], 0));
  }
  Value result;
  bool found = false;
  for (u32 element = 0; element < place.descriptors && !c.failed(); ++element) {
    c.spend(1);
    const Value chosen = c.b.eq(pointer.values[1], element);
    if (chosen == ir::Builder::kFalse) continue;
    const Value made =
        make(buffer_number(c, {place.binding.set, place.binding.binding, element}), chosen);
    result = found && c.b.type_of(made) != ir::kVoid ? c.b.select(chosen, made, result) : made;
    found = true;
  }
  c.require(found, "a descriptor's index is out of bounds");
  return c.failed() ? Value{} : result;
}

/// Makes a Load, Store or Atomic that lacks only its predicate and most of its ir::Access.
Value access_through(Context& c, const Entry& pointer, ir::Access access, ir::Inst inst) {
  const Place& place = *pointer.place;
  access.space = *place.space;
  access.coherent = place.coherent;
  // Nothing says that two descriptors name different memory.
  access.aliased = true;
  const bool may_stray = access.space != ir::Space::PushConstant && !place.is_packed() &&
                         !c.b.function().constant(inst.args[1]);
  const Value sound = may_stray ? c.is_sound() : ir::Builder::kTrue;
  inst.args[0] = sound;
  if (place.descriptors == 0) return access_unsized(c, pointer, access, inst);
  return for_each_descriptor(c, pointer, [&](u16 buffer, Value chosen) {
    access.buffer = buffer;
    inst.imm = access.pack();
    inst.args[0] = c.b.bit_and(sound, chosen);
    return c.b.make(inst);
  });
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
  return access_through(c, pointer, ir::Access{.bytes_log2 = 0},
                        {.op = data ? Op::Store : Op::Load,
                         .type = data ? ir::kVoid : ir::kB32,
                         .args = {Value{}, pointer.values[0], data}});
}

bool require_writable(Context& c, const Place& place) {
  return c.require(
      place.space == ir::Space::Storage || place.space == ir::Space::Global || place.is_packed(),
      "this memory cannot be written or used atomically");
}

/// `data` and `other` are operands' numbers. With no data, it is 1.
void read_atomic(Context& c, const Instruction& inst, ir::AtomicOp kind, u32 data = 3,
                 u32 other = 0) {
  const Entry pointer = use_pointer(c, inst[0]);
  const ir::Type type = c.type(pointer.place->pointee).scalar;
  const bool is_wide = type == ir::kB64;
  if (!require_writable(c, *pointer.place) ||
      !c.require(is_wide || type == ir::kB32, "an atomic is not on a number")) {
    return;
  }
  if (is_wide && (pointer.place->is_packed() || kind > ir::AtomicOp::Xor)) {
    return c.refuse("64-bit atomics on shared memory");
  }
  const Value one = is_wide ? c.b.constant64(1) : c.b.constant(1);
  const Value operand = data != 0 ? c.scalar(inst[data], type) : one;
  const Value compared = other != 0 ? c.scalar(inst[other], type) : Value{};
  const u8 size = is_wide ? 3 : 2;
  const Value old =
      access_through(c, pointer, ir::Access{.bytes_log2 = size, .atomic = kind, .align_log2 = size},
                     {Op::Atomic, 0, type, 0, {Value{}, pointer.values[0], operand, compared}});
  c.define({old});
}

/// A whole word is read or written at once anyway.
Entry atomic_pointer(Context& c, Id id) {
  Entry pointer = use_pointer(c, id);
  require_writable(c, *pointer.place);
  pointer.place->coherent = true;
  return pointer;
}

Value words_bound(Context& c, const Entry& pointer) {
  if (pointer.place->descriptors == 0) {
    const Value state = descriptor_state(c, pointer, usc::Content::Buffer);
    return c.b.shr(usc::state_word(c.b, c.b.add(state, 2)), 2);
  }
  return for_each_descriptor(c, pointer,
                             [&](u16 buffer, Value) { return c.b.op_imm(Op::BufferSize, buffer); });
}

/// In shared memory, the invocations take the words in turn.
void fill_with_zeroes(Context& c, ir::Space space, u32 first, u32 bytes) {
  ir::Builder& b = c.b;
  const bool is_shared = space == ir::Space::Shared;
  const Value start = is_shared ? b.shl(b.op(Op::LocalIndex), 2) : b.constant(0);
  b.begin_loop();
  const Value at = b.loop_phi(start);
  ir::store(b, ir::Access{.space = space, .align_log2 = 2}, b.below(at, bytes), b.add(at, first),
            b.constant(0));
  const Value next = b.add(at, is_shared ? 4 * b.header().thread_count() : 4);
  b.set_next(at, next);
  b.end_loop(b.below(next, bytes));
  if (is_shared) b.op(Op::Barrier);
}

Value wide_offset(Context& c, Value index, u32 stride) {
  if (c.b.type_of(index) == ir::kB32) index = c.b.pack(index, c.b.sar(index, 31));
  return c.b.mul(index, c.b.constant64(stride));
}

void read_array_length(Context& c, const Instruction& inst) {
  Entry pointer = use_pointer(c, inst[0]);
  if (!c.require(pointer.place->space == ir::Space::Storage, "this array has no run-time length")) {
    return;
  }
  const u32 start = enter_part(c, *pointer.place, inst[1]);
  const u32 stride = enter_part(c, *pointer.place, 1);
  if (!c.require(stride != 0, "an array has no stride")) return;
  const Value bytes = c.op(Op::Shl, words_bound(c, pointer), c.b.constant(2));
  const Value first = c.b.constant(start);
  c.define(
      {c.op(Op::DivU, c.op(Op::Sub, c.op(Op::MaxU, bytes, first), first), c.b.constant(stride))});
}

}  // namespace

Entry buffer_variable(Context& c, const Instruction& inst, Id pointee) {
  const auto storage = static_cast<spv::StorageClass>(inst[0]);
  const Type& type = c.type(pointee);
  Place place{.pointee = pointee,
              .space = ir::Space::PushConstant,
              .coherent = is_coherent(c, inst.result)};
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

Entry packed_variable(Context& c, const Instruction& inst, Id pointee, ir::Space space) {
  const bool is_shared = space == ir::Space::Shared;
  const u32 limit = is_shared ? usc::kSharedMemoryBytes : kMaxScratchBytes;
  const u32 bytes = 4 * c.type(pointee).words;
  u32& used = is_shared ? c.b.header().shared_bytes : c.b.header().scratch_bytes;
  // No function calls itself, so every call of one can have the same place for its variable.
  const auto [place, is_new] = c.offsets.try_emplace(inst.result, used);
  if (is_new && !c.failed()) used += bytes;
  if (used > limit) {
    c.fail(ErrorKind::LimitExceeded, "the shader needs more than {} bytes of {} memory", limit,
           is_shared ? "shared" : "scratch");
  }
  Entry pointer{inst.type, {c.b.constant(place->second), c.b.constant(0)}, Place{pointee, space}};
  if (inst.size() <= 1 || c.failed()) return pointer;
  if (c.module.definition(inst[1]).opcode == spv::Op::OpConstantNull) {
    fill_with_zeroes(c, space, place->second, bytes);
  } else {
    store_through(c, pointer, c.values(inst[1]));
  }
  return pointer;
}

void step_over_elements(Context& c, Entry& pointer, Value index) {
  const std::optional<u32> stride = c.module.decoration(pointer.type, Decoration::ArrayStride);
  if (!stride || pointer.place->space != ir::Space::Global) {
    return c.refuse("arithmetic on a pointer that is no device address");
  }
  pointer.values[0] = c.b.add(pointer.values[0], wide_offset(c, index, *stride));
}

void step_in_buffer(Context& c, Entry& pointer, Value index) {
  Place& place = *pointer.place;
  Value& address = pointer.values[0];
  if (place.space != ir::Space::Global) index = ir::low_word(c.b, index);
  if (std::exchange(place.at_descriptor_array, false)) {
    place.pointee = c.type(place.pointee).element;
    pointer.values[1] = index;
  } else if (c.type(place.pointee).kind == spv::Op::OpTypeStruct) {
    const u32 member = c.b.function().constant(index).value_or(~0U);
    address = advance(c, address, c.b.constant(enter_part(c, place, member)));
  } else if (c.b.type_of(address) == ir::kB64) {
    address = c.b.add(address, wide_offset(c, index, enter_part(c, place, 1)));
  } else {
    // A stray index must not reach another invocation's memory, or a barrier's counters.
    if (place.is_packed())
      index = c.b.op(Op::MinU, index, c.b.constant(c.type(place.pointee).count - 1));
    address = c.b.add(address, c.b.mul(index, enter_part(c, place, 1)));
  }
}

Values load_buffer(Context& c, const Entry& pointer) {
  if (is_lone_byte(c, *pointer.place)) return {access_byte(c, pointer, {})};
  Values words;
  for_each_run(c, pointer, [&](u32, u32 count, Value address) {
    const Value run =
        access_through(c, pointer, ir::Access{.align_log2 = 2},
                       {Op::Load, 0, ir::vector_of(ir::kB32, count), 0, {Value{}, address}});
    for (u32 i = 0; run && i < count; ++i) words.push_back(c.b.component(run, i));
  });
  Values values = c.undefined(pointer.place->pointee);
  for (size_t i = 0, word = 0; i < values.size() && !c.failed(); ++i) {
    const bool wide = c.b.type_of(values[i]) == ir::kB64;
    const Value number = wide ? c.b.pack(words[word], words[word + 1]) : words[word];
    values[i] = c.b.type_of(values[i]) == ir::kBool ? c.b.ne(number, 0) : number;
    word += wide ? 2 : 1;
  }
  return values;
}

void store_buffer(Context& c, const Entry& pointer, const Values& values) {
  if (!require_writable(c, *pointer.place)) return;
  if (is_lone_byte(c, *pointer.place) && values.size() == 1) {
    access_byte(c, pointer, values[0]);
    return;
  }
  Values words = split_into_words(c, values);
  for (Value& word : words) {
    if (c.b.type_of(word) == ir::kBool) word = usc::bool_to_word(c.b, word);
  }
  for_each_run(c, pointer, [&](u32 first, u32 count, Value address) {
    const Value data = c.b.compose(std::span(words).subspan(first, count));
    access_through(c, pointer, ir::Access{.align_log2 = 2},
                   {.op = Op::Store, .args = {Value{}, address, data}});
  });
}

bool read_buffer_instruction(Context& c, const Instruction& inst) {
  using enum spv::Op;
  using ir::AtomicOp;
  switch (inst.opcode) {
    case OpArrayLength: read_array_length(c, inst); break;
    case OpConvertUToPtr: c.define({c.scalar(inst[0], ir::kB64)}); break;
    case OpConvertPtrToU: {
      const Value address = c.scalar(inst[0], ir::kB64);
      c.define({c.type(inst.type).scalar == ir::kB64 ? address : c.b.low(address)});
      break;
    }
    case OpAtomicLoad:
      if (const Entry pointer = atomic_pointer(c, inst[0]); !c.failed()) {
        c.define(load_buffer(c, pointer));
      }
      break;
    case OpAtomicStore: store_through(c, atomic_pointer(c, inst[0]), c.values(inst[3])); break;
    case OpAtomicFAddEXT: read_atomic(c, inst, AtomicOp::FAdd); break;
    case OpAtomicFMinEXT: read_atomic(c, inst, AtomicOp::FMin); break;
    case OpAtomicFMaxEXT: read_atomic(c, inst, AtomicOp::FMax); break;
    case OpAtomicExchange: read_atomic(c, inst, AtomicOp::Swap); break;
    case OpAtomicCompareExchange: read_atomic(c, inst, AtomicOp::CompareSwap, 4, 5); break;
    case OpAtomicIIncrement: read_atomic(c, inst, AtomicOp::Add, 0); break;
    case OpAtomicIDecrement: read_atomic(c, inst, AtomicOp::Sub, 0); break;
    case OpAtomicIAdd: read_atomic(c, inst, AtomicOp::Add); break;
    case OpAtomicISub: read_atomic(c, inst, AtomicOp::Sub); break;
    case OpAtomicSMin: read_atomic(c, inst, AtomicOp::MinS); break;
    case OpAtomicUMin: read_atomic(c, inst, AtomicOp::MinU); break;
    case OpAtomicSMax: read_atomic(c, inst, AtomicOp::MaxS); break;
    case OpAtomicUMax: read_atomic(c, inst, AtomicOp::MaxU); break;
    case OpAtomicAnd: read_atomic(c, inst, AtomicOp::And); break;
    case OpAtomicOr: read_atomic(c, inst, AtomicOp::Or); break;
    case OpAtomicXor: read_atomic(c, inst, AtomicOp::Xor); break;
    default: return false;
  }
  return true;
}

}  // namespace relane::spirv_reader
