// The input of the "compile" target: any bytes make a shader, a host and a draw.
#pragma once

#include <vector>

#include "relane/relane.hpp"
#include "support/bytes.hpp"

namespace relane::fuzz {

class CompileInput {
 public:
  /// `input` must outlive it.
  explicit CompileInput(Bytes input);
  CompileInput(const CompileInput&) = delete;
  CompileInput& operator=(const CompileInput&) = delete;

  Shader shader;
  bool keep_waves = false;
  EmitOptions options;
  /// Decides the user data and all of guest memory. With 0, the default key is used.
  u32 salt = 0;

 private:
  std::vector<RegisterValue> registers_;
};

/// The input for a shader, from its entry on. `variety` picks the host and the draw.
std::vector<std::byte> write_compile_input(const Shader& shader, u32 variety);

/// Guest memory of noise, with stretches that are unmapped or the GPU's.
class NoisyMemory final : public GuestMemory {
 public:
  explicit NoisyMemory(u32 salt) : salt_(salt) {}
  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override;

 private:
  u32 salt_;
};

}  // namespace relane::fuzz
