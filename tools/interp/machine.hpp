#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <unordered_map>

#include "interp/address_space.hpp"
#include "interp/freedom.hpp"
#include "interp/wave.hpp"
#include "isa/instruction.hpp"
#include "relane/error.hpp"
#include "relane/shader.hpp"

namespace relane::interp {

/// Sees each instruction, and its wave just after it ran. `offset` counts from the start of the
/// code.
using Observer = std::function<void(const Wave& wave, const isa::Instruction&, u32 offset)>;

/// The fixed-function hardware around a graphics stage.
class GraphicsUnit {
 public:
  virtual ~GraphicsUnit() = default;
  /// Sees each instruction first, and refuses one that needs what the stage was not given.
  virtual Result<void> admit(const Wave& wave, const isa::Instruction& instruction) = 0;
  /// Runs an export, an interpolation or an s_sendmsg.
  virtual Result<void> execute(Wave& wave, const isa::Instruction& instruction) = 0;
};

inline constexpr std::size_t kGdsBytes = 64U << 10;

/// Everything outside a wave that its instructions can reach.
struct Machine {
  const Shader& shader;
  AddressSpace& memory;
  /// Where `shader.code` is. It can be read there even if `memory` does not map it.
  u64 code_address = 0;
  std::span<std::byte> lds;
  std::span<std::byte> gds;
  /// Without one, exports and interpolation are errors.
  GraphicsUnit* graphics = nullptr;
  /// Loads look here before they look in `memory`.
  Rings* rings = nullptr;
  /// Counts down by one for each instruction of each wave; running out is an error.
  u64 steps_left = u64{1} << 24;
  Observer observer;
  const Freedom* freedom = nullptr;
  /// The instructions fetched so far, by address.
  std::unordered_map<u64, isa::Instruction> decoded;
};

/// Runs a wave from its program counter until it ends or waits at a barrier.
Result<void> run_wave(Machine& machine, Wave& wave);

/// Runs each wave in turn up to its next barrier, which opens once all have reached one or ended.
Result<void> run_workgroup(Machine& machine, std::span<Wave> waves);

/// Runs one MIMG instruction. An error needs no offset: `run_wave` adds it.
Result<void> execute_image(Machine& machine, Wave& wave, const isa::Instruction& instruction);

}  // namespace relane::interp
