#pragma once

#include "ir/function.hpp"
#include "relane/usc.hpp"
#include "usc/register_map.hpp"

namespace relane::usc {

/// Fails for a workgroup that the hardware cannot run.
Result<void> check_workgroup(const ir::Header& header);

/// IR that has been through `lower_for_usc`.
struct Lowered {
  ir::Function main;
  std::optional<ir::Function> preamble;
  RegisterMap registers;
};

Result<Program> generate(Lowered& lowered, const Options& options);

}  // namespace relane::usc
