// Spells out the float operations that a host lacks or is not bound to get right: Fma, signed zeros
// in FMin, FMax and Saturate, f16 conversions, and the special cases of functions.
//
// Requires: division and denormals have been lowered.
// Guarantees: each float operation gives the IR's result on `host`. No FlushDenormal or
// FloatToHalfRtz is left.
//
//     Saturate x      becomes      Select (0 < x) (FMin x 1) 0
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"

namespace relane::passes {

bool has_floats_to_lower(const ir::Function& function, const Host& host);
ir::Function lower_floats(const ir::Function& function, const Host& host);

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

}  // namespace relane::passes
