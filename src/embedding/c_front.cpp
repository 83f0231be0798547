// The C API's part for the front.
#include <map>
#include <mutex>
#include <unordered_map>

#include "embedding/c_handles.hpp"
#include "relane/recompiler.hpp"

namespace relane::embedding {
namespace {

/// It lasts from draw to draw, so that versions of one memory can be compared.
class GuestFromC final : public GuestMemory {
 public:
  GuestFromC() = default;
  explicit GuestFromC(const relane_guest& given) { assign(given); }

  void assign(const relane_guest& given) {
    const void* const before = guest_.memory.context;
    guest_ = {};
    std::memcpy(&guest_, &given, std::min(given.struct_size, sizeof guest_));
    if (guest_.memory.context != before) ++memories_;
  }
  RegisterFile registers() const {
    const auto bank = [&](int i) {
      return std::span(guest_.banks[i], guest_.banks[i] != nullptr ? guest_.bank_sizes[i] : 0);
    };
    return {bank(0), bank(1), bank(2)};
  }
  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override {
    return MemoryFromC(&guest_.memory).read(address, out);
  }
  u64 version(u64 address, u64 size) const noexcept override {
    if (guest_.version == nullptr) return 0;
    const u64 own = guest_.version(guest_.memory.context, address, size);
    return own != 0 ? own + (memories_ << 48) : 0;
  }

 private:
  relane_guest guest_{};
  u64 memories_ = 0;
};

CommandKind kind_from_c(u32 kind) {
  return kind == RELANE_DISPATCH ? CommandKind::Dispatch : CommandKind::Draw;
}

}  // namespace
}  // namespace relane::embedding

// NOLINTBEGIN(readability-identifier-naming)
struct relane_guest_program {
  relane::GuestProgram program;
};

struct relane_miss {
  relane::Miss miss;
};

struct relane_pipeline {
  const relane::Pipeline& pipeline;
  relane_program program{pipeline.program};
  std::vector<relane_module> modules;

  explicit relane_pipeline(const relane::Pipeline& made) : pipeline(made) {
    modules.reserve(made.stages.size());
    for (const relane::PipelineStage& stage : made.stages) modules.emplace_back(stage.module);
  }
};

struct relane_recompiler {
  std::unique_ptr<relane::Recompiler> recompiler;
  std::mutex mutex;
  std::map<const relane::Pipeline*, relane_pipeline> pipelines;

  const relane_pipeline* handle_of(const relane::Pipeline& pipeline) {
    const std::lock_guard lock(mutex);
    return &pipelines.try_emplace(&pipeline, pipeline).first->second;
  }
};

struct relane_context {
  relane_recompiler* owner;
  relane::DrawContext context;
  relane_heap heap{context.heap()};
  std::unique_ptr<relane::GuestMemory> guest;
  std::vector<relane_resolution> resolutions;
  /// So that a draw takes no lock.
  std::unordered_map<const relane::Pipeline*, const relane_pipeline*> pipelines;
};
// NOLINTEND(readability-identifier-naming)

namespace relane::embedding {
namespace {

Result<void> give_pipeline(relane_recompiler& owner, const Result<const Pipeline*>& made,
                           const relane_pipeline** pipeline) {
  if (!made) return pass_on(made);
  if (pipeline != nullptr) *pipeline = owner.handle_of(**made);
  return {};
}

Result<RecompilerOptions> recompiler_options_from_c(std::array<const relane_target*, 3> targets) {
  RecompilerOptions options;
  const std::array hosts{&options.hosts.graphics, &options.hosts.compute, &options.hosts.mesh};
  for (size_t i = hosts.size(); i-- > 0;) {
    Result<EmitOptions> given = from_c(targets[targets[i] != nullptr ? i : 0]);
    if (!given) return pass_on(given);
    *hosts[i] = given->host;
    options.layout = given->layout;
    options.allowed_approximations = std::move(given->allowed_approximations);
  }
  return options;
}

}  // namespace
}  // namespace relane::embedding

