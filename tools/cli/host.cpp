#include "cli/commands.hpp"
#include "cli/host_profile.hpp"
#include "runner/vulkan/device.hpp"

namespace relane::cli {

runner::CompileTarget HostFlags::target() const {
  const auto host_for = [all = hosts](u32 stage) {
    if (stage == VK_SHADER_STAGE_COMPUTE_BIT) return all.compute;
    return stage == VK_SHADER_STAGE_MESH_BIT_EXT ? all.mesh : all.graphics;
  };
  return {.host = host_for, .layout = layout};
}

Status describe_host(Session& session, const HostCommand& command) {
  const runner::vulkan::Device& device = session.device(command.device);
  const std::string text = host_profile_text(device.capabilities().support.hosts(), device.name());
  if (command.output.empty()) {
    session.print(text);
  } else {
    runner::write_file(command.output, text);
  }
  return Status::Done;
}

}  // namespace relane::cli
