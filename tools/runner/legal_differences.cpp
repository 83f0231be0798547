#include "runner/legal_differences.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "runner/device_log.hpp"
#include "runner/differing_outputs.hpp"
#include "runner/failure.hpp"

namespace relane::runner {
namespace {

using interp::AddressSpace;
using interp::Freedom;
using interp::Leeway;
using Allowance = DifferingOutput::Allowance;

class Judge {
 public:
  Judge(vulkan::Device& device, const Comparison& comparison)
      : device_(device),
        comparison_(comparison),
        seen_(comparison.on_device.memory),
        open_(find_differing_outputs(comparison.on_device, comparison.on_interpreter,
                                     kMostOutputs + 1)) {}

  Judgement judge() && {
    const AddressSpace& reference = comparison_.on_interpreter.memory;
    judgement_.is_cut_short = open_.size() > kMostOutputs;
    if (!judgement_.is_cut_short) {
      excuse(reference, LegalCause::Rounding);
      try_around(reference);
      try_narrow_waves(reference);
    }
    if (open_.empty()) return judgement_;
    const auto still = std::ranges::find(open_, false, &DifferingOutput::moves);
    judgement_.is_in_doubt = still == open_.end();
    const DifferingOutput& worst = judgement_.is_in_doubt ? open_.front() : *still;
    judgement_.unexplained = {
        open_.size(),
        worst.misfit(seen_, reference, Allowance::WithFunctions).value_or(worst.address())};
    return judgement_;
  }

 private:
  static constexpr size_t kMostOutputs = size_t{1} << 24;
  using Choice = std::function<u64(const Leeway&, u32 offset)>;

  /// None if nothing is left to explain, or if the run fails, as a changed loop may.
  std::optional<AddressSpace> run(Freedom freedom, const interp::Observer& observer = {}) const {
    constexpr u64 kQuadsInWave = interp::kMaxLanes / 4;
    if (open_.empty()) return std::nullopt;
    freedom.strict_floats = comparison_.options.float_policy == FloatPolicy::Strict;
    freedom.one_quad_to_a_wave = has_narrow_waves_;
    const u64 steps = comparison_.step_limit;
    const u64 narrow_steps = std::min(steps, ~u64{0} / kQuadsInWave) * kQuadsInWave;
    Job job = comparison_.job;
    if (!run_on_interpreter(job, has_narrow_waves_ ? narrow_steps : steps, &freedom, observer))
      return std::nullopt;
    return std::move(job.memory);
  }

  std::optional<AddressSpace> run_choosing(const Choice& choice) const {
    return run(
        {.choose = [&](const interp::Wave&, const isa::Instruction& instruction, u32,
                       const Leeway& leeway) { return choice(leeway, instruction.offset); }});
  }

  void excuse(const AddressSpace& witness, LegalCause cause,
              Allowance allowance = Allowance::Rounding) {
    std::erase_if(open_, [&](const DifferingOutput& output) {
      if (output.misfit(seen_, witness, allowance)) return false;
      OutputTally& tally = judgement_.legal[has_narrow_waves_ ? LegalCause::PixelWaves : cause];
      if (tally.count++ == 0 || output.address() < tally.first_address)
        tally.first_address = output.address();
      return true;
    });
  }

  /// `base` is what the interpreter gives with its own floats.
  void try_around(const AddressSpace& base) {
    if (std::ranges::any_of(open_, &DifferingOutput::is_pixel)) try_rounding(base);
    bool has_nans = false;
    bool has_functions = false;
    run_choosing([&](const Leeway& leeway, u32 offset) {
      (leeway.kind == Leeway::Kind::Nan ? has_nans : has_functions) = true;
      free_offsets_.insert(offset);
      return leeway.bits;
    });
    if (has_nans) try_nans(base);
    if (has_nans) replay(LegalCause::NanPayload);
    if (has_functions) replay(LegalCause::Transcendental);
    if (has_functions) try_functions(base);
  }

  void try_rounding(const AddressSpace& base) {
    // Far more than any device is off by, so that even an 8-bit channel shows it. In any one
    // pattern a pixel's inputs may cancel.
    for (const float divisor : {16.0F, -16.0F, 17.0F, -18.0F, 19.0F, -20.0F}) {
      const auto shaken = run({.shake = 1 / divisor});
      if (!shaken) continue;
      for (DifferingOutput& output : open_)
        output.note_movement(base, *shaken, Allowance::Rounding);
      excuse(base, LegalCause::Rounding);
    }
  }