// GCC would not export these from within a namespace.
using namespace relane;
using namespace relane::embedding;

relane_status relane_find_program(uint32_t arch, uint32_t kind, const relane_guest* guest,
                                  relane_guest_program** program, relane_error** error) {
  return make_handle({guest}, program, error, [&] {
    const GuestFromC given(*guest);
    return find_program(Arch{arch}, kind_from_c(kind), given.registers(), given);
  });
}

uint64_t relane_guest_program_identity(const relane_guest_program* program) {
  return program != nullptr ? program->program.identity : 0;
}

bool relane_guest_program_part(const relane_guest_program* program, uint32_t index,
                               relane_shader* shader, relane_draw* draw) {
  if (program == nullptr || index >= program->program.parts.size()) return false;
  const relane_shader part = to_c(program->program.parts[index]);
  give_struct(part, shader);
  if (draw == nullptr) return true;
  relane_draw filled = default_c_draw();
  std::memcpy(&filled, draw, std::min(draw->struct_size, sizeof filled));
  filled.user_data = part.user_data;
  filled.user_data_count = part.user_data_count;
  filled.code_address = program->program.draws[index].code_address;
  filled.registers = part.registers;
  filled.register_count = part.register_count;
  give_struct(filled, draw);
  return true;
}

void relane_guest_program_destroy(relane_guest_program* program) { delete program; }

relane_status relane_recompiler_create(uint32_t arch, uint32_t float_policy,
                                       const relane_target* graphics, const relane_target* compute,
                                       const relane_target* mesh, const char* cache_path,
                                       relane_recompiler** recompiler, relane_error** error) {
  return make_handle({graphics}, recompiler, error, [&]() -> Result<std::unique_ptr<Recompiler>> {
    auto options = recompiler_options_from_c({graphics, compute, mesh});
    if (!options) return pass_on(options);
    options->arch = Arch{arch};
    options->float_policy = FloatPolicy{float_policy};
    Result<ShaderCache> cache = ShaderCache();
    if (cache_path != nullptr) cache = ShaderCache::load(path_from_c(cache_path));
    if (!cache) return pass_on(cache);
    return std::make_unique<Recompiler>(*std::move(options), *std::move(cache));
  });
}

relane_status relane_recompiler_compile(relane_recompiler* recompiler, const relane_miss* miss,
                                        void (*prepare)(void*, const relane_pipeline*),
                                        void* context, const relane_pipeline** pipeline,
                                        relane_error** error) {
  if (pipeline != nullptr) *pipeline = nullptr;
  return guarded({recompiler, miss}, error, [&] {
    const auto before_use = [&](const Pipeline& made) {
      if (prepare != nullptr) prepare(context, recompiler->handle_of(made));
    };
    return give_pipeline(*recompiler, recompiler->recompiler->compile(miss->miss, before_use),
                         pipeline);
  });
}

relane_status relane_recompiler_compile_generic(relane_recompiler* recompiler, uint32_t kind,
                                                const relane_guest* guest,
                                                const relane_pipeline** pipeline,
                                                relane_error** error) {
  if (pipeline != nullptr) *pipeline = nullptr;
  return guarded({recompiler, guest}, error, [&] {
    const GuestFromC given(*guest);
    return give_pipeline(
        *recompiler,
        recompiler->recompiler->compile_generic(kind_from_c(kind), given.registers(), given),
        pipeline);
  });
}

relane_status relane_recompiler_stored(relane_recompiler* recompiler,
                                       void (*take)(void*, relane_miss*), void* context,
                                       relane_error** error) {
  return guarded({recompiler}, error, [&]() -> Result<void> {
    if (take == nullptr) return fail(ErrorKind::InvalidInput, "a required pointer is null");
    for (Miss& miss : recompiler->recompiler->stored())
      take(context, new relane_miss{std::move(miss)});
    return {};
  });
}

