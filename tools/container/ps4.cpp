// The PS4's two wrappings: the OrbShdr footer that follows code in memory, and the .sb file that
// puts registers in front of both. docs/containers.md gives the layouts and their sources.

#include <algorithm>

#include "container/formats.hpp"
#include "support/error.hpp"

namespace relane::container {
namespace {

constexpr std::string_view kFooterSignature = "OrbShdr";
constexpr u32 kFooterBytes = 28;
/// `s_mov_b32 vcc_hi, N`, where the footer is (N + 1) * 8 bytes in.
constexpr u32 kFooterPointer = 0xbeeb03ff;

struct Ps4Stage {
  std::string_view name;
  Stage stage;
  /// That of the hardware stage which runs it. RSRC2 follows.
  Register rsrc1;
  /// VGT_SHADER_STAGES_EN, where the name says that a vertex shader feeds another stage.
  u32 stages_enabled = 0;
};

/// By the footer's type field.
constexpr std::array<Ps4Stage, 10> kPs4Stages{{
    {"pixel", Stage::Pixel, Register::SpiShaderPgmRsrc1Ps},
    {"vertex", Stage::Vertex, Register::SpiShaderPgmRsrc1Vs},
    {"vertex, before geometry (ES)", Stage::Vertex, Register::SpiShaderPgmRsrc1Es, 0xb0},
    {"vertex, before tessellation (LS)", Stage::Vertex, Register::SpiShaderPgmRsrc1Ls, 0x45},
    {"compute", Stage::Compute, Register::ComputePgmRsrc1},
    {"geometry", Stage::Geometry, Register::SpiShaderPgmRsrc1Gs},
    {"geometry copy", Stage::Copy, Register::SpiShaderPgmRsrc1Vs},
    {"hull", Stage::Hull, Register::SpiShaderPgmRsrc1Hs},
    {"domain", Stage::Domain, Register::SpiShaderPgmRsrc1Vs},
    {"domain, before geometry (ES)", Stage::Domain, Register::SpiShaderPgmRsrc1Es},
}};

/// The footer's type for each of a .sb file's, which count from 1.
constexpr std::array<u8, 7> kFooterTypes{1, 0, 5, 4, 2, 3, 7};

void set_ps4_stage(const Ps4Stage& stage, StoredShader& stored) {
  stored.stage = stage.stage;
  stored.registers.clear();
  if (stage.stages_enabled != 0) {
    stored.registers.push_back({Register::VgtShaderStagesEn, stage.stages_enabled});
  }
}

std::string usage_name(u32 kind) {
  switch (kind) {
    case 0x00: return "resource";
    case 0x01: return "sampler";
    case 0x02: return "constant buffer";
    case 0x0a: return "resource table";
    case 0x12: return "fetch shader";
    case 0x17: return "vertex buffer table";
    case 0x1b: return "extended user data";
    default: return fmt::format("kind {:#x}", kind);
  }
}

/// A .sb file may keep the slots in its header, so they are missing from a copy of its code alone.
void read_usage_slots(Bytes file, u64 footer, std::vector<Fact>& facts) {
  const u32 count = load_le<u8>(file, footer + 0xd);
  const u32 back = 4 * (load_le<u8>(file, footer + 0xc) + count);
  if (count != 0 && back > footer) {
    facts.push_back({"usage slots", fmt::format("{}, before the start of the file", count)});
    return;
  }
  for (u32 i = 0; i < count; ++i) {
    const auto slot = load_le<std::array<u8, 4>>(file, footer - back + u64{4} * i);
    facts.push_back({fmt::format("user register {}", slot[2]),
                     fmt::format("{}, slot {}", usage_name(slot[0]), slot[1])});
  }
}

Result<void> read_footer(u32 footer, Container& container) {
  const Bytes code = *container.code;
  if (!holds(code, footer, kFooterBytes)) {
    return fail(ErrorKind::InvalidInput, "the file ends within its OrbShdr footer");
  }
  const auto flags = load_le<u32>(code, footer + 8);
  const u32 type = bit_field(flags, 2, 4);
  const u32 code_bytes = flags >> 8;
  if (type >= kPs4Stages.size()) {
    return fail(ErrorKind::InvalidInput, "the OrbShdr footer has the unknown shader type {}", type);
  }
  if (code_bytes == 0 || code_bytes > footer) {
    return fail(ErrorKind::InvalidInput, "the OrbShdr footer at {:#x} claims {} bytes of code",
                footer, code_bytes);
  }
  container.text = {{0, code_bytes}};
  set_ps4_stage(kPs4Stages[type], container.shaders.front());
  container.facts.push_back({"type", std::string(kPs4Stages[type].name)});
  container.facts.push_back({"hash", fmt::format("{:#018x}", load_le<u64>(code, footer + 0x10))});
  return {};
}

/// `header` starts at RSRC1.
void read_stage_registers(Bytes header, Register rsrc1, StoredShader& stored) {
  using enum Register;
  std::vector<Register> order{rsrc1, Register{static_cast<u32>(rsrc1) + 1}};
  if (rsrc1 == ComputePgmRsrc1) {
    for (u32 axis = 0; axis < 3; ++axis) {
      stored.workgroup_size[axis] = load_le<u16>(header, 8 + 4 * axis);
    }
  } else if (rsrc1 == SpiShaderPgmRsrc1Ps) {
    order.insert(order.end(), {SpiShaderZFormat, SpiShaderColFormat, SpiPsInputEna, SpiPsInputAddr,
                               SpiPsInControl, SpiBarycCntl, DbShaderControl, CbShaderMask});
  } else if (rsrc1 == SpiShaderPgmRsrc1Vs) {
    order.insert(order.end(), {SpiVsOutConfig, SpiShaderPosFormat, PaClVsOutCntl});
  }
  for (u64 i = 0; i < order.size(); ++i) {
    stored.registers.push_back({order[i], load_le<u32>(header, 4 * i)});
  }
}

/// A .sb file's type names only the hardware stage. Its footer, which has been read already, also
/// tells a domain or copy shader from a vertex shader.
Ps4Stage refine_by_footer(const Ps4Stage& stage, Bytes code) {
  const auto footer = find_ps4_footer(code);
  if (!footer) return stage;
  const Ps4Stage& named = kPs4Stages[bit_field(load_le<u32>(code, *footer + 8), 2, 4)];
  return named.rsrc1 == stage.rsrc1 ? named : stage;
}

Result<Container> wrap_ps4_code(Bytes file, u64 start, Format format, Arch arch,
                                const Options& options) {
  const Bytes code = file.subspan(start);
  const auto agreed = agree_on_arch(arch, options);
  if (!agreed) return pass_on(agreed);
  Container container =
      wrap_code({code.begin(), code.end()}, *agreed, options.wave_size.value_or(64));
  container.format = format;
  if (const auto footer = find_ps4_footer(code)) {
    if (const auto read = read_footer(*footer, container); !read) return pass_on(read);
    read_usage_slots(file, start + *footer, container.facts);
  }
  return container;
}

}  // namespace

std::optional<u32> find_ps4_footer(Bytes code) {
  const std::string_view text = as_text(code);
  const u64 pointed = (u64{load_le<u32>(code, 4)} + 1) * 8;
  if (load_le<u32>(code, 0) == kFooterPointer && pointed < code.size() &&
      text.substr(pointed).starts_with(kFooterSignature)) {
    return static_cast<u32>(pointed);
  }
  for (auto at = text.find(kFooterSignature); at != std::string_view::npos;
       at = text.find(kFooterSignature, at + 1)) {
    if (at % 4 == 0) return static_cast<u32>(at);
  }
  return std::nullopt;
}

std::optional<u32> find_ps4_header(Bytes file) {
  for (const u32 at : {0U, 0x24U}) {
    if (holds(file, at, 4) && as_text(file).substr(at, 4) == "Shdr") return at;
  }
  return std::nullopt;
}

Result<Container> load_ps4_code(Bytes file, const Options& options) {
  return wrap_ps4_code(file, 0, Format::Ps4Code, Arch::Ps4, options);
}

Result<Container> load_ps4_binary(Bytes file, const Options& options) {
  constexpr u32 kStageHeader = 0x10;
  constexpr u32 kRsrc1 = 0x20;
  const Bytes binary = file.subspan(find_ps4_header(file).value_or(0));
  const u32 type = load_le<u8>(binary, 8);
  const u32 header_end = kStageHeader + 4U * load_le<u8>(binary, 9);
  if (header_end < kRsrc1 + 8 || header_end > binary.size()) {
    return fail(ErrorKind::InvalidInput, "the .sb file's stage header is cut short");
  }
  if (type == 0 || type > kFooterTypes.size()) {
    return fail(ErrorKind::InvalidInput, "the .sb file has the unknown shader type {}", type);
  }
  const u32 code_bytes = bit_field(load_le<u32>(binary, kStageHeader), 0, 23);
  const auto program_low = load_le<u32>(binary, 0x18);
  const u64 start = program_low != 0 ? u64{kStageHeader} + program_low : header_end;
  if (code_bytes == 0 || !holds(binary, start, code_bytes)) {
    return fail(ErrorKind::InvalidInput, "the .sb file's {} bytes of code at {:#x} lie outside it",
                code_bytes, start);
  }

  const bool neo_only = bit_field(load_le<u8>(binary, 0xb), 0, 2) == 2;
  auto container =
      wrap_ps4_code(binary, start, Format::Ps4Binary, neo_only ? Arch::Ps4Pro : Arch::Ps4, options);
  if (!container) return container;
  const Ps4Stage& stage = refine_by_footer(kPs4Stages[kFooterTypes[type - 1]], *container->code);
  container->text.front().size = std::min(container->text.front().size, code_bytes);
  if (container->facts.empty()) container->facts.push_back({"type", std::string(stage.name)});
  container->facts.push_back(
      {"version", fmt::format("{}.{}", load_le<u16>(binary, 4), load_le<u16>(binary, 6))});
  StoredShader& stored = container->shaders.front();
  set_ps4_stage(stage, stored);
  stored.scratch_bytes = 4U * load_le<u16>(binary, 0x16);
  read_stage_registers(binary.subspan(kRsrc1, header_end - kRsrc1), stage.rsrc1, stored);
  return container;
}

}  // namespace relane::container
