#pragma once

#include <string>
#include <vector>

#include "relane/shader.hpp"

namespace relane::isa {

/// Every name that `find_register` knows.
std::vector<std::string> register_names();
/// The addresses of those that `arch` has, in no order.
std::vector<Register> registers_of(Arch arch);

}  // namespace relane::isa
