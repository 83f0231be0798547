// What the command and the tests need of the compiler beyond its public API.
#pragma once

#include "inspect/probe.hpp"
#include "relane/program.hpp"

namespace relane::inspect {

/// How many instructions a module may spend on saying the same thing again. Past that, long
/// sequences become routines and a wave's slots are looped over.
inline constexpr u32 kMostRepeated = 32768;

/// `analyse_program`, with each instruction made to log its result if there is a probe.
Result<Program> analyse_probed(std::span<const Shader> parts, const AnalyseOptions& options,
                               const Probe* probe);

/// `emit_program`, with another number than kMostRepeated. Tests give zero.
Result<std::vector<Module>> emit_repeating(std::span<const Analysis> parts,
                                           std::span<const VariantKey> keys,
                                           std::span<const EmitOptions> options, u32 most_repeated);

/// A fault that a module of this shader recorded, with the text of its instruction.
Error error_of(const Analysis& analysis, Fault fault);

}  // namespace relane::inspect
