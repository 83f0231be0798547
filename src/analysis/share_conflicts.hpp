// Which accesses to the data shares, LDS and GDS, may pass data between the lanes of a wave.
#pragma once

#include <optional>
#include <span>

#include "analysis/uniformity.hpp"
#include "ir/access.hpp"
#include "ir/liveness.hpp"

namespace relane::analysis {

struct ShareUse {
  /// Whether anything is stored to LDS or GDS.
  bool writes = false;
  /// Whether GDS is used.
  bool global = false;
};

ShareUse find_share_use(const ir::Function& function);

/// An access to LDS or GDS, with its address as `stride * id + scale * term + first` where it has
/// that form. The id rises by one from each lane of a wave to the next.
struct ShareAccess {
  ir::Value value;
  ir::Space space = ir::Space::Shared;
  bool writes = false;
  /// Set for an atomic that commutes with others of its operation, and whose result is unused.
  std::optional<ir::AtomicOp> commuting;
  /// No byte outside [first, end) is touched.
  u64 first = 0;
  u64 end = 0;
  /// Zero if the address has no such form.
  u32 stride = 0;
  /// The part of the address that is neither the id nor a constant, if there is one.
  ir::Value term;
  u32 scale = 0;
  u32 bytes = 0;
  /// Only lanes with a smaller id make the access.
  u32 id_limit = 0;
  /// Likewise, where the limit is not a constant.
  ir::Value id_below;
};

class ShareConflicts {
 public:
  using Access = ShareAccess;

  ShareConflicts(const ir::Function& function, const ir::Liveness& live);

  /// None for any other instruction. `conditions` are known to hold where it stands.
  std::optional<ShareAccess> describe(ir::Value value, std::span<const ir::Value> conditions) const;
  /// Whether the order of the two can matter between different lanes of one wave. In different
  /// trips of a loop, one value may be two numbers.
  bool may_conflict(const ShareAccess& a, const ShareAccess& b, bool same_trip);
  static bool is_ordered_by(const ir::Inst& /*barrier*/) { return true; }

 private:
  bool is_id(ir::Value value) const;
  void note_id_limit(ShareAccess& access, ir::Value condition, u32 depth) const;
  bool add_to_form(ShareAccess& access, ir::Value value, u32 factor, u32 depth) const;
  bool lies_below(const ShareAccess& low, const ShareAccess& high);

  const ir::Function& function_;
  ir::ValueMap<u32> bounds_;
  ir::ValueMap<u8> used_;
  std::optional<ir::ValueMap<Uniform>> uniformity_;
};

}  // namespace relane::analysis
