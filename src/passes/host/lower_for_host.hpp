// Replaces the arithmetic that a host lacks, or is not bound to get right, by arithmetic that it
// has. Requires that relax_denormals has run. Guarantees that the SPIR-V emitter can write every
// arithmetic operation left, with its meaning in the IR. Each step is skipped unless it has work;
// on a desktop GPU most are.
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"
#include "support/approximations.hpp"

namespace relane::passes {

ir::Function lower_for_host(ir::Function function, const Host& host,
                            const Approximations& approximations);

// The steps, in order. Each leaves only what later ones deal with.
/// Marks every FMad that a position depends on as exact, so that two shaders agree on a vertex.
void pin_positions(ir::Function& function);
/// DivScale, DivRescales and DivFmas.
ir::Function lower_division_steps(const ir::Function& function);
/// FDivRounded and RcpTight.
ir::Function lower_division(const ir::Function& function, const Host& host);
/// kKeepDenormals and kFlushes.
ir::Function lower_denormals(const ir::Function& function, const Host& host,
                             const Approximations& approximations);
/// Fma, signed zeros in FMin, FMax and Saturate, f16 conversions, FlushDenormal, and the special
/// cases of functions.
ir::Function lower_floats(const ir::Function& function, const Host& host);
/// Integer operations on B64.
ir::Function lower_int64(const ir::Function& function);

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
