#include "targets.hpp"

#include "compile_input.hpp"
#include "container/formats.hpp"
#include "container/hex_text.hpp"
#include "embedding/cache_file.hpp"
#include "isa/decode/decoder.hpp"
#include "isa/launch/launch.hpp"
#include "isa/register_use.hpp"
#include "isa/text/assemblable.hpp"
#include "isa/text/disassembler.hpp"
#include "relane/cache.hpp"
#include "relane/images.hpp"
#include "runner/job_file.hpp"

namespace relane::fuzz {
namespace {

Outcome fuzz_decoder(Bytes input) {
  const u32 choice = load_le<u8>(input, input.size() - 1);
  constexpr u32 kArchs = isa::kTraits.size();
  const isa::Dialect dialect{Arch{choice % kArchs}, choice / kArchs % 2 == 0 ? 64U : 32U};
  Outcome outcome;
  for (u32 at = 0; at < input.size(); at += 4) {
    const auto instruction = isa::decode(input, at, dialect);
    if (!instruction) continue;
    isa::RegisterSet registers;
    isa::add_reads(*instruction, dialect.wave_size, registers);
    isa::add_writes(*instruction, dialect.wave_size, registers);
    const std::string text = isa::disassemble(*instruction);
    outcome.accepted |= isa::is_assemblable(*instruction, dialect.arch);
    if (instruction->next_offset() > input.size()) outcome.fault = text + " overruns the code";
  }
  return outcome;
}

Outcome use_container(const Result<container::Container>& loaded) {
  if (!loaded) return refusal(loaded.error());
  for (const container::CodeRange& range : loaded->text) {
    if (!holds(*loaded->code, range.offset, range.size)) return {.fault = "text outside the code"};
  }
  const bool described = !container::summarise(*loaded).empty();
  const bool listed = !container::list_code(*loaded).empty();
  bool runnable = container::check_code(*loaded).has_value();
  for (const container::StoredShader& program : loaded->shaders) {
    runnable &= isa::describe_launch(program.shader()).has_value();
  }
  return {.accepted = described && listed && runnable};
}

template <Result<container::Container> (*Load)(Bytes, const container::Options&)>
Outcome fuzz_format(Bytes input) {
  return use_container(Load(input, {}));
}

Outcome fuzz_any_file(Bytes input) {
  return use_container(container::load(input, {.arch = Arch::Gfx700}));
}

/// The files that a job names are looked for in the current folder.
Outcome fuzz_job(Bytes input) {
  const auto job = runner::parse_job(as_text(input), ".");
  return job ? Outcome{.accepted = true} : refusal(job.error());
}

/// The checksum is put right first, or nothing behind it would be reached.
Outcome fuzz_cache(Bytes input) {
  std::vector<std::byte> file(input.begin(), input.end());
  embedding::seal_cache_file(file);
  const auto cache = ShaderCache::deserialise(file);
  if (!cache) return refusal(cache.error());
  for (const u64 id : cache->ids()) {
    const auto analysis = cache->restore(id);
    if (!analysis) return refusal(analysis.error());
    for (const VariantKey& key : cache->keys(id)) {
      if (Outcome outcome = judge_module(emit(*analysis, key)); !outcome.fault.empty()) {
        return outcome;
      }
    }
  }
  return {.accepted = true};
}

void describe_bindings(const Module& module, const Resolution& resolution) {
  for (const Binding& binding : module.bindings) {
    if (binding.kind == BindingKind::Sampler) {
      describe_sampler(resolution, binding, binding.count - 1);
    } else if (binding.kind == BindingKind::SampledImage ||
               binding.kind == BindingKind::StorageImage) {
      describe_image(resolution, binding, binding.count - 1);
    }
  }
}

Outcome fuzz_compile(Bytes bytes) {
  CompileInput input(bytes);
  const NoisyMemory memory(input.salt);
  std::array<u32, isa::kMaxUserSgprs> user_data{};
  memory.read(0, std::as_writable_bytes(std::span(user_data)));
  input.shader.user_data = user_data;
  const auto analysis = analyse(input.shader, {.memory = &memory, .keep_waves = input.keep_waves});
  if (!analysis) return refusal(analysis.error());
  if (input.salt == 0) return judge_module(emit(*analysis, analysis->default_key(), input.options));

  Resolution resolution(*analysis, input.options.host);
  resolve({.user_data = user_data, .code_address = 0x100000}, memory, resolution);
  const Result<Module> module = emit(*analysis, resolution.key(), input.options);
  if (module) describe_bindings(*module, resolution);
  return judge_module(module);
}

constexpr Target kTargets[] = {
    {"decoder", fuzz_decoder},
    {"hex", fuzz_any_file},
    {"elf", fuzz_format<container::load_code_object>},
    {"ps4", fuzz_format<container::load_ps4_binary>},
    {"ps5", fuzz_format<container::load_ps5_binary>},
    {"job", fuzz_job},
    {"cache", fuzz_cache},
    {"compile", fuzz_compile},
    {"program", fuzz_program},
    {"capture", fuzz_capture},
    {"spirv", fuzz_spirv},
};

}  // namespace

std::span<const Target> all_targets() { return kTargets; }

const Target* find_target(std::string_view name) {
  for (const Target& target : kTargets) {
    if (target.name == name) return &target;
  }
  return nullptr;
}

}  // namespace relane::fuzz
