#include "relane/capture.hpp"

#include "embedding/captured_memory.hpp"
#include "embedding/job_writer.hpp"
#include "isa/traits.hpp"
#include "support/error.hpp"
#include "support/float_environment.hpp"

namespace relane {
namespace {

Result<void> check_parts(std::span<const Shader> parts, std::span<const Draw> draws) {
  if (parts.empty() || parts.size() != draws.size()) {
    return fail(ErrorKind::InvalidInput, "a capture needs a Draw for each part, not {} for {}",
                draws.size(), parts.size());
  }
  u32 stages = 0;
  for (const Shader& part : parts) {
    const auto stage = static_cast<u32>(part.stage);
    if (!isa::is_known(part.arch) || part.arch != parts[0].arch || part.stage > Stage::Copy ||
        test_bit(stages, stage) || (part.stage == Stage::Compute && parts.size() > 1)) {
      return fail(ErrorKind::InvalidInput, "the parts are not the stages of one draw or dispatch");
    }
    stages |= 1U << stage;
  }
  return {};
}

}  // namespace

Result<void> capture(const std::filesystem::path& folder, const Shader& shader, const Draw& draw,
                     const GuestMemory& memory, const CaptureOptions& options) {
  const auto captured = embedding::capture_memory({&shader, 1}, {&draw, 1}, memory, options);
  if (!captured) return pass_on(captured);
  return embedding::write_job(folder, shader, draw, options.groups, captured->excerpts);
}

Result<void> capture(const std::filesystem::path& folder, std::span<const Shader> parts,
                     std::span<const Draw> draws, const GuestMemory& memory,
                     const CaptureOptions& options) {
  const DefaultFloatEnvironment floats;
  if (auto checked = check_parts(parts, draws); !checked) return checked;
  const auto captured = embedding::capture_memory(parts, draws, memory, options);
  if (!captured) return pass_on(captured);
  if (captured->gpu_owned) {
    return fail(ErrorKind::InvalidInput,
                "the GPU owns memory near {:#x}; flush it and capture again", *captured->gpu_owned);
  }
  if (parts[0].stage == Stage::Compute)
    return embedding::write_job(folder, parts[0], draws[0], draws[0].dimensions,
                                captured->excerpts);
  const auto targets = embedding::capture_targets(parts, draws[0], captured->excerpts, options);
  if (!targets) return pass_on(targets);
  return embedding::write_draw_job(folder, parts, draws, *targets, captured->excerpts);
}

}  // namespace relane
