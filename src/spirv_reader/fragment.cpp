// What only a fragment shader does: derivatives, helper lanes, and interpolation at a chosen place.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "spirv_reader/context.hpp"
#include "usc/ir_forms.hpp"

namespace relane::spirv_reader {
namespace {

bool require_fragment(Context& c) {
  return c.require(c.is(ir::HostStage::Fragment), "only a fragment shader can do this");
}

bool is_derivative(spv::Op opcode) {
  return opcode >= spv::Op::OpDPdx && opcode <= spv::Op::OpFwidthCoarse;
}

bool needs_whole_quad(const Instruction& inst) {
  using enum spv::Op;
  switch (inst.opcode) {
    case OpImageSampleImplicitLod:
    case OpImageSampleDrefImplicitLod:
    case OpImageSampleProjImplicitLod:
    case OpImageSampleProjDrefImplicitLod:
    case OpImageSparseSampleImplicitLod:
    case OpImageSparseSampleDrefImplicitLod:
    case OpImageQueryLod: return true;
    default: return is_derivative(inst.opcode);
  }
}

/// The opcodes go x, y and width: first unspecified, then fine, then coarse.
void read_derivative(Context& c, const Instruction& inst) {
  const u32 number = static_cast<u32>(inst.opcode) - static_cast<u32>(spv::Op::OpDPdx);
  const u32 precision = number / 3 == 2 ? 0 : usc::kFine;
  Values values = c.words(inst[0], c.scalars_of(inst.type).size());
  if (!require_fragment(c)) return;
  for (Value& value : values) {
    const auto along = [&](u32 axis) {
      return c.b.op_imm(Op::Derivative, precision | axis * usc::kAlongY, value);
    };
    if (number % 3 < 2) {
      value = along(number % 3);
    } else {
      const Value across = c.b.op(Op::FAbs, along(0));
      value = c.b.op(Op::FAdd, across, c.b.op(Op::FAbs, along(1)));
    }
  }
  c.define(values);
}

Value plane_at(ir::Builder& b, ir::Varying plane, const Values& point) {
  plane.at = ir::SampleAt::Centre;
  plane.vertex = 2;
  Value sum = b.op_imm(Op::PlaneTerm, plane.pack());
  for (u32 axis = 0; axis < 2; ++axis) {
    plane.vertex = axis;
    sum = b.op(Op::Fma, b.op_imm(Op::PlaneTerm, plane.pack()), point[axis], sum);
  }
  return sum;
}

/// In the coordinates that planes take.
Values chosen_point(Context& c, u32 function, Id where) {
  const bool is_sample = function == GLSLstd450InterpolateAtSample;
  const Values given = c.words(where, is_sample ? 1 : 2);
  Values point;
  for (u32 axis = 0; axis < 2; ++axis) {
    const Value offset = is_sample
                             ? c.b.op(Op::FSub, sample_position(c, given[0], axis), c.b.f32(0.5F))
                             : given[axis];
    point.push_back(c.b.op(
        Op::FAdd, usc::special_register(c.b, axis == 0 ? usc::kTileX : usc::kTileY), offset));
  }
  return point;
}

}  // namespace

bool derives_after_kills(const Module& module) {
  const auto kills = [](const Instruction& inst) {
    return inst.opcode == spv::Op::OpKill || inst.opcode == spv::Op::OpTerminateInvocation;
  };
  return std::ranges::any_of(module.instructions(), kills) &&
         std::ranges::any_of(module.instructions(), needs_whole_quad);
}

void demote(Context& c) {
  if (!require_fragment(c)) return;
  c.b.op(Op::Demote, ir::Builder::kTrue);
  c.cells[kDemotedCell] = ir::Builder::kTrue;
}

Value sample_position(Context& c, Value sample, u32 axis) {
  ir::Builder& b = c.b;
  const Value locations =
      usc::state_word(b, c.shader.registers.place_shared(usc::Content::SampleLocations, 1));
  const Value sixteenths = b.field(b.op(Op::ShrU, locations, b.shl(sample, 3)), 4 * axis, 4);
  return b.op(Op::FMul, usc::signed_to_float(b, sixteenths), b.f32(1.0F / 16));
}

Values interpolate_at(Context& c, u32 function, Id pointer, Id where) {
  ir::Builder& b = c.b;
  const bool at_centroid = function == GLSLstd450InterpolateAtCentroid;
  const Values point = at_centroid ? Values{} : chosen_point(c, function, where);
  require_fragment(c);
  const Entry input = use_pointer(c, pointer);
  c.require(!input.place->cells.empty(), "only an input can be interpolated");
  return load_cells(c, input, [&](u32 cell) {
    const auto found = c.inputs.find(cell);
    if (!c.require(found != c.inputs.end() && b[found->second].op == Op::LoadInput,
                   "only an input can be interpolated")) {
      return c.cells[cell];
    }
    auto varying = ir::Varying::unpack(b[found->second].imm);
    if (varying.interpolation == ir::Interpolation::Flat) return found->second;
    if (at_centroid) {
      varying.at = ir::SampleAt::Centroid;
      return b.op_imm(Op::LoadInput, varying.pack());
    }
    const Value value = plane_at(b, varying, point);
    if (varying.interpolation == ir::Interpolation::Linear) return value;
    return b.op(Op::FDiv, value, plane_at(b, {.location = usc::kInverseWLocation}, point));
  });
}

bool read_fragment_instruction(Context& c, const Instruction& inst) {
  if (is_derivative(inst.opcode)) {
    read_derivative(c, inst);
  } else if (inst.opcode == spv::Op::OpDemoteToHelperInvocation) {
    demote(c);
  } else if (inst.opcode != spv::Op::OpIsHelperInvocationEXT) {
    return false;
  } else if (require_fragment(c)) {
    c.define({c.b.bit_or(c.b.op(Op::IsHelper), c.cells[kDemotedCell])});
  }
  return true;
}

}  // namespace relane::spirv_reader
