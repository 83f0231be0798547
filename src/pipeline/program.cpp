#include "relane/program.hpp"

#include "support/bits.hpp"

namespace relane {

std::string_view route_name(Route route) {
  constexpr std::string_view kNames[] = {"fast", "mesh", "compute"};
  return route <= Route::Compute ? kNames[static_cast<u32>(route)] : "unknown";
}

std::array<u32, 3> pass_size(const Program&, u32, const Draw&) noexcept { return {}; }

u64 ring_bytes(const Program&, const Draw&) noexcept { return 0; }

}  // namespace relane
