#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>

#include "relane/export.h"
#include "relane/relane.hpp"

namespace relane {

/// Its callbacks fill all of `out` with untiled texels, or else say false. Nothing is padded: x is
/// fastest, then y, z, the sample and the layer.
struct CaptureOptions {
  /// Stands for the depth target, whose texels are 32-bit floats.
  static constexpr std::uint32_t kDepth = 8;

  /// For one shader that is dispatched in workgroups. A program has `Draw::dimensions`.
  std::array<std::uint32_t, 3> groups{1, 1, 1};
  /// What the shader reaches through pointers, whose extent only the caller knows.
  std::span<const BufferRange> more_ranges;
  /// What it picks from the heap.
  std::span<const ImageWords> more_images;
  /// One level of an image, counted from level 0, with its layers from 0. By default they are
  /// taken to lie so at the T#'s address, level after level.
  std::function<bool(const ImageWords& image, std::uint32_t level, std::span<std::byte> out)>
      texels;

  /// The targets' width, height and layers. By default they end where the viewport does.
  std::array<std::uint32_t, 3> size{};
  /// One sample of what a target holds before the draw. By default that is zero, or the farthest
  /// depth.
  std::function<bool(std::uint32_t target, std::span<std::byte> out)> target_texels;
};

/// Writes `folder`/job.json and its files, for a bug report: the shader, its state, the memory that
/// `analyse` and `resolve` read, and the draw's buffers and textures. It works on a shader that
/// relane refuses.
RELANE_API Result<void> capture(const std::filesystem::path& folder, const Shader& shader,
                                const Draw& draw, const GuestMemory& memory,
                                const CaptureOptions& options = {});

/// The same for a whole draw or dispatch, which can then be replayed. There is a Draw for each
/// part, as in a `GuestProgram`. It is an error if the GPU owns memory that is needed.
RELANE_API Result<void> capture(const std::filesystem::path& folder, std::span<const Shader> parts,
                                std::span<const Draw> draws, const GuestMemory& memory,
                                const CaptureOptions& options = {});

}  // namespace relane
