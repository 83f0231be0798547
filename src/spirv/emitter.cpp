#include "spirv/emitter.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relane::spirv {

using ir::Op;

Emitter::Emitter(const ir::Function& source, const EmitOptions& target, Approximations& allowed,
                 Module& result)
    : function(source),
      host(target.host),
      layout(target.layout),
      approximations(allowed),
      module(result),
      records_(source) {}

Id Emitter::scalar_type(ir::Scalar scalar, View view) {
  if (scalar == ir::Scalar::Void) return writer.type(spv::OpTypeVoid);
  if (scalar == ir::Scalar::Bool) return writer.type(spv::OpTypeBool);
  const bool wide = scalar == ir::Scalar::B64;
  if (view == View::Float) {
    if (wide) {
      require(Feature::Float64);
      writer.capability(spv::CapabilityFloat64);
    }
    return writer.type(spv::OpTypeFloat, {wide ? 64U : 32U});
  }
  if (!wide) return writer.type(spv::OpTypeInt, {32, 0});
  if (view == View::Pair || !host.features.has(Feature::Int64)) return uint_type(2);
  require(Feature::Int64);
  writer.capability(spv::CapabilityInt64);
  return writer.type(spv::OpTypeInt, {64, 0});
}

Id Emitter::vector_type(ir::Type type, View view) {
  const Id element = this->type(type.element(), view);
  // Only a routine's result is wider than a vector can be.
  if (type.count > 4) return writer.type(spv::OpTypeArray, {element, uint_constant(type.count)});
  return writer.type(spv::OpTypeVector, {element, type.count});
}

Id Emitter::constant_in(ir::Value value, View view) {
  const ir::Inst& inst = function[value];
  const Id result_type = type(inst.type, view);
  if (inst.op == Op::Const) {
    if (inst.type == ir::kBool) {
      return writer.constant(inst.imm != 0 ? spv::OpConstantTrue : spv::OpConstantFalse,
                             result_type);
    }
    return inst.imm < small_constants_.size() && view == View::Uint
               ? uint_constant(inst.imm)
               : writer.distinct_constant(result_type, inst.imm);
  }
  if (const auto bits = function.constant64(value)) {
    const u32 low = low_half(*bits);
    const u32 high = high_half(*bits);
    if (result_type != uint_type(2))
      return writer.constant(spv::OpConstant, result_type, {low, high});
    return writer.constant(spv::OpConstantComposite, result_type,
                           {uint_constant(low), uint_constant(high)});
  }
  if (inst.op != Op::Undef) refuse("a value is used before it is emitted", ErrorKind::Internal);
  return writer.constant(spv::OpUndef, result_type);
}

[[gnu::flatten, gnu::noinline]] Id Emitter::convert(ir::Value value, View view) {
  Record& record = records_[value];
  if (record.cast != 0 && record.cast_view == view && scope_open_[record.cast_scope] != 0) {
    return record.cast;
  }
  if (record.is_constant) {
    record.cast_view = view;
    return record.cast = constant_in(value, view);
  }
  if (record.id == 0) {
    record.is_constant = true;
    return record.id = constant_in(value, record.view = view);
  }
  const ir::Type value_type = function[value].type;
  const Id wanted = type(value_type, view);
  if (wanted == type(value_type, record.view)) return record.id;
  record.cast = writer.op(spv::OpBitcast, wanted, {record.id});
  record.cast_view = view;
  record.cast_scope = scope_;
  return record.cast;
}

Id Emitter::load_builtin(spv::BuiltIn builtin, Id type) {
  Id variable = 0;
  for (const auto& [known, id] : builtins_) {
    if (known == builtin) variable = id;
  }
  if (variable == 0) {
    variable = writer.variable(spv::StorageClassInput, type);
    writer.decorate(variable, spv::DecorationBuiltIn, {static_cast<u32>(builtin)});
    if (function.header.stage == ir::HostStage::Fragment && type == uint_type()) {
      writer.decorate(variable, spv::DecorationFlat);
    }
    builtins_.emplace_back(builtin, variable);
  }
  return writer.op(spv::OpLoad, type, {variable});
}

[[gnu::noinline]] void Emitter::refuse_for_lack_of(Feature feature) {
  refuse(fmt::format("this needs the host feature {}", feature_name(feature)),
         ErrorKind::MissingFeature);
}

bool Emitter::has_many_wave_barriers() {
  constexpr std::ptrdiff_t kFew = 4;
  if (!has_many_wave_barriers_) {
    has_many_wave_barriers_ =
        std::ranges::count(function.events, Op::WaveBarrier,
                           [&](ir::Value event) { return function[event].op; }) > kFew;
  }
  return *has_many_wave_barriers_;
}

void Emitter::require_stores() {
  if (function.header.stage == ir::HostStage::Compute) return;
  require(function.header.stage == ir::HostStage::Fragment ? Feature::FragmentStores
                                                           : Feature::VertexStores);
}

[[gnu::noinline]] void Emitter::refuse(std::string message, ErrorKind kind) {
  if (refusal_) return;
  refusal_ = Error{.kind = kind, .message = std::move(message)};
  const u32 offset = function.offsets[current_.id];
  if (offset != ir::kNoOffset) refusal_->offset = offset;
}

void Emitter::label(Id id) {
  writer.effect(spv::OpLabel, {id});
  label_ = id;
}

u32 Emitter::open_scope() {
  const u32 outer = scope_;
  scope_ = static_cast<u32>(scope_open_.size());
  scope_open_.push_back(1);
  return outer;
}

void Emitter::close_scope(u32 outer) {
  scope_open_[scope_] = 0;
  scope_ = outer;
}

}  // namespace relane::spirv
