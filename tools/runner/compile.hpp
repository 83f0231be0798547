#pragma once

#include <functional>
#include <string>
#include <vector>

#include "inspect/probe.hpp"
#include "relane/heap.hpp"
#include "relane/program.hpp"
#include "runner/job.hpp"

namespace relane::runner {

/// What the user may choose about a compile.
struct CompileOptions {
  FloatPolicy float_policy = FloatPolicy::Default;
  bool keep_waves = false;
  /// Use the module that is right for any buffer descriptors.
  bool generic = false;
  /// Features to do without, though the host has them.
  std::vector<Feature> without;
  std::vector<std::string> allowed_approximations;
  IrListener ir_listener;
  bool guest_offsets = false;
  /// Use routines and loops over slots however small the shader is.
  bool compact = false;
  /// Keep a compute shader's scratch memory in a buffer however small it is.
  bool spill_scratch = false;
  /// For the descriptors that `resolve` can't list.
  DescriptorHeap heap;
  /// It takes the place of tables that `resolve` could list, too.
  bool prefers_heap = false;
  /// Formats to do without, though the host has them.
  FormatSet missing_formats{};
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
  Layout layout;
  DescriptorHeap heap;
};

struct CompiledProgram {
  Program program;
  /// One for each of `program.shaders`.
  std::vector<CompiledShader> shaders;
  /// The first part's, with any arguments that the program needs.
  Draw command;

  std::span<const CompiledShader> shaders_of(const Pass& pass) const {
    return std::span(shaders).subspan(pass.first_shader, pass.shader_count);
  }
};

/// One part of a program, and the draw that it is resolved for.
struct Part {
  Shader shader;
  Draw draw;
};

/// They point into the job.
std::vector<Part> parts_of(const Job& job);

/// What a program is compiled for. By default it has the least limits that Vulkan allows.
struct CompileTarget {
  /// For a VkShaderStageFlagBits.
  std::function<Host(u32 vk_stage)> host;
  /// That of a pass with one stage. Several share out the sets and the push constants.
  Layout layout;
  u32 descriptor_sets = 4;
  u32 push_constant_bytes = 128;
  /// Mesa 22's lavapipe takes exponential time over long arithmetic on a uniform buffer's values,
  /// as an emulated fma is. Such a program is given storage buffers.
  bool is_slow_on_uniforms = false;
};

/// With the same host for every stage.
CompileTarget target_of(const Host& host, const Layout& layout);

/// Analyses, resolves against `memory` and emits. With no memory, each module gets its default key.
/// Throws a Failure.
CompiledProgram compile_parts(std::span<const Part> parts, const GuestMemory* memory,
                              const CompileTarget& target, const CompileOptions& options);

/// For a program of one part, which must give one module.
CompiledShader compile_shader(const GuestShader& shader, const GuestMemory& memory,
                              const Host& host, const Layout& layout,
                              const CompileOptions& options);

}  // namespace relane::runner
