#include "front/known_programs.hpp"
#include "support/error.hpp"

namespace relane {

front::KnownProgram& Recompiler::State::know(u64 identity, const embedding::CachedShader& stored) {
  const std::lock_guard lock(mutex);
  return programs.try_emplace(identity, identity, stored, options).first->second;
}

std::vector<front::KnownProgram*> Recompiler::State::all() {
  const std::lock_guard lock(mutex);
  std::vector<front::KnownProgram*> known;
  for (auto& [identity, program] : programs) known.push_back(&program);
  return known;
}

Recompiler::Recompiler(RecompilerOptions options, ShaderCache cache)
    : state_(std::make_unique<State>()) {
  state_->options = std::move(options);
  state_->cache = std::move(cache);
  std::erase_if(embedding::CachedPrograms::of(state_->cache), [&](const auto& entry) {
    const auto& [identity, stored] = entry;
    const bool is_ours = stored.is_program && stored.shader.settings.arch == state_->options.arch &&
                         stored.shader.settings.float_policy == state_->options.float_policy;
    if (is_ours) state_->know(identity, stored);
    return is_ours;
  });
}

Recompiler::~Recompiler() = default;

// NOLINTNEXTLINE(*-to-static): a miss is of use only while its Recompiler lives.
Result<const Pipeline*> Recompiler::compile(const Miss& miss,
                                            const std::function<void(const Pipeline&)>& prepare) {
  if (!miss.contents_) return fail(ErrorKind::InvalidInput, "the miss has been moved from");
  return miss.contents_->program.compile(miss.contents_->variant, prepare);
}

std::vector<Miss> Recompiler::stored() {
  std::vector<Miss> misses;
  for (front::KnownProgram* const program : state_->all()) {
    for (front::Variant* const variant : program->unready_variants()) {
      if (auto contents = program->report(*variant)) misses.push_back(Miss(std::move(contents)));
    }
  }
  return misses;
}

Result<const Pipeline*> Recompiler::compile_generic(CommandKind kind, const RegisterFile& registers,
                                                    const GuestMemory& memory) {
  const Arch arch = state_->options.arch;
  if (const auto known = front::check_arch(arch); !known) return pass_on(known);
  front::FoundProgram found = front::find_program(arch, state_->options.float_policy,
                                                  {arch, kind, registers}, registers, memory);
  if (found.failure) return tl::unexpected(*std::move(found.failure));
  front::KnownProgram& known = state_->know(found.identity, found.stored);
  const Result<Program>& program = known.program();
  if (!program) return pass_on(program);
  front::JoinedKeys keys;
  for (const Analysis& analysis : program->shaders) front::append_key(keys, analysis.generic_key());
  return known.compile(known.variant(keys));
}

Result<void> Recompiler::save(const std::filesystem::path& path) const {
  ShaderCache cache;
  embedding::CachedShaders& entries = embedding::CachedPrograms::of(cache);
  entries = embedding::CachedPrograms::of(state_->cache);
  for (front::KnownProgram* const program : state_->all()) {
    embedding::CachedShader stored = program->to_store();
    if (!stored.keys.empty()) entries[program->identity()] = std::move(stored);
  }
  return cache.save(path);
}

}  // namespace relane
