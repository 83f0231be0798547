// AMDGPU ELF files: HSA code objects with kernel descriptors, and the bare objects of llc and
// llvm-mc.

#include <algorithm>
#include <tuple>

#include "container/elf.hpp"
#include "container/formats.hpp"
#include "container/metadata.hpp"
#include "isa/decode/decoder.hpp"
#include "isa/fields/registers.hpp"
#include "isa/launch/launch.hpp"
#include "isa/register_use.hpp"
#include "isa/traits.hpp"
#include "support/error.hpp"

namespace relane::container {
namespace {

constexpr u8 kHsaOsAbi = 64;

/// What LLVM assumes of a stack whose depth it can't bound.
constexpr u32 kDynamicStackBytes = 16384;

struct KernelDescriptor {
  u32 lds_bytes;
  u32 scratch_bytes;
  u32 argument_bytes;
  u32 reserved0;
  u64 distance_to_entry;
  std::array<u32, 5> reserved1;
  u32 rsrc3;
  u32 rsrc1;
  u32 rsrc2;
  u16 properties;
  std::array<u16, 3> reserved2;
};

Result<Arch> arch_of_machine(u32 machine) {
  switch (machine) {
    case 0x22:  // gfx700 to gfx705
    case 0x23:
    case 0x24:
    case 0x25:
    case 0x26:
    case 0x3b: return Arch::Gfx700;
    case 0x33:  // gfx1010
    case 0x42: return Arch::Gfx1013;
    case 0x36:  // gfx1030 to gfx1036
    case 0x37:
    case 0x38:
    case 0x39:
    case 0x3d:
    case 0x3e:
    case 0x45: return Arch::Gfx1030;
    default:
      return fail(ErrorKind::Unsupported,
                  "the file is for another GPU (EF_AMDGPU_MACH {:#x}); relane reads gfx70x, "
                  "gfx1010, gfx1013 and gfx103x",
                  machine);
  }
}

/// Gives each value that the kernel asks for its SGPRs, and returns how many those are.
u32 assign_user_sgprs(u16 properties, UserSgprs& sgprs) {
  const std::pair<std::optional<u8>*, u8> order[] = {{&sgprs.private_segment_buffer, 4},
                                                     {&sgprs.dispatch_pointer, 2},
                                                     {&sgprs.queue_pointer, 2},
                                                     {&sgprs.argument_pointer, 2},
                                                     {&sgprs.dispatch_id, 2},
                                                     {&sgprs.flat_scratch_init, 2},
                                                     {&sgprs.private_segment_size, 1}};
  u8 next = 0;
  for (u32 bit = 0; bit < std::size(order); ++bit) {
    if (!test_bit(properties, bit)) continue;
    *order[bit].first = next;
    next += order[bit].second;
  }
  return next;
}

bool is_in_text(const Container& container, u64 offset) {
  return offset % 4 == 0 &&
         std::any_of(container.text.begin(), container.text.end(), [&](const CodeRange& range) {
           return offset >= range.offset && offset - range.offset < range.size;
         });
}

Result<StoredShader> read_kernel(const Container& container, const ElfSymbol& symbol,
                                 Kernel kernel) {
  const std::string_view name = symbol.name.substr(0, symbol.name.size() - 3);
  const auto descriptor = load_le<KernelDescriptor>(*container.code, *symbol.offset);
  const u64 entry = *symbol.offset + descriptor.distance_to_entry;
  if (!is_in_text(container, entry)) {
    return fail(ErrorKind::InvalidInput, "the descriptor of {} doesn't point at code", name);
  }
  const u32 user_sgprs = isa::fields::COMPUTE_PGM_RSRC2::USER_SGPR.in(descriptor.rsrc2);
  if (assign_user_sgprs(descriptor.properties, kernel.user_sgprs) > user_sgprs) {
    return fail(ErrorKind::InvalidInput, "{} asks for more values than its {} user SGPRs hold",
                name, user_sgprs);
  }
  if (kernel.argument_bytes == 0) kernel.argument_bytes = descriptor.argument_bytes & 0xffff;
  kernel.uses_dynamic_stack = test_bit(descriptor.properties, 11);
  const u32 stack = kernel.uses_dynamic_stack ? kDynamicStackBytes : 0;
  const bool wave32 =
      isa::traits_of(container.arch).has_wave32 && test_bit(descriptor.properties, 10);
  const std::array<u32, 3> default_size{std::clamp(kernel.max_workgroup_threads, 1U, 64U), 1, 1};
  return StoredShader{.name = std::string(name),
                      .arch = container.arch,
                      .wave_size = wave32 ? 32U : 64U,
                      .code = container.code,
                      .entry = static_cast<u32>(entry),
                      .registers = {{Register::ComputePgmRsrc1, descriptor.rsrc1},
                                    {Register::ComputePgmRsrc2, descriptor.rsrc2},
                                    {Register::ComputePgmRsrc3, descriptor.rsrc3}},
                      .user_sgpr_count = user_sgprs,
                      .workgroup_size = kernel.required_workgroup_size.value_or(default_size),
                      .lds_bytes = descriptor.lds_bytes,
                      .scratch_bytes = std::min(descriptor.scratch_bytes, ~stack) + stack,
                      .kernel = std::move(kernel)};
}

Result<void> read_kernels(const Elf& elf, const Options& options, Container& container) {
  auto metadata = read_metadata(elf.metadata);
  if (!metadata) return pass_on(metadata);
  for (const ElfSymbol& symbol : elf.symbols) {
    if (!symbol.name.ends_with(".kd") || !symbol.offset) continue;
    Kernel kernel = std::move((*metadata)[std::string(symbol.name)]);
    kernel.abi_version = elf.abi_version + 2U;
    auto stored = read_kernel(container, symbol, std::move(kernel));
    if (!stored) return pass_on(stored);
    if (options.wave_size.value_or(stored->wave_size) != stored->wave_size) {
      return fail(ErrorKind::InvalidInput, "{} is compiled for wave{}, not wave{}", stored->name,
                  stored->wave_size, *options.wave_size);
    }
    container.wave_size = stored->wave_size;
    container.shaders.push_back(*std::move(stored));
  }
  return {};
}

std::optional<Stage> stage_of_rsrc1(Register address) {
  switch (address) {
    case Register::ComputePgmRsrc1: return Stage::Compute;
    case Register::SpiShaderPgmRsrc1Vs: return Stage::Vertex;
    case Register::SpiShaderPgmRsrc1Ps: return Stage::Pixel;
    case Register::SpiShaderPgmRsrc1Hs: return Stage::Hull;
    case Register::SpiShaderPgmRsrc1Gs: return Stage::Geometry;
    default: return std::nullopt;
  }
}

/// llc lists each function's registers in turn, RSRC1 first. It leaves RSRC2 for a driver to fill.
void read_config(Bytes config, std::vector<StoredShader>& shaders) {
  std::size_t started = 0;
  for (u64 at = 0; holds(config, at, 8); at += 8) {
    const RegisterValue pair{Register{load_le<u32>(config, at) / 4}, load_le<u32>(config, at + 4)};
    const std::optional<Stage> stage = stage_of_rsrc1(pair.address);
    if (stage && ++started <= shaders.size()) shaders[started - 1].stage = *stage;
    const bool wanted = stage || pair.address == Register::SpiPsInputEna ||
                        pair.address == Register::SpiPsInputAddr;
    if (wanted && started - 1 < shaders.size()) shaders[started - 1].registers.push_back(pair);
  }
}

/// Whether scalar code works on the low half of EXEC or VCC, and never on the high half.
bool has_wave32_masks(const Container& container) {
  bool low = false;
  for (const CodeRange& range : container.text) {
    for (u32 at = range.offset; at - range.offset < range.size;) {
      const auto instruction = isa::decode(*container.code, at, {container.arch, 64});
      at += instruction ? instruction->size : 4;
      if (!instruction) continue;
      const isa::Family family = instruction->info().family;
      if (family != isa::Family::ScalarAlu && family != isa::Family::SaveExec) continue;
      if (family == isa::Family::SaveExec) return instruction->src[0].size == 1;
      const isa::ScalarUse use = isa::scalar_use(*instruction, 64);
      const auto names = [&](u32 sgpr) { return use.reads.has(sgpr) || use.writes.has(sgpr); };
      if (names(isa::kExecLo + 1) || names(isa::kVccLo + 1)) return false;
      low |= names(isa::kExecLo) || names(isa::kVccLo);
    }
  }
  return low;
}

/// Without descriptors, each function is a shader; without functions, the code is one.
void read_bare_functions(const Elf& elf, Container& container) {
  std::vector<Symbol> entries = container.symbols;
  if (entries.empty()) entries.push_back({"main", container.text.front().offset});
  for (const Symbol& entry : entries) {
    container.shaders.push_back({.name = entry.name,
                                 .arch = container.arch,
                                 .wave_size = container.wave_size,
                                 .code = container.code,
                                 .entry = entry.offset});
  }
  read_config(elf.config, container.shaders);
}

}  // namespace

Result<Container> load_code_object(Bytes file, const Options& options) {
  auto elf = load_elf(file);
  if (!elf) return pass_on(elf);
  const bool hsa = elf->os_abi == kHsaOsAbi;
  if (hsa && (elf->abi_version < 1 || elf->abi_version > 4)) {
    return fail(ErrorKind::Unsupported, "the code object is version {}; relane reads 3 to 6",
                elf->abi_version + 2);
  }
  const auto arch = arch_of_machine(bit_field(elf->flags, 0, 8)).and_then([&](Arch in_file) {
    return agree_on_arch(in_file, options);
  });
  if (!arch) return pass_on(arch);
  if (elf->text.empty()) return fail(ErrorKind::InvalidInput, "the ELF file holds no code");

  Container container{.format = Format::CodeObject,
                      .arch = *arch,
                      .wave_size = options.wave_size.value_or(64),
                      .code = std::make_shared<std::vector<std::byte>>(std::move(elf->image)),
                      .text = elf->text,
                      .obstacle = elf->unrelocated};
  for (const ElfSymbol& symbol : elf->symbols) {
    if (symbol.kind == ElfSymbol::Kind::Function && symbol.offset &&
        is_in_text(container, *symbol.offset)) {
      container.symbols.push_back({std::string(symbol.name), *symbol.offset});
    }
  }
  std::sort(container.symbols.begin(), container.symbols.end(),
            [](const Symbol& a, const Symbol& b) {
              return std::tie(a.offset, a.name) < std::tie(b.offset, b.name);
            });
  if (hsa) container.facts.push_back({"version", std::to_string(elf->abi_version + 2)});
  if (const auto read = read_kernels(*elf, options, container); !read) return pass_on(read);
  const bool is_bare = container.shaders.empty();
  if (is_bare) read_bare_functions(*elf, container);
  const auto pointers = std::make_shared<const std::vector<u32>>(std::move(elf->pointers));
  for (StoredShader& stored : container.shaders) stored.pointers = pointers;
  if (is_bare && isa::traits_of(*arch).has_wave32 && !options.wave_size && !container.obstacle &&
      has_wave32_masks(container)) {
    container.obstacle = Error{
        .message = "the file doesn't give its wave size, and its masks have 32 lanes; pass --wave"};
  }
  return container;
}

}  // namespace relane::container
