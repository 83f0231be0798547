// Variables and access chains, and loads and stores of what lives in cells.
#include <algorithm>

#include "ir/memory.hpp"
#include "spirv_reader/buffers.hpp"
#include "spirv_reader/opaque.hpp"

namespace relane::spirv_reader {
namespace {

Entry cell_variable(Context& c, const Instruction& inst, Id pointee) {
  const auto first = static_cast<u32>(c.cells.size());
  const Values blank = c.undefined(pointee);
  const bool input = spv::StorageClass(inst[0]) == spv::StorageClass::Input;
  const Values initial = input             ? load_input(c, inst.result, pointee)
                         : inst.size() > 1 ? c.values(inst[1])
                                           : blank;
  c.require(c.same_types(initial, blank), "a variable does not start with its declared type");
  for (u32 i = 0; input && i < initial.size(); ++i) c.inputs[first + i] = initial[i];
  c.cells.insert(c.cells.end(), initial.begin(), initial.end());
  c.stored.resize(c.cells.size(), inst.size() > 1);
  return {inst.type, {c.b.constant(first), c.b.constant(0)}, Place{pointee, {}, {first}}};
}

void read_variable(Context& c, const Instruction& inst) {
  using enum spv::StorageClass;
  const Id pointee = c.type(inst.type).element;
  switch (static_cast<spv::StorageClass>(inst[0])) {
    case Private:
    case Function:
      if (pointee < c.needs_scratch.size() && c.needs_scratch[pointee]) {
        return c.define(inst.result, packed_variable(c, inst, pointee, ir::Space::Scratch));
      }
      [[fallthrough]];
    case Input:
    case Output: return c.define(inst.result, cell_variable(c, inst, pointee));
    case Uniform:
    case StorageBuffer:
    case PushConstant: return c.define(inst.result, buffer_variable(c, inst, pointee));
    case UniformConstant: return c.define(inst.result, opaque_variable(c, inst, pointee));
    case Workgroup:
      // In another stage it belongs to another entry point.
      if (!c.is(ir::HostStage::Compute)) return;
      return c.define(inst.result, packed_variable(c, inst, pointee, ir::Space::Shared));
    default: return c.refuse(fmt::format("storage class {}", inst[0]));
  }
}

void step_in_cells(Context& c, Entry& pointer, Value index) {
  Place& place = *pointer.place;
  const Type& whole = c.type(place.pointee);
  std::vector<u32> steps;
  if (const std::optional<u32> known = c.b.function().constant(index);
      known && (*known < whole.count || !whole.members.empty())) {
    steps = {c.first_scalar(whole, *known)};
    place.pointee = whole.part(*known);
    pointer.values[0] = c.b.add(pointer.values[0], steps[0]);
  } else {
    c.require(whole.members.empty(), "a member's index is not a constant");
    place.pointee = whole.element;
    for (u32 i = 0; i < whole.count && !c.failed(); ++i) steps.push_back(c.first_scalar(whole, i));
    pointer.values[0] = c.b.add(pointer.values[0], c.b.mul(index, c.type(whole.element).size));
  }
  std::vector<u32> cells;
  for (const u32 cell : place.cells) {
    for (const u32 step : steps) cells.push_back(cell + step);
  }
  place.cells = std::move(cells);
}

void read_access_chain(Context& c, const Instruction& inst) {
  Entry pointer = use_pointer(c, inst[0]);
  const bool has_element = inst.opcode == spv::Op::OpPtrAccessChain;
  for (u32 i = 1; i < inst.size() && !c.failed(); ++i) {
    const Value index = c.values(inst[i], 1)[0];
    const bool moves_whole = has_element && i == 1;
    if (!c.require(c.b.type_of(index) != ir::kBool &&
                       (moves_whole || !c.type(pointer.place->pointee).is_scalar()),
                   "an index does not fit what it indexes")) {
      break;
    }
    if (moves_whole) {
      step_over_elements(c, pointer, index);
    } else if (pointer.place->opaque) {
      step_in_descriptors(c, pointer, ir::low_word(c.b, index));
    } else if (pointer.place->space) {
      step_in_buffer(c, pointer, index);
    } else {
      step_in_cells(c, pointer, ir::low_word(c.b, index));
    }
  }
  pointer.type = inst.type;
  c.define(inst.result, std::move(pointer));
}

/// Calls `visit(cells, chosen)` for each thing that the pointer may name. An index that is known
/// only as the shader runs becomes a chain of selects.
template <typename Visit>
void for_each_candidate(Context& c, const Entry& pointer, const Values& shape, const Visit& visit) {
  const std::vector<u32>& candidates = pointer.place->cells;
  for (const u32 first : candidates) {
    c.spend(shape.size());
    c.require(first + shape.size() <= c.cells.size() &&
                  c.same_types(shape, std::span(c.cells).subspan(first, shape.size())),
              "a pointer is used with the wrong type, or outside its function");
    if (c.failed()) return;
    visit(first, candidates.size() == 1 ? ir::Builder::kTrue : c.b.eq(pointer.values[0], first));
  }
}

Values load_through(Context& c, const Entry& pointer) {
  if (pointer.place->opaque) return load_opaque(c, pointer);
  if (pointer.place->space) return load_buffer(c, pointer);
  return load_cells(c, pointer, [&](u32 cell) { return c.cells[cell]; });
}

Entry pointer_to_load(Context& c, const Instruction& load) {
  using enum spv::MemoryAccessMask;
  Entry pointer = use_pointer(c, load[0]);
  pointer.place->coherent |=
      (load[1] & u32(Volatile | MakePointerVisible | NonPrivatePointer)) != 0;
  return pointer;
}

/// Marks the large arrays that an access chain indexes as the shader runs.
void mark_indexed_arrays(Context& c, const Instruction& chain) {
  // Up to here, a chain of selects is cheaper than memory.
  constexpr u32 kMostSelected = 64;
  const Id pointer = c.module.definition(chain[0]).type;
  Id id = c.has_type(pointer) ? c.type(pointer).element : 0;
  for (u32 i = 1; i < chain.size() && c.has_type(id); ++i) {
    const Values& index = c.entry(chain[i]).values;
    const std::optional<u32> known =
        index.empty() ? std::nullopt : c.b.function().constant(index[0]);
    const Type& type = c.type(id);
    if (!known && type.size > kMostSelected) c.needs_scratch[id] = true;
    id = type.part(known.value_or(0));
  }
}

}  // namespace

void find_scratch_types(Context& c) {
  using enum spv::Op;
  c.needs_scratch.resize(c.module.id_bound());
  for (const Instruction& inst : c.module.instructions()) {
    if (inst.opcode == OpAccessChain || inst.opcode == OpInBoundsAccessChain) {
      mark_indexed_arrays(c, inst);
    }
  }
  // A type comes after its parts.
  for (const Instruction& inst : c.module.instructions()) {
    if ((inst.opcode != OpTypeArray && inst.opcode != OpTypeStruct) || !c.has_type(inst.result)) {
      continue;
    }
    const Type& type = c.type(inst.result);
    if (type.size > kMaxScalars || c.needs_scratch[type.element] ||
        std::ranges::any_of(type.members,
                            [&](Id member) { return bool{c.needs_scratch[member]}; })) {
      c.needs_scratch[inst.result] = true;
    }
  }
}

Values load_cells(Context& c, const Entry& pointer, const std::function<Value(u32)>& content) {
  Values values = c.undefined(pointer.place->pointee);
  for_each_candidate(c, pointer, values, [&](u32 first, Value chosen) {
    for (u32 i = 0; i < values.size(); ++i) {
      values[i] = c.b.select(chosen, content(first + i), values[i]);
    }
  });
  return values;
}

void store_through(Context& c, const Entry& pointer, const Values& values) {
  if (!c.require(c.same_types(values, c.undefined(pointer.place->pointee)),
                 "a stored value has the wrong type")) {
    return;
  }
  if (!c.require(!pointer.place->opaque, "a descriptor is written")) return;
  if (pointer.place->space) return store_buffer(c, pointer, values);
  for_each_candidate(c, pointer, values, [&](u32 first, Value chosen) {
    for (u32 i = 0; i < values.size(); ++i) {
      c.cells[first + i] = c.b.select(chosen, values[i], c.cells[first + i]);
      if (first + i < c.stored.size()) c.stored[first + i] = true;
    }
  });
}

Entry use_pointer(Context& c, Id id) {
  const Entry& entry = c.use(id);
  if (const Type& type = c.type(entry.type); !entry.place && type.kind == spv::Op::OpTypePointer) {
    return {entry.type,
            {c.scalar(id, ir::kB64), c.b.constant(0)},
            Place{type.element, ir::Space::Global}};
  }
  c.require(entry.place.has_value(), "an operand is not a pointer");
  return c.failed() ? Entry{0, {c.b.constant(0), c.b.constant(0)}, Place{}} : entry;
}

bool read_memory(Context& c, const Instruction& inst) {
  using enum spv::Op;
  switch (inst.opcode) {
    case OpVariable: read_variable(c, inst); break;
    case OpAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsAccessChain: read_access_chain(c, inst); break;
    case OpCopyObject:
      if (!c.entry(inst[0]).place) return false;
      c.define(inst.result, c.use(inst[0]));
      break;
    case OpLoad: c.define(load_through(c, pointer_to_load(c, inst))); break;
    case OpStore: store_through(c, use_pointer(c, inst[0]), c.values(inst[1])); break;
    case OpCopyMemory:
      store_through(c, use_pointer(c, inst[0]), load_through(c, use_pointer(c, inst[1])));
      break;
    default: return read_buffer_instruction(c, inst);
  }
  return true;
}

}  // namespace relane::spirv_reader
