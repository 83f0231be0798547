#include "passes/host/unguard_pixels.hpp"

#include <algorithm>

#include "ir/access.hpp"
#include "ir/builder.hpp"

namespace relane::passes {

using ir::Op;
using ir::Value;

namespace {

Value with_helpers(const ir::Function& function, Value predicate) {
  const auto bars_helpers = [&](Value mask) {
    return function[mask].op == Op::Not && function[function[mask].args[0]].op == Op::IsHelper;
  };
  const ir::Inst& inst = function[predicate];
  if (inst.op != Op::And) return bars_helpers(predicate) ? ir::Builder::kTrue : predicate;
  if (bars_helpers(inst.args[0])) return inst.args[1];
  return bars_helpers(inst.args[1]) ? inst.args[0] : predicate;
}

/// Whatever its address: the host or a later pass checks the bounds.
bool is_harmless_read(const ir::Inst& inst) {
  if (inst.op != Op::Load)
    return inst.op == Op::ImageSample || inst.op == Op::ImageGather || inst.op == Op::ImageLoad;
  const ir::Space space = ir::Access::unpack(inst.imm).space;
  return space == ir::Space::Storage || space == ir::Space::Uniform;
}

bool is_inside_loop(const ir::Function& function, Value value) {
  if (!function.uses(Op::Loop)) return false;
  for (Value each{1}; each.id < value.id; ++each.id) {
    if (function[each].op != Op::Loop) continue;
    if (function[each].imm > value.id) return true;
    each.id = function[each].imm;
  }
  return false;
}

}  // namespace

void unguard_pixels(ir::Function& function) {
  if (function.header.stage != ir::HostStage::Fragment) return;
  SmallVector<Value, 16> stores;
  for (const Value event : function.events) {
    ir::Inst& inst = function.code[event.id];
    if (inst.op == Op::StoreOutput) stores.push_back(event);
    if (inst.op == Op::StoreOutput || is_harmless_read(inst)) {
      inst.args[0] = with_helpers(function, inst.args[0]);
    }
  }
  // Each of eight targets, a second source and depth, once.
  constexpr size_t kMostSoleStores = 40;
  if (stores.size() > kMostSoleStores || function.header.form != ir::Form::Lane) return;
  for (const Value store : stores) {
    ir::Inst& inst = function.code[store.id];
    const auto has_same_output = [&](Value other) { return function[other].imm == inst.imm; };
    if (inst.args[0] != ir::Builder::kTrue && std::ranges::count_if(stores, has_same_output) == 1 &&
        !is_inside_loop(function, store)) {
      inst.args[0] = ir::Builder::kTrue;
    }
  }
}

}  // namespace relane::passes
