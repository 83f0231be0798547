#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/assemble.hpp"
#include "harness/generation.hpp"
#include "isa/descriptors/image.hpp"
#include "isa/descriptors/sampler.hpp"
#include "relane/relane.hpp"
#include "runner/job.hpp"

namespace relane::test {

inline constexpr u64 kTexelsAddress = 0x10'0000;
inline constexpr u64 kTableAddress = 0x20'0000;

/// A small 2D image at kTexelsAddress.
inline isa::ImageDescriptor plain_image(isa::DataFormat data = isa::DataFormat::D8_8_8_8,
                                        isa::NumberFormat number = isa::NumberFormat::Unorm) {
  return {.address = kTexelsAddress,
          .type = isa::ImageType::D2,
          .format = {data, number},
          .extent = {8, 8, 1}};
}

/// A wave whose user SGPRs are a T#, an S#, and a V# for the 4 KiB at kTableAddress. The V#'s first
/// two dwords serve as a pointer too.
inline runner::GuestShader image_shader(const std::string& code, Arch arch,
                                        const isa::ImageDescriptor& image = plain_image(),
                                        const isa::SamplerDescriptor& sampler = {}) {
  const bool gfx10 = is_gfx10(arch);
  runner::GuestShader shader{.program = {.arch = arch,
                                         .code = std::make_shared<const std::vector<std::byte>>(
                                             assemble(code + "\ns_endpgm", arch))}};
  std::vector<u32>& words = shader.user_data;
  for (const u32 word : isa::encode_image(image, arch)) words.push_back(word);
  for (const u32 word : isa::encode_sampler(sampler)) words.push_back(word);
  words.insert(words.end(), {kTableAddress, 0, 4096, gfx10 ? 0x3101'6facU : 0x0002'7facU});
  return shader;
}

inline VariantKey key_of(const Analysis& analysis, std::span<const u32> user_data,
                         const GuestMemory& memory, const Host& host = {}) {
  Resolution resolution(analysis, host);
  resolve({.user_data = user_data}, memory, resolution);
  return resolution.key();
}

/// The three calls.
inline Result<Module> module_of(const runner::GuestShader& shader, const GuestMemory& memory,
                                const Host& host = {}) {
  return analyse(shader.shader()).and_then([&](const Analysis& analysis) {
    return emit(analysis, key_of(analysis, shader.user_data, memory, host), {.host = host});
  });
}

}  // namespace relane::test
