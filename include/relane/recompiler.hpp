// The front of relane: a register file goes in, and a linked pipeline comes out. It makes the calls
// of relane.hpp and program.hpp, and keeps what they give.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "relane/cache.hpp"
#include "relane/guest_program.hpp"
#include "relane/heap.hpp"

namespace relane {

struct RecompilerOptions {
  Arch arch = Arch::Ps4;
  Hosts hosts;
  /// What each pass may use. A pixel shader takes the next set and the upper half of the push
  /// constants; the stages before it share this set and the lower half.
  Layout layout;
  std::vector<std::string> allowed_approximations;
  FloatPolicy float_policy = FloatPolicy::Default;
};

struct PipelineStage {
  /// A VkShaderStageFlagBits.
  std::uint32_t vk_stage = 0;
  Module module;
  Layout layout;
  /// Of the module, which has the same one in any pipeline.
  std::uint64_t hash = 0;
};

/// The modules of one draw or dispatch. It never changes, and lives as long as its Recompiler.
struct Pipeline {
  /// As `GuestProgram::identity`.
  std::uint64_t identity = 0;
  /// Of its modules and passes, to keep the host's pipelines by.
  std::uint64_t hash = 0;
  Program program;
  /// One for each of `program.shaders`.
  std::vector<PipelineStage> stages;
  bool is_generic = false;
};

/// A pipeline that is yet to be emitted. It holds all that it needs, so any thread may take it.
class Miss {
 public:
  /// Opaque outside the library.
  struct Contents;

 private:
  friend class Recompiler;
  friend class DrawContext;
  explicit Miss(std::shared_ptr<Contents> contents) : contents_(std::move(contents)) {}

  std::shared_ptr<Contents> contents_;
};

/// Every program and pipeline of one game on one device. Any thread may call any member.
class Recompiler {
 public:
  RELANE_API explicit Recompiler(RecompilerOptions options, ShaderCache cache = {});
  RELANE_API ~Recompiler();
  Recompiler(const Recompiler&) = delete;
  Recompiler& operator=(const Recompiler&) = delete;

  /// No draw is given the pipeline until `prepare` has returned, so the host's can be made there.
  RELANE_API Result<const Pipeline*> compile(
      const Miss& miss, const std::function<void(const Pipeline&)>& prepare = {});

  /// Those that the cache held, to compile at boot. That needs no guest memory.
  RELANE_API std::vector<Miss> stored();

  /// The generic pipeline of a program that has not been drawn yet, for ordinary textures.
  RELANE_API Result<const Pipeline*> compile_generic(CommandKind kind,
                                                     const RegisterFile& registers,
                                                     const GuestMemory& memory);

  /// As `ShaderCache::save`, with all that has been compiled.
  RELANE_API Result<void> save(const std::filesystem::path& path) const;

  /// Opaque outside the library.
  struct State;

 private:
  friend class DrawContext;
  std::unique_ptr<State> state_;
};

/// What to do for a draw whose pipeline has not been emitted. A new program is analysed at once in
/// any case, since that reads guest memory.
enum class OnMiss : std::uint32_t {
  Compile,
  /// Gives no pipeline.
  Report,
  /// Gives the generic pipeline, which reaches every buffer through pointers.
  UseGeneric,
};

struct PreparedDraw {
  /// Null only under `OnMiss::Report`.
  const Pipeline* pipeline = nullptr;
  /// One for each stage. They last until the context's next call.
  std::span<const Resolution> resolutions;
  /// To pass to `Recompiler::compile`. It is not given again while a copy of it lives.
  std::optional<Miss> miss;
};

/// One thread's way into a Recompiler, which must outlive it. A draw whose code, state and key it
/// has met before takes no lock, and allocates only if it uses the heap.
class DrawContext {
 public:
  RELANE_API explicit DrawContext(Recompiler& recompiler, OnMiss on_miss = OnMiss::Compile);
  RELANE_API DrawContext(DrawContext&&) noexcept;
  RELANE_API DrawContext& operator=(DrawContext&&) noexcept;
  RELANE_API ~DrawContext();

  /// Of `command`, `user_data`, `code_address` and `registers` are not read.
  RELANE_API Result<PreparedDraw> prepare(CommandKind kind, const RegisterFile& registers,
                                          const GuestMemory& memory, const Draw& command = {});

  /// Used by the draws that can't do without one.
  RELANE_API DescriptorHeap& heap() noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace relane
