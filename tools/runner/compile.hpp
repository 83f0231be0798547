#pragma once

#include <functional>
#include <string>
#include <vector>

#include "inspect/probe.hpp"
#include "relane/relane.hpp"
#include "runner/job.hpp"

namespace relane::runner {

/// What the user may choose about a compile.
struct CompileOptions {
  FloatPolicy float_policy = FloatPolicy::Default;
  bool keep_waves = false;
  /// Features to do without, though the host has them.
  std::vector<Feature> without;
  std::vector<std::string> allowed_approximations;
  IrListener ir_listener;
  bool guest_offsets = false;
  /// Use routines and loops over slots however small the shader is.
  bool compact = false;
  /// Keep a compute shader's scratch memory in a buffer however small it is.
  bool spill_scratch = false;
  /// Tables of descriptors are read at least this far.
  u32 table_entries = 0;
  const inspect::Probe* probe = nullptr;
  /// Memory that `resolve` may not read, as if an earlier dispatch had written it.
  std::vector<BufferRange> gpu_owned;
  /// Whether one binding can hold all that is mapped in a range. If empty, any can.
  std::function<bool(BufferRange)> can_bind;
};

struct CompiledShader {
  Analysis analysis;
  Resolution resolution;
  Module module;
};

/// One part of a program, and what it is compiled for.
struct Part {
  Shader shader;
  Draw draw;
  Host host;
  Layout layout;
};

Part part_of(const GuestShader& shader, const Host& host, const Layout& layout);

/// Analyses, resolves against `memory` and emits. With no memory, each part gets its default key.
/// Throws a Failure.
std::vector<CompiledShader> compile_parts(std::span<const Part> parts, const GuestMemory* memory,
                                          const CompileOptions& options);

/// For a program of one part.
CompiledShader compile_shader(const GuestShader& shader, const GuestMemory& memory,
                              const Host& host, const Layout& layout,
                              const CompileOptions& options);

/// For a shader whose user data is not known yet: as above, with the default key.
CompiledShader compile_program(const container::StoredShader& program, const Host& host,
                               const Layout& layout, const CompileOptions& options);

}  // namespace relane::runner
