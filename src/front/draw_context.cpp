// The path of every draw. It checks that the registers and the code are those of a program that it
// has met, resolves, and compares the keys with those that it has pipelines for.
#include <algorithm>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "front/sighting.hpp"
#include "resources/resolve/read_log.hpp"
#include "support/error.hpp"

namespace relane {
namespace front {
namespace {

std::array<std::span<const u32>, 3> banks_of(const RegisterFile& file) {
  return {file.sh, file.context, file.uconfig};
}

bool has_same_state(const Sighting& sighting, const RegisterFile& file,
                    std::span<const StageSlot> slots) {
  const auto is_same = [](const StageSlot& one, const StageSlot& other) {
    return one.stage == other.stage && one.code_address == other.code_address;
  };
  const std::array banks = banks_of(file);
  for (size_t bank = 0; bank < banks.size(); ++bank) {
    if (banks[bank].size() != sighting.bank_sizes[bank]) return false;
    const u32* const words = banks[bank].data();
    for (const Condition& each : sighting.conditions[bank]) {
      if ((words[each.index] & each.mask) != each.value) return false;
    }
  }
  return std::ranges::equal(sighting.slots, slots, is_same);
}

bool has_same_calls(const Sighting& sighting, std::span<const StageSlot> slots,
                    const GuestMemory& memory) {
  for (size_t part = 0; part < sighting.code.size(); ++part) {
    for (const lift::CalledCode& called : sighting.code[part].called) {
      if (!resources::holds_bytes(memory, called.address_for(slots[part].user_data), called.bytes))
        return false;
    }
  }
  return true;
}

bool has_same_code(Sighting& sighting, const GuestMemory& memory) {
  if (std::exchange(sighting.versions_of, &memory) != &memory) sighting.versions = {};
  for (size_t part = 0; part < sighting.code.size(); ++part) {
    const u64 address = sighting.slots[part].code_address;
    const std::vector<std::byte>& bytes = sighting.code[part].bytes;
    const u64 version = memory.version(address, bytes.size());
    if (version != 0 && version == sighting.versions[part]) continue;
    if (!resources::holds_bytes(memory, address, bytes)) return false;
    sighting.versions[part] = version;
  }
  return true;
}

bool has_keys_of(const Variant& variant, std::span<const Resolution> resolutions) {
  const u32* joined = variant.keys->data();
  const u32* const end = joined + variant.keys->size();
  for (const Resolution& resolution : resolutions) {
    const std::vector<u32>& words = resolution.key().words;
    if (joined == end || *joined != words.size() ||
        std::memcmp(joined + 1, words.data(), words.size() * sizeof(u32)) != 0) {
      return false;
    }
    joined += 1 + words.size();
  }
  return true;
}

Variant& variant_for(LocalProgram& local) {
  if (local.last != nullptr && has_keys_of(*local.last, local.resolutions)) return *local.last;
  u64 all = 0;
  for (const Resolution& resolution : local.resolutions) all = 3 * all + hash(resolution.key());
  for (auto [each, end] = local.variants.equal_range(all); each != end; ++each) {
    if (has_keys_of(*each->second, local.resolutions)) return *(local.last = each->second);
  }
  JoinedKeys keys;
  for (const Resolution& resolution : local.resolutions) append_key(keys, resolution.key());
  local.last = &local.known->variant(keys);
  local.variants.emplace(all, local.last);
  return *local.last;
}

Result<const Pipeline*> pipeline_of(KnownProgram& program, Variant& variant) {
  if (variant.is_ready.load(std::memory_order_acquire) && variant.pipeline && *variant.pipeline)
    return &**variant.pipeline;
  return program.compile(variant);
}

}  // namespace
}  // namespace front

struct DrawContext::State {
  /// A game may bring ever new code and state, so the oldest are forgotten and found again.
  static constexpr size_t kMostSightingsOfCode = 256;
  static constexpr size_t kMostCodeAddresses = 1 << 16;

  front::Sighting& recognise(const front::StageSlots& slots, const RegisterFile& file,
                             const GuestMemory& memory) {
    u64 place = 0;
    for (const front::StageSlot& slot : slots.all())
      place = (place + slot.code_address) * 0x9e3779b97f4a7c15;
    if (sightings.size() > kMostCodeAddresses) sightings.clear();
    std::vector<std::unique_ptr<front::Sighting>>& here = sightings[place];
    for (auto each = here.begin(); each != here.end(); ++each) {
      if ((*each)->indirect != slots.indirect() ||
          !front::has_same_state(**each, file, slots.all()) ||
          !front::has_same_calls(**each, slots.all(), memory)) {
        continue;
      }
      if (!front::has_same_code(**each, memory)) {
        here.erase(each);
        break;
      }
      std::rotate(here.begin(), each, each + 1);
      return *here.front();
    }
    auto found = std::make_unique<front::Sighting>(find(slots, file, memory));
    // What made it fail may be memory that is yet to be mapped.
    if (found->local == nullptr) return *(passing = std::move(found));
    if (here.size() == kMostSightingsOfCode) here.pop_back();
    return **here.insert(here.begin(), std::move(found));
  }

