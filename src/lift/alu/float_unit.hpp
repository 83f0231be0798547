#pragma once

#include <initializer_list>

#include "ir/float_math.hpp"
#include "ir/soft_float.hpp"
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
  const ModeView mode;
  const bool strict;

  /// As an f32 or f64, with its modifiers.
  ir::Value source(u32 i);

  /// For an operation whose result is the same for a denormal as for a zero.
  ir::Value coarse_source(u32 i) { return modified(operands.selected(i), i); }

  /// A sum, a product, a fused multiply-add or a narrowed f64, rounded and flushed as MODE says.
  ir::Value rounded(ir::Op op, ir::Value x, ir::Value y = {}, ir::Value z = {}) const;
  /// x times two to any power, likewise.
  ir::Value rounded_scale(ir::Value x, ir::Value exponent) const;

  /// The bits for `dst`, after the output modifiers.
  ir::Value finish(ir::Value result) { return finish(result, false); }
  /// The same for a function that the guest only approximates, whatever the rounding mode.
  ir::Value finish_approximate(ir::Value result) { return finish(result, true); }
  bool flushes_result() const { return !is_half(type_) && !keeps_output(type_); }

  /// Hosts round only to nearest, so any other mode takes `soft`.
  bool is_directed() const { return rounding(type_) != isa::Rounding::NearestEven; }
  ir::RoundingRule rule() const {
    return {.flushes = flushes_result(), .rounding = static_cast<ir::Rounding>(rounding(type_))};
  }
  /// An f16 loses nothing by being rounded to an f32 first, in the same direction.
  ir::SoftFloat soft() const { return {b, wide() ? 64U : 32U, rule()}; }
  isa::Rounding rounding(isa::Type type) const {
    return type == isa::Type::F32 ? mode.rounding32() : mode.rounding16_64();
  }

  /// An f32 rounded to an f16.
  [[gnu::noinline]] ir::Value to_half(ir::Value x,
                                      isa::Rounding rounding = isa::Rounding::NearestEven);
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
  FloatUnit(Operands& sources, isa::Type type, Denormals denormals, ModeView current);

  bool keeps_input(isa::Type type) const;
  bool keeps_output(isa::Type type) const;
  [[gnu::noinline]] ir::Value flushed_half(ir::Value x);
  ir::Value modified(ir::Value x, u32 i);
  ir::Value finish(ir::Value result, bool is_approximate);
  [[gnu::noinline]] ir::Value scaled(ir::Value result, isa::Type type, bool is_approximate);
  [[gnu::noinline]] ir::Value directed(ir::Op op, ir::Value x, ir::Value y, ir::Value z) const;

  isa::Type type_;
  Denormals denormals_;
};

}  // namespace relane::lift
