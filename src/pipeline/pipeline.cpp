// The order of all passes.
#include <bit>

#include "analysis/independence.hpp"
#include "analysis/share_conflicts.hpp"
#include "analysis/uniformity.hpp"
#include "ir/text.hpp"
#include "lift/lift.hpp"
#include "passes/floats/relax_denormals.hpp"
#include "passes/host/enclose_loops.hpp"
#include "passes/host/explicit_gradients.hpp"
#include "passes/host/lower_for_host.hpp"
#include "passes/lanes/flatten_workgroup.hpp"
#include "passes/lanes/recognise_scans.hpp"
#include "passes/lanes/separate_lanes.hpp"
#include "passes/lanes/spread_lanes.hpp"
#include "passes/memory/confine_memory.hpp"
#include "passes/memory/expand_atomics.hpp"
#include "passes/memory/vulkan_memory.hpp"
#include "passes/ordering/keep_lock_step.hpp"
#include "passes/ordering/narrow_barriers.hpp"
#include "passes/ordering/order_memory.hpp"
#include "passes/ordering/settle_waits.hpp"
#include "passes/routines/share_sequences.hpp"
#include "pipeline/analysis.hpp"
#include "pipeline/called_code.hpp"
#include "pipeline/identity.hpp"
#include "resources/key.hpp"
#include "resources/lower/specialise.hpp"
#include "resources/trace/trace.hpp"
#include "spirv/emit.hpp"
#include "support/error.hpp"
#include "support/float_environment.hpp"
#include "support/work.hpp"

