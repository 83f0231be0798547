// The memory that a PowerVR driver would allocate for a job. Everything here throws a Failure.
#pragma once

#include <deque>

#include "relane/images.hpp"
#include "runner/job.hpp"
#include "simulator/twiddled_texels.hpp"

namespace relane::runner {

/// An image in the job's own memory, and how a shader looks at it.
struct UscView {
  /// Of all its layers, untiled.
  isa::ImageDescriptor stored;
  ImageView view;
  bool is_storage = false;
  bool is_buffer = false;
};

class UscMemory {
 public:
  explicit UscMemory(Job& job) : job_(job) {}

  /// Maps zeroes where the job has nothing, and an image's state can reach.
  BufferRange allocate(u64 size);
  BufferRange upload(std::span<const u32> words, u64 least_bytes = 0);
  /// The same for every shader of the job.
  BufferRange gds();

  /// Makes a twiddled copy of the image, unless there is one, and gives the view's descriptor.
  std::vector<u32> describe(const UscView& wanted);
  /// Copies back the texels that shaders changed.
  void save_images();

 private:
  struct Copy {
    /// Both have every level in view.
    isa::ImageDescriptor stored;
    isa::ImageDescriptor twiddled;
    /// A bit for each level.
    u32 uploaded = 0;
    u32 written = 0;
    /// What was uploaded.
    ByteVector original;
  };

  Copy& copy_of(const isa::ImageDescriptor& stored);
  template <typename Visit>
  void for_each_texel(const Copy& copy, u32 level, const Visit& visit);

  Job& job_;
  std::deque<Copy> copies_;
  BufferRange gds_;
};

std::vector<u32> describe_usc_sampler(const SamplerState& sampler);

}  // namespace relane::runner
