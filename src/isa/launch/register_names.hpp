#pragma once

#include <string>
#include <vector>

namespace relane::isa {

/// Every name that `find_register` knows.
std::vector<std::string> register_names();

}  // namespace relane::isa
