#include "pipeline/pass_order.hpp"

#include <algorithm>

#include "analysis/independence.hpp"
#include "analysis/share_conflicts.hpp"
#include "analysis/uniformity.hpp"
#include "lift/stages/group_size.hpp"
#include "passes/floats/lower_denormals.hpp"
#include "passes/floats/lower_division.hpp"
#include "passes/floats/lower_floats.hpp"
#include "passes/floats/pin_multiply_adds.hpp"
#include "passes/floats/relax_denormals.hpp"
#include "passes/floats/soften_floats.hpp"
#include "passes/host/enclose_loops.hpp"
#include "passes/host/give_explicit_gradients.hpp"
#include "passes/host/lower_int64.hpp"
#include "passes/host/recover_arrays.hpp"
#include "passes/host/rejoin_words.hpp"
#include "passes/host/settle_provisos.hpp"
#include "passes/host/unguard_pixels.hpp"
#include "passes/lanes/branch_by_lane.hpp"
#include "passes/lanes/flatten_workgroup.hpp"
#include "passes/lanes/idle_spare_threads.hpp"
#include "passes/lanes/keep_quads_together.hpp"
#include "passes/lanes/recognise_scans.hpp"
#include "passes/lanes/separate_lanes.hpp"
#include "passes/lanes/split_atomics.hpp"
#include "passes/lanes/spread_lanes.hpp"
#include "passes/lanes/undo_waterfalls.hpp"
#include "passes/lanes/usual_descriptors.hpp"
#include "passes/memory/append_private_lds.hpp"
#include "passes/memory/confine_memory.hpp"
#include "passes/memory/expand_atomics.hpp"
#include "passes/memory/privatise_lds.hpp"
#include "passes/memory/spill_scratch.hpp"
#include "passes/memory/vulkan_memory.hpp"
#include "passes/ordering/converge_barriers.hpp"
#include "passes/ordering/keep_lock_step.hpp"
#include "passes/ordering/narrow_barriers.hpp"
#include "passes/ordering/order_memory.hpp"
#include "passes/ordering/settle_waits.hpp"
#include "passes/routines/share_sequences.hpp"
#include "resources/key.hpp"
#include "resources/lower/specialise.hpp"
#include "support/error.hpp"

namespace relane {
namespace {

using ir::Op;

Result<lift::Lifted> lift_wave(const Shader& shader, const isa::Launch& launch,
                               const lift::LiftOptions& options, const PassLog& log) {
  auto lifted = lift::lift(shader, launch, options);
  if (!lifted) return lifted;
  log.after(options.gather_barriers ? "gather-barriers" : "lift", lifted->function);
  passes::settle_waits(lifted->function);
  log.after("settle-waits", lifted->function);
  if (passes::has_lds_to_itself(launch) && passes::uses_lds(lifted->function)) {
    auto own = passes::privatise_lds(lifted->function, launch);
    if (!own) return pass_on(own);
    lifted->function = std::move(*own);
    lifted->truth = std::make_unique<analysis::Truth>(lifted->function);
    log.after("privatise-lds", lifted->function);
  }
  return lifted;
}

auto because_of(const ir::Function& function, ir::Value cause, const char* reason) {
  return tl::unexpected(Error{ErrorKind::Unsupported, reason, function.offsets[cause.id]});
}

/// A wave's function as the per-lane proof is to see it: without what compilers do only for the
/// sake of the wave. The original is left as it is.
class PlainWave {
 public:
  PlainWave(const ir::Function& wave, analysis::Truth& truth, const PassLog& log)
      : function_(&wave), truth_(&truth), live_(ir::find_live(wave)) {
    truth.follow(wave);
    apply(passes::undo_waterfalls, "undo-waterfalls", log);
    apply(passes::split_atomics, "split-atomics", log);
    apply(passes::keep_quads_together, "keep-quads-together", log);
  }

  const ir::Function& function() const { return *function_; }
  analysis::Truth& truth() { return *truth_; }
  std::optional<analysis::Dependence> find_dependence() {
    return analysis::find_dependence(*function_, live_, *truth_);
  }
  ir::Function separate_lanes() { return passes::separate_lanes(*function_, std::move(live_)); }

