// Two passes that turn the divisions that must be exact into arithmetic that every host has.
//
// Requires: any function. Denormals and Fma are lowered later, so these may ask for both.
// Guarantees: lower_division_steps leaves no DivScale, DivRescales or DivFmas, and lower_division
// no FDivRounded or RcpTight.
//
//     RcpTight x      becomes      r = FDiv 1 x; Fma (Fma -x r 1) r r
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"

namespace relane::passes {

/// The steps of AMD's division sequence, where the lifter did not recognise all of it.
inline bool has_division_steps(const ir::Function& function) {
  return function.uses_any({ir::Op::DivScale, ir::Op::DivRescales, ir::Op::DivFmas});
}
ir::Function lower_division_steps(const ir::Function& function);

inline bool has_exact_division(const ir::Function& function) {
  return function.uses_any({ir::Op::FDivRounded, ir::Op::RcpTight});
}
ir::Function lower_division(const ir::Function& function, const Host& host);

}  // namespace relane::passes