relane_status relane_recompiler_save(const relane_recompiler* recompiler, const char* path,
                                     relane_error** error) {
  return guarded({recompiler, path}, error,
                 [&] { return recompiler->recompiler->save(path_from_c(path)); });
}

void relane_recompiler_destroy(relane_recompiler* recompiler) { delete recompiler; }
void relane_miss_destroy(relane_miss* miss) { delete miss; }

relane_status relane_context_create(relane_recompiler* recompiler, uint32_t on_miss,
                                    relane_context** context, relane_error** error) {
  if (context != nullptr) *context = nullptr;
  return guarded({recompiler, static_cast<void*>(context)}, error, [&]() -> Result<void> {
    if (on_miss > RELANE_MISS_USE_GENERIC)
      return fail(ErrorKind::InvalidInput, "{} is no way to meet a miss", on_miss);
    *context = new relane_context{.owner = recompiler,
                                  .context = DrawContext(*recompiler->recompiler, OnMiss{on_miss}),
                                  .guest = std::make_unique<GuestFromC>()};
    return {};
  });
}

relane_status relane_context_prepare(relane_context* context, uint32_t kind,
                                     const relane_guest* guest, const relane_draw* command,
                                     const relane_pipeline** pipeline, relane_miss** miss,
                                     relane_error** error) {
  if (pipeline != nullptr) *pipeline = nullptr;
  if (miss != nullptr) *miss = nullptr;
  return guarded({context, guest, static_cast<void*>(pipeline)}, error, [&]() -> Result<void> {
    context->resolutions.clear();
    auto& given = static_cast<GuestFromC&>(*context->guest);
    given.assign(*guest);
    auto prepared =
        context->context.prepare(kind_from_c(kind), given.registers(), given, from_c(command));
    if (!prepared) return pass_on(prepared);
    for (const Resolution& each : prepared->resolutions) context->resolutions.emplace_back(&each);
    if (prepared->pipeline != nullptr) {
      const relane_pipeline*& handle = context->pipelines[prepared->pipeline];
      if (handle == nullptr) handle = context->owner->handle_of(*prepared->pipeline);
      *pipeline = handle;
    }
    if (std::optional<Miss>& reported = prepared->miss; miss != nullptr && reported)
      *miss = new relane_miss{*std::move(reported)};
    return {};
  });
}

const relane_resolution* relane_context_resolution(const relane_context* context, uint32_t stage) {
  if (context == nullptr || stage >= context->resolutions.size()) return nullptr;
  return &context->resolutions[stage];
}

relane_heap* relane_context_heap(relane_context* context) {
  return context != nullptr ? &context->heap : nullptr;
}

void relane_context_destroy(relane_context* context) { delete context; }

uint64_t relane_pipeline_identity(const relane_pipeline* pipeline) {
  return pipeline != nullptr ? pipeline->pipeline.identity : 0;
}

uint64_t relane_pipeline_hash(const relane_pipeline* pipeline) {
  return pipeline != nullptr ? pipeline->pipeline.hash : 0;
}

bool relane_pipeline_is_generic(const relane_pipeline* pipeline) {
  return pipeline != nullptr && pipeline->pipeline.is_generic;
}

const relane_program* relane_pipeline_program(const relane_pipeline* pipeline) {
  return pipeline != nullptr ? &pipeline->program : nullptr;
}

bool relane_pipeline_stage(const relane_pipeline* pipeline, uint32_t index, relane_stage* stage) {
  if (pipeline == nullptr || index >= pipeline->modules.size()) return false;
  const PipelineStage& made = pipeline->pipeline.stages[index];
  give_struct(relane_stage{.module = &pipeline->modules[index],
                           .hash = made.hash,
                           .vk_stage = made.vk_stage,
                           .set = made.layout.set,
                           .push_constant_offset = made.layout.push_constant_offset},
              stage);
  return true;
}