  void try_nans(const AddressSpace& base) {
    const auto plainest = run_choosing([](const Leeway& any, u32) { return any.with_nans(false); });
    const auto all_ones = run_choosing([](const Leeway& any, u32) { return any.with_nans(true); });
    if (!plainest || !all_ones) return;
    for (DifferingOutput& output : open_) {
      output.note_nans(*plainest, *all_ones, seen_);
      output.moves |= output.differs(*plainest, *all_ones);
    }
    for (const AddressSpace* witness : {&base, &*plainest, &*all_ones})
      excuse(*witness, LegalCause::NanPayload);
  }

  /// The interpreter takes each result that the device logged, if it is allowed.
  void replay(LegalCause cause) {
    // Those results may lead to instructions that were not logged.
    constexpr u32 kMostRounds = 4;
    if (comparison_.job.draw) return;
    size_t logged = 0;
    for (u32 round = 0; round < kMostRounds && !open_.empty(); ++round) {
      if (std::exchange(logged, free_offsets_.size()) == free_offsets_.size()) return;
      const auto replayed = catching([&] { return run_with_log(cause); });
      if (replayed && *replayed) excuse(**replayed, cause);
    }
  }

  std::optional<AddressSpace> run_with_log(LegalCause cause) {
    DeviceLog log(device_, comparison_.job, comparison_.options,
                  {free_offsets_.begin(), free_offsets_.end()});
    const auto choose = [&](const interp::Wave& wave, const isa::Instruction& instruction, u32 lane,
                            const Leeway& leeway) {
      free_offsets_.insert(instruction.offset);
      const bool is_free = leeway.kind == Leeway::Kind::Nan || cause == LegalCause::Transcendental;
      return is_free ? log.legal_result(wave, instruction, lane, leeway) : leeway.bits;
    };
    return run({.choose = choose}, [&](const interp::Wave& wave, const isa::Instruction& done,
                                       u32) { log.pass(wave, done); });
  }

  void try_functions(const AddressSpace& base) {
    constexpr u64 kFirstMixtures = 2;
    constexpr u64 kMostMixtures = 24;
    const auto attempt = [&](const Choice& choice) {
      const auto other = run_choosing(choice);
      if (!other) return;
      for (DifferingOutput& output : open_) {
        output.note_movement(base, *other, Allowance::WithFunctions);
        output.moves |= output.differs(base, *other);
      }
      excuse(*other, LegalCause::Transcendental);
      excuse(base, LegalCause::Transcendental, Allowance::WithFunctions);
    };
    const auto mix = [&](u64 seed) {
      attempt([seed](const Leeway& leeway, u32 offset) {
        const double fraction = interp::scatter(leeway.bits, seed << 32 | offset);
        // A device is usually far within its bounds.
        return seed % 2 == 0 ? leeway.towards(fraction)
                             : leeway.stepped(std::llround(1.5 * fraction));
      });
    };
    const auto is_worth_more = [&] { return std::ranges::any_of(open_, &DifferingOutput::moves); };
    for (const double end : {-1.0, 1.0})
      attempt([end](const Leeway& leeway, u32) { return leeway.towards(end); });
    for (u64 seed = 0; seed < kFirstMixtures; ++seed) mix(seed);
    for (const i64 ulps : {1, -1, 2, -2, 3, -3}) {
      if (is_worth_more()) attempt([ulps](const Leeway& any, u32) { return any.stepped(ulps); });
    }
    for (u64 seed = kFirstMixtures; seed < kMostMixtures && is_worth_more(); ++seed) mix(seed);
  }

  /// As the narrow-wave lowering has them.
  void try_narrow_waves(const AddressSpace& reference) {
    if (!comparison_.job.draw) return;
    has_narrow_waves_ = true;
    const auto narrow = run({});
    if (!narrow) return;
    bool has_changed = false;
    for (DifferingOutput& output : open_) {
      if (output.differs(reference, *narrow)) has_changed = output.moves = true;
    }
    if (!has_changed) return;
    excuse(*narrow, LegalCause::PixelWaves);
    try_around(*narrow);
  }

  vulkan::Device& device_;
  const Comparison& comparison_;
  const AddressSpace& seen_;
  /// Those that are not explained yet.
  std::vector<DifferingOutput> open_;
  /// Of the instructions that have had any leeway.
  std::set<u32> free_offsets_;
  bool has_narrow_waves_ = false;
  Judgement judgement_;
};

}  // namespace

Judgement judge_differences(vulkan::Device& device, const Comparison& comparison) {
  return Judge(device, comparison).judge();
}

}  // namespace relane::runner
