// Draws and dispatches whose arguments lie in guest memory, laid out as Vulkan's are. As a rule the
// host's indirect command takes them as they are, and the CPU never reads them.
#pragma once

#include <algorithm>

#include "relane/guest_program.hpp"

namespace relane {

/// An indirect draw's shaders take their first vertex and start instance from the host's command,
/// so they are analysed with this among their registers. Its value is zero for a direct draw.
/// `find_program` and `DrawContext` add it by themselves.
constexpr RegisterValue indirect_register(const Draw& command) noexcept {
  constexpr std::uint32_t kNowhere = 0x7fff;
  const std::uint32_t value = 1U << 31 | std::min(command.start_instance_location, kNowhere) << 16 |
                              std::min(command.base_vertex_location, kNowhere);
  return {Register::DrawIndirect, command.indirect_address != 0 ? value : 0};
}

/// Empty for a direct command.
RELANE_API BufferRange arguments_of(CommandKind kind, const Draw& command) noexcept;

/// Copies an indirect command's arguments into it, for `Program::needs_arguments` or to size a
/// spill. After `GpuOwned`, flush `arguments_of` and call again; till then, and if they are
/// unmapped, they are zero. A direct command is left as it is.
RELANE_API ReadStatus read_arguments(CommandKind kind, const GuestMemory& memory,
                                     Draw& command) noexcept;

}  // namespace relane
