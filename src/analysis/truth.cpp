#include "analysis/truth.hpp"

namespace relane::analysis {

using ir::Op;

// In program order, so that variables are too, and so that a long chain needs no recursion.
void Truth::catch_up(ir::Value value) {
  const auto first = static_cast<u32>(bdds_.size());
  if (value.id >= bdds_.capacity()) bdds_.reserve(function_->code.capacity());
  Bdd* out = bdds_.extend(value.id + 1 - first);
  const ir::Inst* inst = &(*function_)[ir::Value{first}];
  for (const Bdd* const end = bdds_.end(); out != end; ++out, ++inst) {
    *out = inst->type == ir::kBool ? derive(ir::Value{static_cast<u32>(out - bdds_.data())})
                                   : Bdd::False;
  }
}

Bdd Truth::derive(ir::Value value) {
  const ir::Inst& inst = (*function_)[value];
  const auto arg = [&](u32 i) { return bdds_[inst.args[i].id]; };
  switch (inst.op) {
    case Op::Const: return inst.imm != 0 ? Bdd::True : Bdd::False;
    case Op::Not: return BddTable::negate(arg(0));
    case Op::And: return table_.both(arg(0), arg(1));
    case Op::Or: return table_.either(arg(0), arg(1));
    case Op::Xor: return BddTable::negate(table_.same(arg(0), arg(1)));
    case Op::Select: return table_.choose(arg(0), arg(1), arg(2));
    case Op::Phi:
      return table_.choose(bdds_[(*function_)[ir::Value{inst.imm}].args[0].id], arg(0), arg(1));
    case Op::Any:
    case Op::QuadAny: return table_.either(arg(0), variable_for(value));
    default: return variable_for(value);
  }
}

Bdd Truth::variable_for(ir::Value value) {
  const Bdd variable = table_.new_variable();
  while (sources_.size() < table_.variable_count()) sources_.push_back({});
  sources_.push_back(value);
  return variable;
}

}  // namespace relane::analysis