 private:
  template <typename Pass>
  void apply(Pass pass, std::string_view name, const PassLog& log) {
    std::optional<ir::Function> result = pass(*function_, live_, *truth_);
    if (!result) return;
    function_ = &changed_.emplace(std::move(*result));
    truth_ = (changed_truth_ = std::make_unique<analysis::Truth>(*function_)).get();
    live_ = ir::find_live(*function_);
    log.after(name, *function_);
  }

  const ir::Function* function_;
  analysis::Truth* truth_;
  ir::Liveness live_;
  std::optional<ir::Function> changed_;
  std::unique_ptr<analysis::Truth> changed_truth_;
};

struct LaneRules {
  bool lds_is_ordered = false;
  /// Whether barriers may be left for converge_barriers.
  bool may_flatten = false;
};

/// The function for one lane, or what stands in its way, in which case `wave` is left as it was.
/// `depends` is set if that is the proof.
Result<ir::Function> lower_per_lane(ir::Function& wave, analysis::Truth& truth, LaneRules rules,
                                    const PassLog& log, bool& depends) {
  if (!passes::speaks_of_waves(wave) && !wave.uses(Op::Barrier)) {
    // With nothing to separate, the wave's function is a lane's as it stands.
    const bool writes_lds = !rules.lds_is_ordered && analysis::find_share_use(wave).writes;
    ir::Function lane = writes_lds ? ir::Function(wave) : std::move(wave);
    lane.header.form = ir::Form::Lane;
    if (!writes_lds) return lane;
    return passes::keep_lock_step_in_groups(std::move(lane), rules.may_flatten);
  }
  PlainWave plain(wave, truth, log);
  if (const auto dependence = plain.find_dependence()) {
    depends = true;
    return because_of(plain.function(), dependence->cause, dependence->reason);
  }
  ir::Function lane = plain.separate_lanes();
  log.after("separate-lanes", lane);
  if (const ir::Value barrier = analysis::find_divergent_barrier(lane)) {
    if (!rules.may_flatten || passes::find_poll_of_share(lane, ir::ValueMap<u8>(lane, 1)) ||
        !passes::barriers_pair_by_place(plain.function(), plain.truth())) {
      return because_of(lane, barrier, "not all of the workgroup is sure to reach a barrier");
    }
    passes::defer_barriers(lane);
  }
  if (rules.lds_is_ordered) return lane;
  return passes::keep_lock_step_in_groups(std::move(lane), rules.may_flatten);
}

/// Whether the proof would pass, were the descriptors of the kinds that compilers count on.
bool depends_only_on_descriptors(const ir::Function& wave) {
  const std::optional<ir::Function> usual = passes::with_usual_descriptors(wave);
  if (!usual) return false;
  analysis::Truth truth(*usual);
  const IrListener nobody;
  return !PlainWave(*usual, truth, PassLog(nobody)).find_dependence();
}

/// What stands in the way of the per-lane lowering, if anything. If nothing does, the function has
/// the lane form, or else it waits in the wave form for `settle_lanes`.
std::optional<Error> try_per_lane(lift::Lifted& lifted, const isa::Launch& launch,
                                  const routes::Preparation& preparation, const PassLog& log) {
  ir::Function& wave = lifted.function;
  if (const ir::Value poll = passes::find_poll_among_stores(wave)) {
    return because_of(wave, poll, "a wave may wait in a loop for another of its workgroup").value();
  }
  if (lifted.merged_loops && (passes::speaks_of_waves(wave) || wave.uses(Op::Barrier)))
    return Error{ErrorKind::Unsupported, "loops nest too deep for the proof"};
  const bool is_whole_dispatch =
      launch.stage == isa::HardwareStage::Cs && launch.last_groups == isa::LastGroups::Full;
  bool depends = false;
  auto lane = lower_per_lane(wave, *lifted.truth, {preparation.orders_lds, is_whole_dispatch}, log,
                             depends);
  if (lane) {
    wave = std::move(*lane);
    return std::nullopt;
  }
  const bool can_wait = launch.stage == isa::HardwareStage::Ps ||
                        (is_whole_dispatch && (launch.waves_per_group() == 1 ||
                                               !analysis::find_divergent_barrier(wave)));
  if (depends && can_wait && depends_only_on_descriptors(wave)) return std::nullopt;
  return std::move(lane.error());
}

}  // namespace

void lower_arithmetic(ir::Function& function, const Host& host, passes::Softened softened,
                      const Approximations& approximations, const PassLog& log) {
  if (passes::has_division_steps(function)) {
    function = passes::lower_division_steps(function);
    log.after("lower-division-steps", function);
  }
  if (softened != passes::Softened::Nothing) {
    function = passes::soften_floats(std::move(function), softened);
    log.after("soften-floats", function);
  }
  if (passes::has_exact_division(function)) {
    function = passes::lower_division(function, host);
    log.after("lower-division", function);
  }
  if (function.header.denormals_by_hand) {
    function = passes::lower_denormals(function, host, approximations);
    log.after("lower-denormals", function);
  }
  if (passes::has_floats_to_lower(function, host)) {
    function = passes::lower_floats(function, host);
    log.after("lower-floats", function);
  }
  if (!host.features.has(Feature::Int64)) {
    function = passes::lower_int64(function);
    log.after("lower-int64", function);
  }
}

Result<LiftedShader> lift_shader(const Shader& shader, const isa::Launch& launch,
                                 const AnalyseOptions& options, lift::LiftOptions how,
                                 const routes::Preparation& preparation) {
  const PassLog log(options.ir_listener);
  auto lifted = lift_wave(shader, launch, how, log);
  if (!lifted) return pass_on(lifted);
  if (preparation.rewrite) {
    lifted->function = preparation.rewrite(lifted->function);
    lifted->truth = std::make_unique<analysis::Truth>(lifted->function);
    log.after("prepare-route", lifted->function);
  }

  std::optional<Error> dependence =
      options.keep_waves ? Error{ErrorKind::Unsupported, "the caller asked to keep waves"}
                         : try_per_lane(*lifted, launch, preparation, log);
  if (dependence) {
    if (launch.waves_per_group() > 1 && analysis::find_divergent_barrier(lifted->function)) {
      how.gather_barriers = true;
      lifted = lift_wave(shader, launch, how, log);
      if (!lifted) return pass_on(lifted);
    }
    lifted->function = passes::keep_lock_step_in_waves(std::move(lifted->function));
  }
  log.after("keep-lock-step", lifted->function);
  if (launch.last_groups != isa::LastGroups::Full && launch.threads_per_group() > 1) {
    lifted->function = passes::idle_spare_threads(lifted->function, [&](ir::Builder& b) {
      return lift::GroupSize(b, shader, launch).threads();
    });
    log.after("idle-spare-threads", lifted->function);
  }
  return LiftedShader{std::move(*lifted), std::move(dependence)};
}

std::optional<Error> settle_lanes(const Analysis::Contents& shader, ir::Function& function,
                                  const PassLog& log) {
  if (shader.lowering_cause || (shader.stage != Stage::Compute && shader.stage != Stage::Pixel))
    return std::nullopt;
  if (function.header.form == ir::Form::Wave) {
    analysis::Truth truth(function);
    bool depends = false;
    auto lane = lower_per_lane(function, truth, {.may_flatten = true}, log, depends);
    function = lane ? std::move(*lane) : passes::keep_lock_step_in_waves(std::move(function));
    log.after("keep-lock-step", function);
    if (!lane) return std::move(lane.error());
  }
  if (function.uses(Op::WaveBarrier)) {
    function = passes::converge_barriers(std::move(function));
    log.after("converge-barriers", function);
  }
  return std::nullopt;
}

void lower_lone_lane(ir::Function& function, const PassLog& log) {
  if (function.header.form == ir::Form::Lane) return;
  // With one invocation, the shape is the same on every host and nothing is left that crosses
  // lanes.
  function = passes::spread_lanes(function, passes::WaveShape::choose(function.header, {}));
  function.header.form = ir::Form::Lane;
  log.after("spread-lanes", function);
}

Result<ir::Function> lower_for_vulkan(const Analysis::Contents& shader, const VariantKey& key,
                                      const EmitOptions& options, u32 most_repeated,
                                      Approximations& approximations, Module& module) {
  const passes::Softened softened = passes::floats_to_soften(options.host, approximations);
  const Host host = passes::without_unsafe_floats(options.host, softened);
  const Layout& layout = options.layout;
  auto specialised =
      resources::specialise(shader.function, shader.recipe, key, host, layout, approximations,
                            module.bindings, resources::HalfType::IfExact);
  if (!specialised) return specialised;
  ir::Function& function = *specialised;
  const PassLog log(options.ir_listener);
  const auto done = [&](std::string_view pass) { log.after(pass, function); };
  done("specialise");
  passes::unguard_pixels(function);
  done("unguard-pixels");
  auto settled = passes::settle_provisos(std::move(function), shader.stage == Stage::Compute, host,
                                         approximations);
  if (!settled) return settled;
  function = *std::move(settled);
  done("settle-provisos");
  if (settle_lanes(shader, function, log)) {
    module.lowering = shader.stage == Stage::Compute ? Lowering::WholeWave : Lowering::NarrowWave;
  }
  if (function.header.private_lds_bytes != 0) {
    function = passes::append_private_lds(function);
    done("append-private-lds");
  }

  const u32 key_flags = key.words[resources::KeyLayout::kFlags];
  passes::narrow_barriers(function, (key_flags & resources::kBuffersAlias) != 0);
  done("narrow-barriers");
  function = passes::order_memory(std::move(function), approximations);
  done("order-memory");
  passes::relax_denormals(function, host, approximations);
  done("relax-denormals");

  const bool is_wave = function.header.form == ir::Form::Wave;
  const bool has_workgroup = function.header.grouping == ir::Grouping::Workgroup;
  const auto shape = passes::WaveShape::choose(function.header, host, most_repeated);
  if (is_wave && has_workgroup && shape.invocations == shape.wave_size) {
    function = passes::branch_by_lane(std::move(function));
    done("branch-by-lane");
  }
  const u32 copies = is_wave && has_workgroup ? shape.slots() : 1;
  function = passes::share_sequences(std::move(function), host, layout, most_repeated / copies);
  done("share-sequences");
  function = passes::legalise_memory(std::move(function), passes::VulkanMemory(host, layout));
  done("legalise-memory");
  function = passes::confine_memory(std::move(function), host, layout);
  done("confine-memory");
  if (!is_wave) {
    function = passes::recover_arrays(std::move(function));
    done("recover-arrays");
  }

  // Late, so that the passes above see each instruction once and not once for each slot.
  if (is_wave) {
    if (has_workgroup && shape.invocations > 1) module.subgroup_size = shape.invocations;
    if (module.subgroup_size == shape.width && host.features.has(Feature::SubgroupArithmetic)) {
      function = passes::recognise_scans(std::move(function));
      done("recognise-scans");
    }
    function = passes::spread_lanes(function, shape);
    done("spread-lanes");
  }
  if (function.header.stage == ir::HostStage::Fragment) {
    function = passes::give_explicit_gradients(std::move(function), host);
    done("explicit-gradients");
  }
  if (passes::may_leak_descriptors(function)) {
    if (host.features.has(Feature::GuardedLoads)) {
      module.features.add(Feature::GuardedLoads);
    } else {
      function = passes::enclose_loops(function);
      done("enclose-loops");
    }
  }
  function = passes::expand_atomics(std::move(function));
  done("expand-atomics");
  function = passes::spill_scratch(std::move(function), host);
  done("spill-scratch");
  if (approximations.allows(Approximation::FusedMad)) {
    passes::pin_positions(function);
    done("pin-positions");
  }
  lower_arithmetic(function, host, softened, approximations, log);
  function = passes::flatten_workgroup(std::move(function), host);
  done("flatten-workgroup");
  if (host.features.has(Feature::Int64)) {
    function = passes::rejoin_words(std::move(function));
    done("rejoin-words");
  }
  return specialised;
}

}  // namespace relane
