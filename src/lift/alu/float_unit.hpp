#pragma once

#include <initializer_list>

#include "ir/float_math.hpp"
#include "lift/alu/operands.hpp"

namespace relane::lift {

/// What an operation does with denormals.
enum class Denormals : u8 { AsModeSays, Flushed, Kept, KeptInResult };

/// Float arithmetic under the guest's MODE and the caller's policy. An f16 is worked on as an f32,
/// which is long enough that rounding twice does no harm except to a fused multiply-add.
class FloatUnit : public ir::FloatMath {
 public:
  /// `type` is that of the arithmetic.
  FloatUnit(Operands& sources, isa::Type type, Denormals denormals = Denormals::AsModeSays)
      : FloatUnit(sources, type, denormals, sources.context.mode()) {}

  Operands& operands;
  ir::Builder& b;
  const isa::Mode mode;
  const bool strict;

  /// As an f32 or f64, with its modifiers.
  ir::Value source(u32 i);

  /// For an operation whose result is the same for a denormal as for a zero.
  ir::Value coarse_source(u32 i) { return modified(operands.selected(i), i); }

  /// A sum, a product or a fused multiply-add, flushed if MODE says so.
  ir::Value rounded(ir::Op op, ir::Value x, ir::Value y = {}, ir::Value z = {}) const;
  /// x times two to any power, flushed if MODE says so.
  ir::Value rounded_scale(ir::Value x, ir::Value exponent) const;

  /// The bits for `dst`, after the output modifiers, of a result that no rounding mode changes.
  ir::Value finish(ir::Value result);
  /// The same for one that was rounded to nearest; refuses any other mode.
  ir::Value finish_rounded(ir::Value result) {
    require_nearest(operands.instruction.dst.type);
    return finish(result);
  }
  bool flushes_result() const { return !is_half(type_) && !keeps_output(type_); }
  void require_nearest(isa::Type type) const;
  isa::Rounding rounding(isa::Type type) const {
    return type == isa::Type::F32 ? mode.rounding32() : mode.rounding16_64();
  }

  /// An f32 rounded to an f16: towards zero if asked, otherwise to nearest.
  ir::Value to_half(ir::Value x, isa::Rounding rounding = isa::Rounding::NearestEven);
  /// Where MODE makes an f16 saturate, an infinity that none of `sources` brought is an overflow.
  ir::Value overflowing(ir::Value result, std::initializer_list<ir::Value> sources) const;
  /// As the instruction's clamp bit asks.
  ir::Value clamped(ir::Value result);
  /// For the bits of an f16, or an f32 or f64.
  ir::Value flushed(ir::Value x, isa::Type type);

  static constexpr bool is_half(isa::Type type) {
    return type == isa::Type::F16 || type == isa::Type::PkF16;
  }

 private:
  FloatUnit(Operands& sources, isa::Type type, Denormals denormals, isa::Mode current);

  bool keeps_input(isa::Type type) const;
  bool keeps_output(isa::Type type) const;
  ir::Value modified(ir::Value x, u32 i);
  ir::Value scaled(ir::Value result, isa::Type type);

  isa::Type type_;
  Denormals denormals_;
};

}  // namespace relane::lift
