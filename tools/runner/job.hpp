#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "container/container.hpp"
#include "interp/address_space.hpp"
#include "relane/resources.hpp"
#include "runner/files.hpp"

namespace relane::runner {

struct DrawJob;
struct SourceJob;

/// A program, with what it is given at run time.
struct GuestShader {
  container::StoredShader program;
  std::vector<u32> user_data;
  u64 code_address = 0;
  /// The size of a dispatch that is given in threads.
  std::optional<std::array<u32, 3>> threads;

  /// Valid for as long as this object is, unchanged.
  Shader shader() const;
};

/// Guest memory to write to a file after the run.
struct Save {
  u64 address = 0;
  u64 size = 0;
  std::filesystem::path path;
  /// Turns the bytes into the file's format. Without it they are saved as they are.
  std::function<ByteVector(Bytes)> encode;
};

/// One dispatch or draw, whole. Running it changes `memory` and nothing else.
struct Job {
  /// A dispatch has one. A draw's are in the order in which they run, with the pixel shader last.
  std::vector<GuestShader> shaders;
  std::array<u32, 3> groups{1, 1, 1};
  /// Only an indirect command has one. Its arguments are here too, and in `groups` or `draw`.
  std::optional<Draw> indirect;
  /// Null for a dispatch.
  std::shared_ptr<const DrawJob> draw;
  /// If not null, what runs on Vulkan in place of the recompiled shaders.
  std::shared_ptr<const SourceJob> source;
  /// The code is in here too.
  interp::AddressSpace memory;
  std::vector<Save> saves;
  /// The files that it was made from, which no output may replace.
  std::vector<std::filesystem::path> inputs;
  /// The same job with its lowest range at `base`. Only a kernel launch can move.
  std::function<Job(u64 base)> moved_to;

  /// Throws past the limit on a job's memory, or on an overlap.
  void map(u64 address, ByteVector bytes);
  /// Maps code, somewhere free if `address` is 0, and says where. Map the data first.
  u64 map_code(const container::StoredShader& program, u64 address);
  /// Likewise, at the shader's `code_address`.
  void add_shader(GuestShader shader);
  /// Unmapped bytes read as zero.
  ByteVector read(u64 address, u64 size) const;
  void write_saves(OutputFiles& files) const;
};

}  // namespace relane::runner
