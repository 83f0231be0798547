#include "resources/trace/known_values.hpp"

#include <optional>

#include "ir/access.hpp"
#include "ir/fold/fold.hpp"
#include "resources/trace/late_loads.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;

/// With user data and buffers, they fit the smallest uniform buffer that Vulkan allows.
constexpr u32 kMostLoadedDwords = 3072;

/// Those that may be known, or use what is, though their first operand is not.
constexpr auto kMattersAnyway = [] {
  std::array<bool, ir::kOpCount> table{};
  for (const Op op : {Op::LoopPhi, Op::ReadFirst, Op::DescriptorWords})
    table[static_cast<u8>(op)] = true;
  return table;
}();

/// Where scalar loads stop being constants: at the first ForgetScalars, or at the outermost loop
/// around it.
u32 end_of_constant_memory(const ir::Function& function) {
  if (!function.uses(Op::ForgetScalars)) return function.size();
  for (const Value value : function.events) {
    if (function[value].op == Op::ForgetScalars) return earliest_after(function, value);
  }
  return function.size();
}

/// Nonzero for the values that some T# or S# is made from.
ir::ValueMap<u8> find_image_inputs(const ir::Function& function) {
  ir::ValueMap<u8> inputs(function);
  for (Value value{function.size() - 1}; value; --value.id) {
    const ir::Inst& inst = function[value];
    if (inst.op != Op::DescriptorWords && inputs[value] == 0) continue;
    for (const Value arg : inst.args) inputs[arg] = 1;
    if (inst.op == Op::Phi) inputs[function[Value{inst.imm}].args[0]] = 1;
  }
  return inputs;
}

}  // namespace

bool is_computable(const ir::Function& function, const ir::Inst& inst) {
  if (ir::group_of(inst.op) == ir::Group::Core || !has(inst.op, ir::kPure) ||
      has(inst.op, ir::kFloat))
    return false;
  if (inst.type.count != 1 || !inst.args[0]) return false;
  if (function[inst.args[0]].type == ir::kB64) return ir::evaluate64(inst.op, 1, 1).has_value();
  return inst.type != ir::kB64 && ir::evaluate(inst.op, {1, 1, 1, 1}).has_value();
}

Value passed_operand(const ir::Function& function, const ir::Inst& inst) {
  if (inst.type.count != 1) return {};
  switch (inst.op) {
    case Op::Exit:
    case Op::ReadLane:
    case Op::Shuffle: return inst.args[0];
    case Op::ReadFirst: return inst.args[1];
    case Op::Phi:
      if (function[inst.args[0]].op == Op::Undef) return inst.args[1];
      return function[inst.args[1]].op == Op::Undef ? inst.args[0] : Value{};
    default: return {};
  }
}

KnownValues find_known_values(const ir::Function& function, const ir::Liveness& live) {
  constexpr u8 kConstant = 1;
  constexpr u8 kDerived = 3;
  KnownValues result{ir::ValueMap<u8>(function)};
  ir::ValueMap<u8>& known = result.map;
  const u32 memory_end = end_of_constant_memory(function);
  u32 loaded = 0;
  std::optional<ir::ValueMap<u8>> image_inputs;
  PointerStores stores(function);
  const auto can_load = [&](Value value, bool coherent) {
    if (coherent || value.id >= memory_end) return false;
    loaded += function[value].type.count;
    if (loaded <= kMostLoadedDwords && !stores.may_precede(value)) return true;
    // The shader can load the rest for itself, but can't bind an image.
    if (!image_inputs) image_inputs = find_image_inputs(function);
    return (*image_inputs)[value] != 0;
  };
  const auto follows_from_operands = [&](Value value, const ir::Inst& inst) {
    switch (inst.op) {
      case Op::UserData:
      case Op::DrawValue:
      case Op::CodeAddress:
      case Op::Pack:
      case Op::Low:
      case Op::High:
      case Op::Compose:
      case Op::Component: return true;
      case Op::Select: return inst.type.count == 1;
      case Op::Phi: return inst.type.count == 1 && known[function[Value{inst.imm}].args[0]] != 0;
      case Op::Load: {
        const auto access = ir::Access::unpack(inst.imm);
        return access.space == ir::Space::Constant && can_load(value, access.coherent);
      }
      case Op::ScalarBufferLoad:
        return can_load(value, ir::BufferAccess::unpack(inst.imm).coherent);
      default: return is_computable(function, inst);
    }
  };

  u8* const out = &known[Value{}];
  out[0] = kConstant;
  const ir::Inst* inst = function.code.data() + 1;
  const u8* const is_live = &live[Value{}];
  for (size_t id = 1, end = function.size(); id < end; ++id, ++inst) {
    if (is_live[id] == 0) continue;
    const auto [x, y, z, w] = inst->args;
    const u8 any = out[x.id] | out[y.id] | out[z.id] | out[w.id];
    // The usual case: it depends on the lane, and at most on constants besides.
    if (any != kDerived && out[x.id] == 0 && !kMattersAnyway[static_cast<u8>(inst->op)]) continue;
    if (ir::is_constant(inst->op)) {
      out[id] = kConstant;
      continue;
    }
    if (any != kDerived && inst->type == ir::kVoid) continue;
    const Value value{static_cast<u32>(id)};
    const Value passed = passed_operand(function, *inst);
    const bool all = (out[x.id] & out[y.id] & out[z.id] & out[w.id]) != 0;
    if (passed ? known[passed] != 0 : all && follows_from_operands(value, *inst)) {
      out[id] = kDerived;
      result.derived.push_back(value);
    } else if (any == kDerived || inst->op == Op::LoopPhi || inst->op == Op::DescriptorWords) {
      result.users.push_back(value);
    }
  }
  return result;
}

}  // namespace relane::resources
