// Lifts each of the guest's stages for the launch that a route gives it, with its rings isolated.
//
// The hardware may launch a wave with a single thread, and a merged wave with threads for only one
// half. So every stage but HS and NGG can be a function of one thread, whatever its code does.
#pragma once

#include "routes/plan.hpp"

namespace relane::routes {

class Halves {
 public:
  Halves(const Parts& parts, FrontEnd& front) : parts_(parts), front_(front) {}

  /// Only where it is not merged.
  Result<HostShader> ls();
  /// For one patch, with a thread for each control point and LDS as a channel.
  Result<HostShader> hs_for_patch();
  /// For a whole workgroup, with its own LDS.
  Result<HostShader> hs_for_group();
  Result<HostShader> es();
  Result<HostShader> gs();
  /// The stage that exports vertices, for one vertex, which it writes to `stream` if there is one.
  /// An NGG shader is refused unless it leaves its primitive as it is.
  Result<HostShader> last(std::optional<u32> stream = std::nullopt);
  Result<HostShader> ngg_group(u32 threads);

 private:
  const Parts& parts_;
  FrontEnd& front_;
};

}  // namespace relane::routes
