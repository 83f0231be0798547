#include "inspect/inspect.hpp"
#include "pipeline/identity.hpp"
#include "pipeline/pass_order.hpp"
#include "resources/trace/trace.hpp"
#include "support/error.hpp"

namespace relane {
namespace {

Result<void> check_parts(std::span<const Shader> parts) {
  if (parts.size() == 1) return {};
  if (parts.size() != 2 || parts[0].stage != Stage::Vertex || parts[1].stage != Stage::Pixel) {
    return fail(ErrorKind::InvalidInput,
                "a program is one shader, or a vertex shader and then a pixel shader");
  }
  if (parts[0].arch != parts[1].arch) {
    return fail(ErrorKind::InvalidInput, "the parts of a program are for different architectures");
  }
  return {};
}

Result<Analysis> analyse_part(const Shader& shader, u32 part, const AnalyseOptions& options,
                              const inspect::Probe* probe) {
  const auto launch = isa::describe_launch(shader);
  if (!launch) return pass_on(launch);
  if (launch->graphics.tessellation || launch->graphics.geometry.has_shader)
    return fail(ErrorKind::Unsupported, "geometry and tessellation are not supported");
  auto result = lift_shader(shader, *launch, options, probe);
  if (!result) return pass_on(result);
  auto& [lifted, dependence] = *result;

  auto contents = std::make_shared<Analysis::Contents>();
  const auto code = shader.code.subspan(lifted.code_begin, lifted.code_end - lifted.code_begin);
  contents->function = std::move(lifted.function);
  contents->stage = shader.stage;
  contents->part = part;
  contents->dialect = launch->dialect();
  contents->code_begin = lifted.code_begin;
  contents->code.assign(code.begin(), code.end());
  contents->called = std::move(lifted.called);
  if (dependence) contents->lowering_cause = contents->with_instruction(std::move(*dependence));

  auto recipe = resources::trace(contents->function, shader.arch);
  if (!recipe) return tl::unexpected(contents->with_instruction(std::move(recipe.error())));
  contents->recipe = std::move(*recipe);
  contents->recipe.identity = identify_shader(*contents, shader.entry);
  return Analysis::Contents::publish(std::move(contents));
}

}  // namespace

Result<Program> inspect::analyse_probed(std::span<const Shader> parts,
                                        const AnalyseOptions& options, const Probe* probe) {
  if (const auto checked = check_parts(parts); !checked) return pass_on(checked);
  std::vector<Analysis> analyses;
  for (const Shader& part : parts) {
    auto analysis = guarded(
        [&] { return analyse_part(part, static_cast<u32>(analyses.size()), options, probe); });
    if (!analysis) {
      analysis.error().part = static_cast<u32>(analyses.size());
      return pass_on(analysis);
    }
    analyses.push_back(std::move(*analysis));
  }
  const PassKind kind =
      parts[0].stage == Stage::Compute ? PassKind::GuestDispatch : PassKind::GuestDraw;
  const auto count = static_cast<u32>(analyses.size());
  return Program{.shaders = std::move(analyses), .passes = {{.kind = kind, .shader_count = count}}};
}

Result<Program> analyse_program(std::span<const Shader> parts, const AnalyseOptions& options) {
  return inspect::analyse_probed(parts, options, nullptr);
}

Result<Analysis> analyse(const Shader& shader, const AnalyseOptions& options) {
  auto parts = analyse_program({&shader, 1}, options);
  if (!parts) return pass_on(parts);
  return std::move(parts->shaders.front());
}

}  // namespace relane