  front::Sighting find(const front::StageSlots& slots, const RegisterFile& file,
                       const GuestMemory& memory) {
    const RecompilerOptions& options = shared.options;
    front::FoundProgram found =
        front::find_program(options.arch, options.float_policy, slots, file, memory);
    front::Sighting sighting{
        .bank_sizes = {file.sh.size(), file.context.size(), file.uconfig.size()},
        .slots = {slots.all().begin(), slots.all().end()},
        .indirect = slots.indirect(),
        .code = std::move(found.code),
        .failure = std::move(found.failure)};
    constexpr std::array kStarts{RegisterFile::kFirstSh, RegisterFile::kFirstContext,
                                 RegisterFile::kFirstUconfig};
    for (const auto [address, mask, value] : found.read_bits) {
      if (address == Register::DrawIndirect) continue;
      const auto number = static_cast<u32>(address);
      const size_t bank = number >= kStarts[2] ? 2 : number >= kStarts[1] ? 1 : 0;
      if (mask != 0) sighting.conditions[bank].push_back({number - kStarts[bank], mask, value});
    }
    if (sighting.failure) return sighting;

    front::KnownProgram& known = shared.know(found.identity, found.stored);
    const Result<Program>& program = known.program();
    if (!program) sighting.failure = program.error();
    sighting.local = &locals[found.identity];
    if (!program || sighting.local->known != nullptr) return sighting;
    front::LocalProgram local{.known = &known, .program = &*program};
    for (const Analysis& analysis : program->shaders)
      local.resolutions.emplace_back(analysis, front::host_of(options.hosts, analysis.vk_stage()));
    local.constants.reserve(known.constants().size());
    *sighting.local = std::move(local);
    return sighting;
  }

  void resolve_all(front::LocalProgram& local, const front::StageSlots& slots,
                   const RegisterFile& file, const GuestMemory& memory, const Draw& command) {
    local.constants.clear();
    for (const Register address : local.known->constants()) {
      for (const u32 value : front::register_in(file, address))
        local.constants.push_back({address, value});
    }
    for (size_t i = 0; i < local.resolutions.size(); ++i) {
      const front::StageSlot& slot = slots.all()[local.program->shaders[i].part()];
      const Draw draw = front::draw_of(slot, command, local.constants);
      resolve(draw, memory, local.resolutions[i]);
      if (needs_heap(local.resolutions[i])) resolve(draw, memory, heap, local.resolutions[i]);
    }
  }

  Recompiler::State& shared;
  OnMiss on_miss;
  DescriptorHeap heap;
  /// By a hash of their code's addresses, with the last that was used first.
  std::unordered_map<u64, std::vector<std::unique_ptr<front::Sighting>>> sightings;
  std::unique_ptr<front::Sighting> passing;
  /// By identity.
  std::unordered_map<u64, front::LocalProgram> locals;
};

DrawContext::DrawContext(Recompiler& recompiler, OnMiss on_miss)
    : state_(std::make_unique<State>(State{*recompiler.state_, on_miss})) {}
DrawContext::DrawContext(DrawContext&&) noexcept = default;
DrawContext& DrawContext::operator=(DrawContext&&) noexcept = default;
DrawContext::~DrawContext() = default;

DescriptorHeap& DrawContext::heap() noexcept { return state_->heap; }

Result<PreparedDraw> DrawContext::prepare(CommandKind kind, const RegisterFile& registers,
                                          const GuestMemory& memory, const Draw& command) {
  State& state = *state_;
  const Arch arch = state.shared.options.arch;
  if (!isa::is_known(arch)) return pass_on(front::check_arch(arch));
  const front::StageSlots slots(arch, kind, registers, command);
  const front::Sighting& sighting = state.recognise(slots, registers, memory);
  if (sighting.failure) return tl::unexpected(*sighting.failure);
  front::LocalProgram& local = *sighting.local;
  state.resolve_all(local, slots, registers, memory, command);

  PreparedDraw prepared{.resolutions = local.resolutions};
  front::Variant* variant = &front::variant_for(local);
  if (state.on_miss != OnMiss::Compile && !variant->is_ready.load(std::memory_order_acquire)) {
    if (auto miss = local.known->report(*variant)) prepared.miss = Miss(std::move(miss));
    if (state.on_miss == OnMiss::Report) return prepared;
    for (Resolution& resolution : local.resolutions) make_generic(resolution);
    variant = &front::variant_for(local);
  }
  const Result<const Pipeline*> pipeline = front::pipeline_of(*local.known, *variant);
  if (!pipeline) return pass_on(pipeline);
  prepared.pipeline = *pipeline;
  return prepared;
}

}  // namespace relane
