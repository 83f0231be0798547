// One budget of work for a whole compile. It counts steps, never time, so a shader is refused on
// every machine or on none. A step is a few nanoseconds.
#pragma once

#include <cstddef>
#include <limits>
#include <utility>

#include "relane/error.hpp"
#include "support/bits.hpp"

namespace relane {

inline constexpr i64 kMaxWork = i64{1} << 28;

/// Gives the calling thread `steps` to spend for as long as it lives. Budgets nest.
class WorkBudget {
 public:
  /// Every list that grows is charged, so that the budget bounds memory too.
  static constexpr std::size_t kBytesPerStep = 8;

  explicit WorkBudget(i64 steps = kMaxWork)
      : outer_(left), steps_(steps < outer_ ? steps : outer_) {
    left = steps_;
  }
  WorkBudget(const WorkBudget&) = delete;
  WorkBudget& operator=(const WorkBudget&) = delete;
  ~WorkBudget() { left = outer_ - spent(); }

  /// While one lives nothing is charged, so that looking at a compile can't change its outcome.
  class Exemption {
   public:
    Exemption() : saved_(std::exchange(left, std::numeric_limits<i64>::max())) {}
    Exemption(const Exemption&) = delete;
    Exemption& operator=(const Exemption&) = delete;
    ~Exemption() { left = saved_; }

   private:
    i64 saved_;
  };

  i64 spent() const { return steps_ - left; }

  /// What `work` returns, or an error if the budget runs out first.
  template <typename Work>
  auto run(Work work) const -> decltype(work()) {
    try {
      return work();
    } catch (const Exhausted&) {
      return tl::unexpected(exhaustion());
    }
  }

  /// Unwinds to `run` when nothing is left, so a search needs no way out of its own.
  static void spend(std::size_t steps = 1) {
    left -= static_cast<i64>(steps);
    if (left < 0) [[unlikely]]
      give_up();
  }

 private:
  struct Exhausted {};

  [[noreturn]] static void give_up();
  Error exhaustion() const;

  /// Outside any budget, work is unlimited.
  static constinit inline thread_local i64 left = std::numeric_limits<i64>::max();

  i64 outer_;
  i64 steps_;
};

}  // namespace relane
