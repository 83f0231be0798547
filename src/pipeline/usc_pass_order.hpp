// Which passes run, in which order, for the PowerVR back end.
#pragma once

#include "pipeline/pass_order.hpp"
#include "spirv_reader/reader.hpp"
#include "usc/back_end.hpp"

namespace relane {

/// Fills `bindings` with what a driver is to bind.
Result<usc::Lowered> lower_for_usc(const Analysis::Contents& shader, const VariantKey& key,
                                   const usc::Options& options, Approximations& approximations,
                                   std::vector<Binding>& bindings);
Result<usc::Lowered> lower_for_usc(spirv_reader::ReadShader shader, const usc::Options& options);

}  // namespace relane
