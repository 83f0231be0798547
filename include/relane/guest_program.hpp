// From the guest's register file to the shaders that a draw or dispatch runs.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "relane/program.hpp"

namespace relane {

/// The registers as the guest's packets left them, in AMD's three banks. One that lies past the end
/// of its bank takes its documented default.
struct RegisterFile {
  static constexpr std::uint32_t kFirstSh = 0x2c00;
  static constexpr std::uint32_t kFirstContext = 0xa000;
  static constexpr std::uint32_t kFirstUconfig = 0xc000;

  std::span<const std::uint32_t> sh;
  std::span<const std::uint32_t> context;
  std::span<const std::uint32_t> uconfig;

  /// For one array that is indexed by the dword address.
  static RELANE_API RegisterFile whole(std::span<const std::uint32_t> words) noexcept;
};

enum class CommandKind : std::uint32_t { Draw, Dispatch };

/// Which of a register's bits an analysis reads, and what they are.
struct RegisterBits {
  Register address{};
  std::uint32_t mask = 0;
  std::uint32_t value = 0;

  bool operator==(const RegisterBits&) const = default;
};

/// What `analyse_program`, `resolve` and `capture` take. It holds a copy of all that they point to.
struct GuestProgram {
  std::vector<Shader> parts;
  /// One for each part.
  std::vector<Draw> draws;
  /// In order of address.
  std::vector<RegisterBits> read_bits;
  /// A hash of the architecture, the code, any code that it calls, and `read_bits`. It does not
  /// depend on where the code lies, and is the same in every run and on every host.
  std::uint64_t identity = 0;

  std::shared_ptr<const void> storage;
};

/// Finds the stages, their code and its length, their user data and wave sizes, and the targets'
/// swizzles. Of `command`, `user_data`, `code_address` and `registers` are not read.
RELANE_API Result<GuestProgram> find_program(Arch arch, CommandKind kind,
                                             const RegisterFile& registers,
                                             const GuestMemory& memory, const Draw& command = {});

}  // namespace relane
