// A program is the shaders that one draw or dispatch runs, in the order in which it runs them.
// Each is a part. `analyse` and `emit` are these calls for a part that gives one module.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "relane/relane.hpp"

namespace relane {

/// How the stages before the rasteriser run on the host. Each route is exact.
enum class Route : std::uint32_t {
  /// As the host's own vertex, tessellation and geometry stages.
  Fast,
  /// The guest's waves run as the workgroups of a mesh shader, after any compute passes.
  Mesh,
  /// They run in compute passes, and a generated draw takes up their results.
  Compute,
};

/// "fast", "mesh" or "compute".
RELANE_API std::string_view route_name(Route route);

enum class PassKind : std::uint32_t {
  /// The guest's own command, with its counts and indices.
  GuestDispatch,
  GuestDraw,
  /// vkCmdDispatch, vkCmdDraw or vkCmdDrawMeshTasksEXT, or their indirect forms.
  Dispatch,
  Draw,
  MeshDraw,
};

/// One pipeline and one command. Each pass must see all that those before it wrote, as shader
/// storage and as indirect commands.
struct Pass {
  PassKind kind = PassKind::GuestDraw;
  /// Its stages, in `Program::shaders`.
  std::uint32_t first_shader = 0;
  std::uint32_t shader_count = 0;
  /// The VkPrimitiveTopology of a Draw, or of a GuestDraw whose VGT_PRIMITIVE_TYPE was given.
  std::optional<std::uint32_t> vk_topology;
  /// patchControlPoints
  std::uint32_t patch_size = 0;
  /// If there is one, the command is indirect, and lies at this offset in `BindingKind::Rings`.
  std::optional<std::uint32_t> indirect_offset;
};

struct Program {
  /// Opaque outside the library.
  struct Sizes;

  Route route = Route::Fast;
  /// What ruled out the fast route.
  std::optional<Error> route_cause;
  /// One for each module. A part may give several or none, and some are generated.
  std::vector<Analysis> shaders;
  /// Only the last one draws.
  std::vector<Pass> passes;
  std::shared_ptr<const Sizes> sizes;
  /// The host's indirect commands can't run it. For an indirect command, call `read_arguments`
  /// before `resolve`, and then record it as a direct one.
  bool needs_arguments = true;
};

/// The parts are one compute shader, or the stages that VGT_SHADER_STAGES_EN enables, with or
/// without the pixel shader. `Error::part` says which one failed.
RELANE_API Result<Program> analyse_program(std::span<const Shader> parts,
                                           const AnalyseOptions& options = {});

/// A module for each of `Program::shaders`, from a key and options for each. The modules of a
/// pass link: each declares all that the next one reads, and it is an error if two claim one
/// binding or push constant.
RELANE_API Result<std::vector<Module>> emit_program(std::span<const Analysis> shaders,
                                                    std::span<const VariantKey> keys,
                                                    std::span<const EmitOptions> options);

/// The arguments of a pass that is neither a GuestDraw nor indirect: three counts of workgroups, or
/// a count of vertices and two ones.
RELANE_API std::array<std::uint32_t, 3> pass_size(const Program& program, std::uint32_t pass,
                                                  const Draw& draw) noexcept;

/// The size for `BindingKind::Rings`, or zero if no module has it. With tessellation it may be too
/// small, and `FaultKind::RingsTooSmall` then gives the size to draw again with.
RELANE_API std::uint64_t ring_bytes(const Program& program, const Draw& draw) noexcept;

/// The rings start with one of these for each of the four streams. It is written if the stream is
/// enabled, and is rasterised or has a buffer.
struct StreamCounts {
  std::uint32_t primitives_needed = 0;
  /// Fewer, if a buffer filled up.
  std::uint32_t primitives_written = 0;
};

}  // namespace relane
