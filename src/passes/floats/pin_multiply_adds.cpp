#include "passes/floats/pin_multiply_adds.hpp"

#include <vector>

namespace relane::passes {

using ir::Op;
using ir::Value;

namespace {

bool places_vertex(const ir::Inst& inst) {
  if (inst.op != Op::StoreOutput) return false;
  const ir::OutputKind kind = ir::Output::unpack(inst.imm).kind;
  return kind == ir::OutputKind::Position || kind == ir::OutputKind::ClipDistance ||
         kind == ir::OutputKind::CullDistance;
}

}  // namespace

void pin_multiply_adds(ir::Function& function) {
  for (ir::Inst& inst : function.code) {
    if (inst.op == Op::FMad) inst.flags |= ir::kExact;
  }
}

void pin_positions(ir::Function& function) {
  if (!function.uses(Op::FMad)) return;
  // What goes on to another stage may yet become a position.
  if (function.header.feeds_stages) return pin_multiply_adds(function);
  if (function.header.stage == ir::HostStage::Fragment || !function.uses(Op::StoreOutput)) return;
  ir::ValueMap<u8> reached(function);
  std::vector<Value> pending;
  const auto reach = [&](Value value) {
    if (!value || reached[value] != 0) return;
    reached[value] = 1;
    pending.push_back(value);
  };
  for (Value value{1}; value.id < function.size(); ++value.id) {
    if (places_vertex(function[value])) reach(value);
  }
  while (!pending.empty()) {
    ir::Inst& inst = function.code[pending.back().id];
    pending.pop_back();
    if (inst.op == Op::FMad) inst.flags |= ir::kExact;
    for (const Value operand : inst.args) reach(operand);
    // These name the marker whose condition chooses their value.
    if (inst.op == Op::Phi || inst.op == Op::Exit || inst.op == Op::Loop) reach(Value{inst.imm});
  }
}

}  // namespace relane::passes
