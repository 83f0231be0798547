// How an address or a coordinate differs between the lanes of one wave.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "analysis/uniformity.hpp"

namespace relane::analysis {

/// An affine form: a dword, or the low half of a pointer, as a sum of multiples of the thread's
/// ids, multiples of other values and a constant.
struct LaneAddress {
  static constexpr u32 kLaneAxis = 3;
  /// Added to a LoopPhi's id, it names the number of trips that have added to the phi.
  static constexpr u32 kTripsOf = 1U << 31;

  struct Term {
    ir::Value value;
    u32 factor = 0;

    /// False where the term stands for the number of a LoopPhi's trips, or of LocalIndex's wave.
    bool is_plain(const ir::Function& function) const {
      return (value.id & kTripsOf) == 0 && function[value].op != ir::Op::LocalIndex;
    }
    bool operator==(const Term&) const = default;
  };
  /// The three local ids, then the lane's number.
  using Strides = std::array<u32, 4>;

  Strides strides{};
  /// In the order of their values. The unused ones come last.
  std::array<Term, 6> terms{};
  u32 constant = 0;

  bool differs_by_constant(const LaneAddress& other) const {
    return strides == other.strides && terms == other.terms;
  }
};

class LaneAddresses {
 public:
  /// Needs no uniformity analysis: only a short expression of constants counts as uniform.
  explicit LaneAddresses(const ir::Function& function);
  LaneAddresses(const ir::Function& function, const ir::ValueMap<Uniform>& uniformity);

  struct Piece {
    u32 offset = 0;
    u32 bytes = 0;
  };
  /// As `lie_apart`, for any two of the pieces at constant offsets from `base`. It sorts them.
  bool all_lie_apart(const LaneAddress& base, std::span<Piece> pieces) const;

  LaneAddress of(ir::Value value) const;
  u32 upper_bound_of(ir::Value value) const;
  bool is_uniform(const LaneAddress& address) const;
  /// Whether the bytes that one lane touches at `a` are none of those that another does at `b`. In
  /// different trips of a loop, one value may be two numbers.
  bool lie_apart(const LaneAddress& a, u32 a_bytes, const LaneAddress& b, u32 b_bytes,
                 bool same_trip) const;
  /// Whether two lanes that agree on all of these are the same lane.
  bool name_one_lane(std::span<const LaneAddress> coordinates) const;
  /// A part of `condition` that holds in at most one lane of a wave, if there is one.
  ir::Value lone_lane_test(ir::Value condition, u32 depth = 3) const;
  /// Whether the terms of `address` are the same for all lanes that reach it.
  bool has_uniform_terms(const LaneAddress& address, bool same_trip) const;
  bool is_fixed(ir::Value term, bool same_trip) const;

 private:
  bool add(LaneAddress& sum, ir::Value value, u32 factor, u32 depth) const;
  u32 increment_of(ir::Value phi, ir::Value next, u32 depth) const;
  bool is_wave_uniform(ir::Value value) const;
  /// How far the lanes' pieces of `bytes` reach, or zero if two of them may overlap.
  u64 extent(const LaneAddress::Strides& strides, u64 bytes) const;

  const ir::Function& function_;
  const ir::ValueMap<Uniform>* uniformity_ = nullptr;
  mutable std::optional<ir::ValueMap<u32>> bounds_;
  /// Whether each value stands inside a loop, if there is any.
  std::optional<ir::ValueMap<u8>> in_loop_;
  /// How many values each id takes within a wave.
  LaneAddress::Strides counts_{};
};

}  // namespace relane::analysis
