#include "inspect/inspect.hpp"
#include "isa/decode/decoder.hpp"
#include "isa/launch/given_registers.hpp"
#include "isa/text/disassembler.hpp"
#include "passes/lanes/spread_lanes.hpp"
#include "pipeline/identity.hpp"
#include "pipeline/parts.hpp"
#include "pipeline/pass_order.hpp"
#include "resources/trace/trace.hpp"
#include "routes/indirect_draw.hpp"
#include "routes/unseen_weights.hpp"
#include "support/error.hpp"

namespace relane {
namespace {

class Lifter final : public routes::FrontEnd {
 public:
  Lifter(const AnalyseOptions& options, const inspect::Probe* probe)
      : options_(options), probe_(probe) {}

  Result<routes::HostShader> lift(const routes::Part& part, const isa::Launch& launch,
                                  const lift::Placement& placement,
                                  const routes::Preparation& preparation) override {
    auto result = lift_shader(*part.shader, launch, options_,
                              {.memory = options_.memory, .probe = probe_, .placement = placement},
                              preparation);
    if (!result) {
      result.error().part = part.index;
      return pass_on(result);
    }
    auto& [lifted, dependence] = *result;
    return routes::HostShader{std::move(lifted.function), part.index,
                              lifted.code_begin,          lifted.code_end,
                              std::move(lifted.called),   std::move(dependence)};
  }

  void make_one_lane(ir::Function& function) override {
    lower_lone_lane(function, PassLog(options_.ir_listener));
  }

