#include "spirv/emit.hpp"

#include "ir/liveness.hpp"
#include "ir/routine.hpp"
#include "spirv/arithmetic.hpp"
#include "spirv/core_ops.hpp"
#include "spirv/emitter.hpp"
#include "spirv/faults.hpp"
#include "spirv/images.hpp"
#include "spirv/memory.hpp"
#include "spirv/private_arrays.hpp"
#include "spirv/regions.hpp"
#include "spirv/routines.hpp"
#include "spirv/stages/inputs.hpp"
#include "spirv/stages/links.hpp"
#include "spirv/stages/models.hpp"

namespace relane::spirv {
namespace {

class ModuleEmitter {
 public:
  ModuleEmitter(const ir::Function& function, const EmitOptions& options, u32 next_stage_inputs,
                Approximations& approximations, Module& module)
      : e_(function, options, approximations, module),
        live_(ir::find_live(function)),
        regions_(e_, live_, faults_),
        inputs_(e_, live_),
        outputs_(e_, live_),
        next_stage_inputs_(next_stage_inputs),
        guest_file_(options.guest_offsets ? e_.writer.string("guest") : 0) {}

  Result<void> run() {
    Writer& writer = e_.writer;
    writer.code().reserve(size_t{e_.function.size()} * 8);
    if (e_.function.uses(ir::Op::Called)) emit_routines();
    const Id void_type = e_.type(ir::kVoid);
    writer.effect(spv::OpFunction, {void_type, writer.entry_point(), spv::FunctionControlMaskNone,
                                    writer.type(spv::OpTypeFunction, {void_type})});
    e_.label(writer.new_id());
    if (e_.function.uses(ir::Op::ArrayLoad) || e_.function.uses(ir::Op::ArrayStore))
      arrays_.declare();
    if (e_.function.header.stage == ir::HostStage::Mesh) begin_mesh(e_);
    faults_.begin_entry_point();
    emit_range(1, e_.function.size());
    faults_.check_other_loops();
    e_.set_current({});
    mark_offset(ir::kNoOffset);
    const spv::ExecutionModel model = finish_stage();
    arithmetic_.finish();
    writer.effect(spv::OpReturn, {});
    writer.effect(spv::OpFunctionEnd, {});
    faults_.finish();
    // The highest id that SPIR-V's universal limits allow.
    constexpr Id kLastId = 0x3f'fffe;
    if (e_.function.too_large || writer.last_id() > kLastId) {
      e_.refuse("the translation grows too large", ErrorKind::LimitExceeded);
    }
    if (e_.refusal()) return tl::unexpected(*e_.refusal());
    e_.module.spirv = writer.finish(model);
    return {};
  }

 private:
  void emit_range(u32 first, u32 end) {
    for (ir::Value value{first}; value.id < end; ++value.id) {
      const bool starts_run = ir::group_of(e_.function[value].op) == ir::Group::Arithmetic;
      if (starts_run && guest_file_ == 0) value = arithmetic_.emit_run(value, live_);
      if (value.id == end) break;
      if (live_[value] != 0 && !ir::is_constant(e_.function[value].op)) emit_live(value);
    }
  }

  /// Leaves them dead, so that the entry point passes over them.
  void emit_routines() {
    const ir::Function& function = e_.function;
    routines_.find_calls();
    for (ir::Value head{1}; head.id < function.size(); ++head.id) {
      if (!ir::is_routine(function, head)) continue;
      const ir::Value called = function[head].args[0];
      const ir::Value end_of_body{function[head].imm};
      if (routines_.begin(function[called].imm)) {
        emit_range(head.id + 1, end_of_body.id);
        routines_.end();
      }
      live_[called] = 0;
      for (ir::Value inner = head; inner.id <= function[end_of_body].imm; ++inner.id) {
        live_[inner] = 0;
      }
    }
  }

  void mark_offset(u32 offset) {
    if (guest_file_ == 0) return;
    if (offset == ir::kNoOffset) return e_.writer.effect(spv::OpNoLine, {});
    e_.writer.effect(spv::OpLine, {guest_file_, offset, 0});
  }

  void emit_live(ir::Value value) {
    const ir::Inst& inst = e_.function[value];
    e_.set_current(value);
    mark_offset(e_.function.offsets[value.id]);
    const bool guarded = has(inst.op, ir::kPredicated) && !has(inst.op, ir::kNeedsQuad) &&
                         !e_.function.is_constant(inst.args[0], 1) && inst.op != ir::Op::ArrayLoad;
    if (guarded) regions_.begin_guard(inst.args[0]);
    emit_operation(value, inst.op);
    if (guarded) regions_.end_guard(value);
  }

  void emit_operation(ir::Value value, ir::Op op) {
    switch (ir::group_of(op)) {
      case ir::Group::Core:
        if (has(op, ir::kControl)) return regions_.emit(value);
        if (op == ir::Op::Halves) return arithmetic_.emit(value);
        if (op == ir::Op::Fault) return faults_.emit(value);
        if (has(op, ir::kCrossLane)) faults_.check_subgroup(value);
        return has(op, ir::kRegroups) ? emit_structure(e_, value) : emit_invocation_op(e_, value);

      case ir::Group::Arithmetic: return arithmetic_.emit(value);

      case ir::Group::Memory: return emit_memory(e_, variables_, value);

      case ir::Group::Image:
        if (has(op, ir::kEffect)) e_.require_stores();
        return images_.emit(value);

      case ir::Group::Stage:
        if (ir::info(op).immediate == ir::Immediate::Link) return links_.emit(value);
        return has(op, ir::kEffect) ? outputs_.emit(value) : inputs_.emit(value);

      case ir::Group::Private: return arrays_.emit(value);

      case ir::Group::Routine: return routines_.emit(value);

      case ir::Group::Usc: return e_.refuse("a PowerVR operation", ErrorKind::Internal);
    }
  }

  spv::ExecutionModel finish_stage() {
    const ir::HostStage stage = e_.function.header.stage;
    if (stage == ir::HostStage::Compute) return finish_compute(e_);
    if (stage == ir::HostStage::Fragment) return finish_fragment(e_, outputs_);
    links_.declare_outputs();
    outputs_.declare_locations(next_stage_inputs_);
    switch (stage) {
      case ir::HostStage::TessControl: return finish_tess_control(e_);
      case ir::HostStage::TessEval: return finish_tess_eval(e_);
      case ir::HostStage::Geometry: return finish_geometry(e_);
      case ir::HostStage::Mesh: return finish_mesh(e_);
      default: return spv::ExecutionModelVertex;
    }
  }

  Emitter e_;
  Arithmetic arithmetic_{e_};
  ir::Liveness live_;
  Faults faults_{e_};
  Regions regions_;
  MemoryVariables variables_{e_, live_};
  PrivateArrays arrays_{e_, live_};
  Routines routines_{e_, live_};
  Images images_{e_};
  StageInputs inputs_;
  StageOutputs outputs_;
  StageLinks links_{e_};
  u32 next_stage_inputs_;
  Id guest_file_;
};

}  // namespace

Result<void> emit_module(const ir::Function& function, const EmitOptions& options,
                         u32 next_stage_inputs, Approximations& approximations, Module& module) {
  return ModuleEmitter(function, options, next_stage_inputs, approximations, module).run();
}

}  // namespace relane::spirv
