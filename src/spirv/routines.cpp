#include "spirv/routines.hpp"

#include "ir/routine.hpp"

namespace relane::spirv {

using ir::Op;
using ir::Value;

void Routines::find_calls() {
  for (Value value{1}; value.id < e_.function.size(); ++value.id) {
    const ir::Inst& inst = e_.function[value];
    const bool calls = inst.op == Op::Call || inst.op == Op::CallLoad || inst.op == Op::CallEffect;
    if (!calls || live_[value] == 0) continue;
    if (inst.imm >= routines_.size()) routines_.resize(size_t{inst.imm} + 1);
    routines_[inst.imm].some_call = value;
  }
}

/// One that touches memory takes the guest's offset too, after these, for the faults it records.
SmallVector<Value, 16> Routines::arguments_of(const ir::Inst& call) const {
  auto arguments = ir::members_of_list(e_.function, call.args[call.op == Op::Call ? 0 : 1]);
  if (call.args[2]) arguments.push_back(call.args[2]);
  return arguments;
}

bool Routines::begin(u32 number) {
  if (number >= routines_.size() || !routines_[number].some_call) return false;
  Routine& routine = routines_[number];
  const ir::Inst& call = e_.function[routine.some_call];
  result_type_ = call.type;
  SmallVector<Id, 16> types{e_.type(call.type)};
  for (const Value argument : arguments_of(call)) {
    types.push_back(e_.type(e_.function[argument].type));
  }
  if (call.op != Op::Call) types.push_back(e_.uint_type());

  Writer& writer = e_.writer;
  routine.id = writer.op(spv::OpFunction, types[0],
                         {spv::FunctionControlMaskNone, writer.function_type(types)});
  parameters_.clear();
  for (const Id type : std::span(types).subspan(1)) {
    parameters_.push_back(writer.op(spv::OpFunctionParameter, type, {}));
  }
  if (call.op != Op::Call) {
    e_.set_caller_offset(parameters_.back());
    parameters_.pop_back();
  }
  outer_scope_ = e_.open_scope();
  e_.label(writer.new_id());
  return true;
}

void Routines::end() {
  if (result_type_ == ir::kVoid) {
    e_.writer.effect(spv::OpReturn, {});
  } else {
    e_.writer.effect(spv::OpReturnValue, {result_});
  }
  e_.writer.effect(spv::OpFunctionEnd, {});
  e_.close_scope(outer_scope_);
  e_.set_caller_offset(0);
}

void Routines::emit_return(const ir::Inst& inst) {
  if (result_type_ == ir::kVoid) return;
  SmallVector<Id, 16> parts;
  for (const Value part : ir::members_of_list(e_.function, inst.args[0])) {
    parts.push_back(e_.get(part));
  }
  result_ = parts.size() == 1
                ? parts[0]
                : e_.writer.op(spv::OpCompositeConstruct, e_.type(result_type_), {}, parts);
}

void Routines::emit_call(Value value) {
  const ir::Inst& call = e_.function[value];
  SmallVector<Id, 16> arguments;
  for (const Value argument : arguments_of(call)) arguments.push_back(e_.get(argument));
  if (call.op != Op::Call) arguments.push_back(e_.guest_offset(value));
  const Id result =
      e_.writer.op(spv::OpFunctionCall, e_.type(call.type), {routines_[call.imm].id}, arguments);
  if (call.type != ir::kVoid) e_.define(value, result);
}

void Routines::emit(Value value) {
  const ir::Inst& inst = e_.function[value];
  switch (inst.op) {
    case Op::Parameter:
      return e_.define(value,
                       inst.imm == ir::kSlotParameter ? parameters_.back() : parameters_[inst.imm]);
    case Op::Return: return emit_return(inst);
    case Op::List: return;
    default: return emit_call(value);
  }
}

}  // namespace relane::spirv