 private:
  const AnalyseOptions& options_;
  const inspect::Probe* probe_;
};

Error with_instruction(Error error, std::span<const routes::Part> parts) {
  if (error.offset == ir::kNoOffset) error.offset.reset();
  if (!error.offset || !error.instruction.empty()) return error;
  const routes::Part& part = parts[error.part];
  if (const auto instruction = isa::decode(part.shader->code, *error.offset, part.launch.dialect()))
    error.instruction = isa::disassemble(*instruction);
  return error;
}

Result<routes::Plan> plan_stages(const routes::Parts& parts, const AnalyseOptions& options,
                                 Lifter& lifter) {
  auto plan = routes::plan_route(parts, options.features, lifter);
  if (!plan) return plan;
  const bool is_plain = plan->shaders.size() == 1 && !plan->cause;
  for (size_t i = 0; i < plan->shaders.size() && !is_plain; ++i)
    PassLog(options.ir_listener).after("route", plan->shaders[i].function);
  return plan;
}

/// A wave keeps the launch's weights for lanes that no quad has, until it is laid over the host's.
bool needs_barycentrics_on_host(const ir::Function& pixel) {
  return routes::needs_barycentrics(pixel) &&
         (pixel.header.form != ir::Form::Wave ||
          routes::needs_barycentrics(
              passes::spread_lanes(pixel, passes::WaveShape::choose(pixel.header, {}))));
}

/// Plans the stages anew, so that they pass the pixel shader what barycentrics would give it.
Result<void> feed_pixels(routes::Parts parts, const AnalyseOptions& options, Lifter& lifter,
                         routes::HostShader& pixel, routes::Plan& plan) {
  auto feed = routes::PixelFeed::plan(pixel.function, isa::corners_of(parts.rasterised_shape()));
  if (!feed) {
    feed.error().part = pixel.part;
    return pass_on(feed);
  }
  parts.feed = &*feed;
  auto fed = plan_stages(parts, options, lifter);
  if (!fed) return pass_on(fed);
  plan = std::move(*fed);
  pixel.function = feed->fed_pixels();
  PassLog(options.ir_listener).after("route", pixel.function);
  return {};
}

Result<routes::Plan> plan_program(std::span<const routes::Part> parts,
                                  const AnalyseOptions& options, Lifter& lifter) {
  const routes::Part& last = parts.back();
  const Stage stage = last.shader->stage;
  const bool last_is_unrouted = stage == Stage::Compute || stage == Stage::Pixel;
  const auto routed = parts.first(parts.size() - (last_is_unrouted ? 1 : 0));
  Result<routes::Plan> plan = routes::Plan{};
  Result<routes::Parts> arranged = routes::Parts{};
  if (routed.empty()) {
    plan->end_pass(
        {.kind = stage == Stage::Compute ? PassKind::GuestDispatch : PassKind::GuestDraw});
  } else {
    arranged = arrange_parts(routed);
    if (!arranged) return pass_on(arranged);
    plan = plan_stages(*arranged, options, lifter);
  }
  if (!plan || !last_is_unrouted) return plan;
  auto shader = lifter.lift(last, last.launch, {}, {});
  if (!shader) return pass_on(shader);
  if (stage == Stage::Pixel) routes::drop_unseen_weights(shader->function);

  // The host's barycentrics would be those of a rectangle's halves.
  const bool is_rectangle =
      !routed.empty() && arranged->rasterised_shape() == isa::PrimitiveShape::Rectangle;
  if (!routed.empty() && (is_rectangle || !options.features.has(Feature::Barycentrics)) &&
      needs_barycentrics_on_host(shader->function)) {
    if (auto fed = feed_pixels(*arranged, options, lifter, *shader, *plan); !fed) {
      Error& error = fed.error();
      if (is_rectangle) return pass_on(fed);
      // Only `emit` knows the host for sure: the default features leave barycentrics out.
      error.message.insert(0, "the host lacks barycentrics: ");
      plan->feed_refusal = with_instruction(std::move(error), parts);
    }
  }
  plan->shaders.push_back(std::move(*shader));
  ++plan->passes.back().shader_count;
  return plan;
}

Result<Analysis> finish_analysis(routes::HostShader& shader, const routes::Part& part, u32 pass,
                                 const std::optional<Error>& feed_refusal) {
  auto contents = std::make_shared<Analysis::Contents>();
  const auto code =
      part.shader->code.subspan(shader.code_begin, shader.code_end - shader.code_begin);
  contents->function = std::move(shader.function);
  contents->stage = part.shader->stage;
  contents->part = part.index;
  contents->pass = pass;
  contents->dialect = part.launch.dialect();
  contents->code_begin = shader.code_begin;
  contents->code.assign(code.begin(), code.end());
  contents->called = std::move(shader.called);
  if (contents->stage == Stage::Pixel) contents->feed_refusal = feed_refusal;
  if (shader.dependence)
    contents->lowering_cause = contents->with_instruction(std::move(*shader.dependence));

  auto recipe = resources::trace(contents->function, part.shader->arch);
  if (!recipe) {
    recipe.error().part = part.index;
    return tl::unexpected(contents->with_instruction(std::move(recipe.error())));
  }
  contents->recipe = std::move(*recipe);
  contents->recipe.identity = identify_shader(*contents, part.shader->entry);
  return Analysis::Contents::publish(std::move(contents));
}

Result<Program> analyse_parts(std::span<const Shader> shaders, const AnalyseOptions& options,
                              const inspect::Probe* probe) {
  const auto parts = describe_parts(shaders);
  if (!parts) return pass_on(parts);
  Lifter lifter(options, probe);
  auto plan = plan_program(*parts, options, lifter);
  if (!plan) return tl::unexpected(with_instruction(std::move(plan.error()), *parts));

  Program program{.route = plan->route};
  const isa::Launch& first = parts->front().launch;
  if (first.last_groups == isa::LastGroups::Remainder) {
    program.sizes = std::make_shared<Program::Sizes>(
        Program::Sizes{{.dimensions_of_group = first.workgroup_size}});
  } else if (first.stage == isa::HardwareStage::Cs) {
    program.needs_arguments = false;
  } else if (first.is_indirect_draw) {
    program.needs_arguments = !routes::take_arguments_from_host(*plan, options.features);
  }
  program.passes = std::move(plan->passes);
  if (plan->cause) {
    program.route_cause = with_instruction(std::move(*plan->cause), *parts);
    program.sizes = std::make_shared<Program::Sizes>(Program::Sizes{std::move(plan->sizes)});
  }
  for (u32 pass = 0; pass < program.passes.size(); ++pass) {
    for (u32 i = 0; i < program.passes[pass].shader_count; ++i) {
      routes::HostShader& shader = plan->shaders[program.shaders.size()];
      auto analysis = finish_analysis(shader, (*parts)[shader.part], pass, plan->feed_refusal);
      if (!analysis) return pass_on(analysis);
      program.shaders.push_back(std::move(*analysis));
    }
  }
  return program;
}

}  // namespace

Result<Program> inspect::analyse_probed(std::span<const Shader> parts,
                                        const AnalyseOptions& options, const Probe* probe) {
  return guarded([&] { return analyse_parts(parts, options, probe); });
}

Result<Program> analyse_program(std::span<const Shader> parts, const AnalyseOptions& options) {
  return inspect::analyse_probed(parts, options, nullptr);
}

Result<Analysis> analyse(const Shader& shader, const AnalyseOptions& options) {
  auto program = analyse_program({&shader, 1}, options);
  if (!program) return pass_on(program);
  if (program->shaders.size() == 1 && !program->route_cause) {
    const bool is_indirect = shader.stage != Stage::Compute &&
                             isa::GivenRegisters(shader).is_set(isa::fields::DRAW_INDIRECT::ENABLE);
    if (!is_indirect || !program->needs_arguments) return std::move(program->shaders.front());
    return fail(ErrorKind::Unsupported,
                "the host's indirect draw can't run the shader, so it needs analyse_program");
  }
  Error cause = program->route_cause.value_or(Error{.message = "a rectangle needs a second stage"});
  cause.kind = ErrorKind::Unsupported;
  cause.message += ", so the shader needs the passes of analyse_program";
  return tl::unexpected(std::move(cause));
}

}  // namespace relane
