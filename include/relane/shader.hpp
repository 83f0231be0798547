#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "relane/registers.hpp"

namespace relane {

enum class Arch : std::uint32_t { Gfx700, Gfx1013, Gfx1030, Ps4, Ps4Pro, Ps5 };

/// Where the guest merges two stages into one piece of code, that has the later one's stage. A copy
/// shader exports what a classic geometry shader left in its ring.
enum class Stage : std::uint32_t { Compute, Vertex, Pixel, Geometry, Hull, Domain, Copy };

enum class FloatPolicy : std::uint32_t {
  /// Outside IEEE mode, exp2, log2, sin and cos are the host's own, as in a shader's source.
  Default,
  /// Those are series as accurate as the guest's, and no multiply-add fuses even if it is allowed.
  Strict,
};

enum class ReadStatus : std::uint32_t {
  Ok,
  Unmapped,
  /// Mapped, but the current contents are on the GPU, so the shader must read them itself.
  GpuOwned,
};

/// The only way by which relane reads guest memory.
class GuestMemory {
 public:
  virtual ~GuestMemory() = default;
  /// Fills all of `out`, or says why not.
  virtual ReadStatus read(std::uint64_t address, std::span<std::byte> out) const noexcept = 0;
  /// A number that changes whenever what `read` would answer for the range does, or zero if that is
  /// not tracked. With it, code and tables that have not changed are not read again.
  virtual std::uint64_t version(std::uint64_t /*address*/, std::uint64_t /*size*/) const noexcept {
    return 0;
  }
};

/// For each channel of a host colour attachment, which of the guest's channels (0 to 3) it takes.
struct TargetSwizzle {
  std::array<std::uint8_t, 4> channels{0, 1, 2, 3};

  bool operator==(const TargetSwizzle&) const = default;
};

/// Guest code and the state that it starts with. The spans are read only during the call.
struct Shader {
  Arch arch = Arch::Gfx700;
  Stage stage = Stage::Compute;
  std::uint32_t wave_size = 64;

  /// The code, and any data that it reaches relative to its program counter.
  std::span<const std::byte> code;
  /// Where in `code` the first instruction is, in bytes.
  std::uint32_t entry = 0;
  /// Raw pipeline registers. One that is left out takes its documented default.
  std::span<const RegisterValue> registers;

  /// How many user SGPRs there are, unless the stage's RSRC2 register says.
  std::uint32_t user_sgpr_count = 16;
  /// Read only to follow a call through a user SGPR, as to a fetch shader.
  std::span<const std::uint32_t> user_data;

  std::array<std::uint32_t, 3> workgroup_size{64, 1, 1};
  /// The larger of this and what the registers allocate counts.
  std::uint32_t lds_bytes = 0;
  /// Private memory for each lane.
  std::uint32_t scratch_bytes = 0;

  /// For colour targets whose host format orders its channels differently from the guest's.
  std::array<TargetSwizzle, 8> target_swizzles{};

  FloatPolicy float_policy = FloatPolicy::Default;
};

}  // namespace relane
