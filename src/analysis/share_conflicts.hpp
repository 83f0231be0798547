// Which accesses to the data shares, LDS and GDS, may pass data between the lanes of a wave.
#pragma once

#include <optional>
#include <span>

#include "analysis/share_trial.hpp"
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

struct ShareAccess {
  ir::Value value;
  bool writes = false;
  /// Its place among those that have been described.
  u32 number = 0;
};

/// Tries the cheap arguments first: ranges, strides, then each thread in turn.
class ShareConflicts {
 public:
  using Access = ShareAccess;

  ShareConflicts(const ir::Function& function, const ir::Liveness& live)
      : function_(function), live_(live), forms_(function) {}

  /// None for any other instruction. `conditions` are known to hold where it stands.
  std::optional<ShareAccess> describe(ir::Value value, std::span<const ir::Value> conditions);
  /// Whether the order of the two can matter between different lanes of one wave. In different
  /// trips of a loop, one value may be two numbers.
  bool may_conflict(const ShareAccess& a, const ShareAccess& b, bool same_trip);
  static bool only_reads(const ShareAccess& access) { return !access.writes; }
  static bool is_ordered_by(const ir::Inst& /*barrier*/) { return true; }

 private:
  /// What an access touches. Most are never compared, so all but `conditions` is found on demand.
  struct Footprint {
    /// Its predicate and the innermost branches. The unused ones are true.
    std::array<ir::Value, 5> conditions;
    /// Zero until the rest is known.
    u32 bytes = 0;
    LaneAddress address;
    /// No byte outside [first, end) is touched.
    u64 first = 0;
    u64 end = ~u64{0};
    /// Whether the address is the sum of its parts, with no wrapping.
    bool is_exact = false;
    /// Only lanes with smaller ids make the access.
    LaneAddress::Strides id_limits{};
    /// Likewise for one axis, where the limit is not a constant.
    ir::Value id_below;
    u32 axis_below = 0;
  };

  const Footprint& footprint_of(const ShareAccess& access);
  void note_id_limit(Footprint& footprint, ir::Value condition, u32 depth) const;
  void find_range(Footprint& footprint, ir::Value address);
  bool commute(ir::Value a, ir::Value b);
  bool lies_below(const Footprint& low, const Footprint& high);
  const LaneAddresses& addresses();

  const ir::Function& function_;
  const ir::Liveness& live_;
  LaneAddresses forms_;
  SmallVector<Footprint, 8> footprints_;
  std::optional<ir::ValueMap<u8>> used_;
  std::optional<ir::ValueMap<Uniform>> uniformity_;
  std::optional<LaneAddresses> addresses_;
  std::optional<ShareTrial> trial_;
};

}  // namespace relane::analysis