namespace relane {
namespace {

void report(const IrListener& listener, std::string_view pass, const ir::Function& function) {
  if (listener) listener(pass, ir::print(function));
}

/// The function for one lane, or what stands in its way.
Result<ir::Function> lower_per_lane(lift::Lifted& lifted, const AnalyseOptions& options) {
  const ir::Function& wave = lifted.function;
  const auto because_of = [](const ir::Function& function, ir::Value cause, const char* reason) {
    return tl::unexpected(Error{ErrorKind::Unsupported, reason, function.offsets[cause.id]});
  };
  if (options.keep_waves) return fail(ErrorKind::Unsupported, "the caller asked to keep waves");
  if (const ir::Value poll = passes::find_poll_among_stores(wave)) {
    return because_of(wave, poll, "a wave may wait in a loop for another of its workgroup");
  }
  if (!passes::speaks_of_waves(wave) && !wave.uses(ir::Op::Barrier)) {
    if (analysis::find_share_use(wave).writes) return passes::keep_lock_step_in_groups(wave);
    return std::move(lifted.function);
  }
  ir::Liveness live = ir::find_live(wave);
  lifted.truth->follow(wave);
  if (const auto dependence = analysis::find_dependence(wave, live, *lifted.truth)) {
    return because_of(wave, dependence->cause, dependence->reason);
  }
  ir::Function lane = passes::separate_lanes(wave, std::move(live));
  report(options.ir_listener, "separate-lanes", lane);
  if (const ir::Value barrier = analysis::find_divergent_barrier(lane)) {
    return because_of(lane, barrier, "not all of the workgroup is sure to reach a barrier");
  }
  return passes::keep_lock_step_in_groups(std::move(lane));
}

Result<void> check_host(const Host& host) {
  constexpr u32 kWidestSubgroup = 128;
  if (!std::has_single_bit(host.subgroup_size) || host.subgroup_size > kWidestSubgroup) {
    return fail(ErrorKind::InvalidInput, "a subgroup size of {} is not a power of two up to {}",
                host.subgroup_size, kWidestSubgroup);
  }
  return {};
}

Result<Module> emit_variant(const Analysis::Contents& shader, const VariantKey& key,
                            const EmitOptions& options, u32 most_repeated) {
  const Host& host = options.host;
  if (const auto valid = check_host(host); !valid) return pass_on(valid);
  auto approximations = Approximations::allowing(options.allowed_approximations);
  if (!approximations) return pass_on(approximations);
  const auto descriptors = strip_called_code(shader.called, key);
  if (!descriptors) return pass_on(descriptors);
  Module module;
  module.lowering = shader.lowering;

  auto specialised = resources::specialise(shader.function, shader.recipe, *descriptors, host,
                                           options.layout, module.bindings);
  if (!specialised) return pass_on(specialised);
  ir::Function& function = *specialised;
  const auto done = [&](std::string_view pass) { report(options.ir_listener, pass, function); };
  done("specialise");
  const u32 key_flags = key.words[resources::KeyLayout::kFlags];
  passes::narrow_barriers(function, (key_flags & resources::kBuffersAlias) != 0);
  function = passes::order_memory(std::move(function), shader.lowering == Lowering::PerLane);
  done("order-memory");
  passes::relax_denormals(function, host, *approximations);
  done("relax-denormals");
  const auto shape = passes::WaveShape::choose(function.header, host, most_repeated);
  const u32 copies = shader.lowering == Lowering::WholeWave ? shape.slots() : 1;
  function =
      passes::share_sequences(std::move(function), host, options.layout, most_repeated / copies);
  done("share-sequences");
  function =
      passes::legalise_memory(std::move(function), passes::VulkanMemory(host, options.layout));
  done("legalise-memory");
  function = passes::confine_memory(std::move(function), host, options.layout);
  done("confine-memory");
  // Late, so that the passes above see each instruction once and not once for each slot.
  if (shader.lowering != Lowering::PerLane) {
    if (shape.stage == Stage::Compute && shape.invocations > 1)
      module.subgroup_size = shape.invocations;
    if (module.subgroup_size == shape.width && host.features.has(Feature::SubgroupArithmetic)) {
      function = passes::recognise_scans(std::move(function));
      done("recognise-scans");
    }
    function = passes::spread_lanes(function, shape);
    done("spread-lanes");
  }
  if (function.header.stage == Stage::Pixel) {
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
  function = passes::lower_for_host(std::move(function), host, *approximations);
  done("lower-for-host");

  function = passes::flatten_workgroup(std::move(function), host);
  const u32 most_invocations = function.header.workgroup_size[0] > host.max_workgroup_size[0]
                                   ? host.max_workgroup_size[0]
                                   : host.max_workgroup_invocations;
  if (function.header.thread_count() > most_invocations) {
    return fail(ErrorKind::MissingFeature, "the workgroup needs {} invocations and the host has {}",
                function.header.thread_count(), most_invocations);
  }
  if (const auto emitted = spirv::emit_module(function, options, *approximations, module); !emitted)
    return pass_on(emitted);
  module.approximations = approximations->names_of_made();
  return module;
}

Result<Analysis> analyse_shader(const Shader& shader, const AnalyseOptions& options,
                                const lift::Probe* probe) {
  const auto launch = isa::describe_launch(shader);
  if (!launch) return pass_on(launch);
  auto lifted = lift::lift(shader, *launch, {.memory = options.memory, .probe = probe});
  if (!lifted) return pass_on(lifted);
  passes::settle_waits(lifted->function);
  report(options.ir_listener, "lift", lifted->function);

  auto contents = std::make_shared<Analysis::Contents>();
  const auto code = shader.code.subspan(lifted->code_begin, lifted->code_end - lifted->code_begin);
  contents->dialect = launch->dialect();
  contents->code_begin = lifted->code_begin;
  contents->code.assign(code.begin(), code.end());
  contents->called = std::move(lifted->called);

  if (auto lane = lower_per_lane(*lifted, options)) {
    contents->function = std::move(*lane);
  } else {
    contents->lowering =
        shader.stage == Stage::Compute ? Lowering::WholeWave : Lowering::NarrowWave;
    contents->lowering_cause = contents->with_instruction(std::move(lane.error()));
    if (launch->waves_per_group() > 1 && analysis::find_divergent_barrier(lifted->function)) {
      lifted = lift::lift(shader, *launch,
                          {.memory = options.memory, .gather_barriers = true, .probe = probe});
      if (!lifted) return pass_on(lifted);
      passes::settle_waits(lifted->function);
      report(options.ir_listener, "gather-barriers", lifted->function);
    }
    contents->function = passes::keep_lock_step_in_waves(std::move(lifted->function));
  }
  report(options.ir_listener, "keep-lock-step", contents->function);

  auto recipe = resources::trace(contents->function, shader.arch);
  if (!recipe) return tl::unexpected(contents->with_instruction(std::move(recipe.error())));
  contents->recipe = std::move(*recipe);
  contents->recipe.identity = identify_shader(*contents, shader.entry);
  return Analysis(std::move(contents));
}

}  // namespace

Result<Analysis> analyse(const Shader& shader, const AnalyseOptions& options) {
  return analyse_with_probe(shader, options, nullptr);
}

Result<Analysis> analyse_with_probe(const Shader& shader, const AnalyseOptions& options,
                                    const lift::Probe* probe) {
  const DefaultFloatEnvironment floats;
  return WorkBudget().run([&] { return analyse_shader(shader, options, probe); });
}

Result<Module> emit(const Analysis& analysis, const VariantKey& key, const EmitOptions& options) {
  const DefaultFloatEnvironment floats;
  return emit_repeating(analysis, key, options, kMostRepeated);
}

Result<Module> emit_repeating(const Analysis& analysis, const VariantKey& key,
                              const EmitOptions& options, u32 most_repeated) {
  const Analysis::Contents& shader = *analysis.contents();
  return WorkBudget()
      .run([&] { return emit_variant(shader, key, options, most_repeated); })
      .map_error([&](Error error) { return shader.with_instruction(std::move(error)); });
}

}  // namespace relane
