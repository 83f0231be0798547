// Arithmetic on the two f16s of a dword.
#pragma once

#include <bit>

#include "ir/builder.hpp"
#include "relane/host.hpp"

namespace relane::ir {

/// The immediate of Op::Halves. Each mask has a bit for each operand.
struct HalvesOp {
  /// FAdd, FMul, Fma, FMin or FMax. It rounds to nearest even, and keeps denormals.
  u32 op : 8 = 0;
  /// Whether the result's low half comes from the operand's high one, and its high half likewise.
  u32 low_from_high : 3 = 0;
  u32 high_from_high : 3 = 0;
  u32 absolute : 3 = 0;
  u32 negated : 3 = 0;
  /// Only the result's low half means anything.
  u32 is_single : 1 = 0;
  u32 unused : 11 = 0;

  Op operation() const { return static_cast<Op>(op); }
  /// Which half of operand `i` goes into `half` of the result.
  u32 source_half(u32 i, u32 half) const {
    return bit_field(u32{half == 0 ? low_from_high : high_from_high}, i, 1);
  }
  u32 pack() const { return std::bit_cast<u32>(*this); }
  static HalvesOp unpack(u32 imm) { return std::bit_cast<HalvesOp>(imm); }
};

/// Whether the host's conversions between f32 and f16 are bound to be exact.
inline bool converts_halves(const Host& host) {
  const FeatureSet& features = host.features;
  // A host that flushes f32 unasked may stop once it is asked to keep f16 denormals. NVIDIA does.
  const bool flushes_unasked =
      features.has(Feature::FlushesDenormals32) && !features.has(Feature::DenormFlush32);
  const bool keeps_denormals = features.has(Feature::KeepsDenormals16) ||
                               (features.has(Feature::DenormPreserve16) && !flushes_unasked);
  return features.has(Feature::Float16) && features.has(Feature::RoundToEven16) && keeps_denormals;
}

/// Whether the host's own f16 arithmetic gives exactly what `halves` does.
bool is_exact_in_halves(const Function& function, const Inst& halves, const Host& host);

/// The same result from f32 arithmetic.
Value in_wider_floats(Builder& b, const Inst& halves);

}  // namespace relane::ir
