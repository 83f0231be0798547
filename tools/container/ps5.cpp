// The PS5's shader header. A game keeps it apart from the code; a file holds one after the other.

#include "container/formats.hpp"
#include "isa/launch/launch.hpp"
#include "support/error.hpp"

namespace relane::container {
namespace {

struct Ps5Header {
  std::array<char, 4> signature;
  u32 version;
  // Each of these counts from its own address.
  u64 user_data_map;
  u64 code;
  u64 context_registers;
  u64 shader_registers;
  u64 special_registers;
  u64 input_semantics;
  u64 output_semantics;
  u32 header_bytes;
  u32 code_bytes;
  u32 embedded_constants;
  u32 target;
  u32 input_count;
  u16 scratch_dwords;
  u16 output_count;
  u16 special_bytes;
  u8 type;
  u8 context_register_count;
  u8 shader_register_count;
};

constexpr u32 kPs5HeaderVersion = 0x18;
constexpr u32 kFirstShaderRegister = 0x2c00;
constexpr u32 kFirstContextRegister = 0xa000;
constexpr u32 kPrimitiveGeneration = isa::fields::VGT_SHADER_STAGES_EN::PRIMGEN_EN.mask();

/// By the header's type. Every vertex shader runs on the hardware's geometry stage.
constexpr std::array<std::pair<std::string_view, Stage>, 8> kPs5Stages{{
    {"compute", Stage::Compute},
    {"pixel", Stage::Pixel},
    {"vertex or geometry (NGG)", Stage::Vertex},
    {"hull", Stage::Hull},
    {"geometry, front half", Stage::Geometry},
    {"hull, front half", Stage::Hull},
    {"geometry, back half", Stage::Geometry},
    {"hull, back half", Stage::Hull},
}};

Result<void> read_register_list(Bytes header, u64 field, u32 count, u32 base,
                                StoredShader& stored) {
  const u64 list = field + load_le<u64>(header, field);
  if (count != 0 && !holds(header, list, u64{8} * count)) {
    return fail(ErrorKind::InvalidInput, "the PS5 header's {} registers lie outside it", count);
  }
  for (u64 i = 0; i < count; ++i) {
    const auto [offset, value] = load_le<std::array<u32, 2>>(header, list + 8 * i);
    stored.registers.push_back({Register{base + offset}, value});
  }
  return {};
}

std::optional<u32> wave_size_in_registers(const Shader& shader) {
  using namespace isa::fields;
  const auto narrow = isa::GivenRegisters(shader).find(
      shader.stage == Stage::Pixel  ? SPI_PS_IN_CONTROL::PS_W32_EN
      : shader.stage == Stage::Hull ? VGT_SHADER_STAGES_EN::HS_W32_EN
                                    : VGT_SHADER_STAGES_EN::GS_W32_EN);
  if (!narrow || shader.stage == Stage::Compute) return std::nullopt;
  return *narrow != 0 ? 32 : 64;
}

/// The header's type says only that the code runs on the hardware's geometry stage.
Stage stage_of_ngg_code(const Shader& shader) {
  using namespace isa::fields::VGT_SHADER_STAGES_EN;
  const isa::GivenRegisters registers(shader);
  if (registers.is_set(GS_EN)) return Stage::Geometry;
  return registers.is_set(HS_EN) ? Stage::Domain : Stage::Vertex;
}

void complete_ps5_state(const Options& options, Container& container) {
  StoredShader& stored = container.shaders.front();
  if (stored.stage == Stage::Vertex) stored.stage = stage_of_ngg_code(stored.shader());
  const auto wave_size =
      options.wave_size ? options.wave_size : wave_size_in_registers(stored.shader());
  container.wave_size = stored.wave_size = wave_size.value_or(64);
  if (!wave_size && !container.obstacle) {
    container.obstacle = Error{.message = "the PS5 header doesn't give the wave size; pass --wave"};
  }
  for (u32 axis = 0; axis < 3; ++axis) {
    if (const auto threads = isa::find_register(
            stored.shader(), isa::register_after(Register::ComputeNumThreadX, axis))) {
      stored.workgroup_size[axis] = isa::fields::COMPUTE_NUM_THREAD_X::NUM_THREAD_FULL.in(*threads);
    }
  }
  if (stored.stage == Stage::Vertex &&
      !isa::find_register(stored.shader(), Register::VgtShaderStagesEn)) {
    stored.registers.push_back({Register::VgtShaderStagesEn, kPrimitiveGeneration});
  }
}

}  // namespace

bool has_ps5_header(Bytes file) {
  return as_text(file).starts_with("1234") && load_le<u32>(file, 4) == kPs5HeaderVersion;
}

Result<Container> load_ps5_binary(Bytes file, const Options& options) {
  const auto header = load_le<Ps5Header>(file, 0);
  if (header.header_bytes < sizeof header || header.header_bytes > file.size()) {
    return fail(ErrorKind::InvalidInput, "the file ends within its PS5 header");
  }
  if (header.type >= kPs5Stages.size()) {
    return fail(ErrorKind::Unsupported, "public sources don't say what PS5 shader type {} is",
                header.type);
  }
  const Bytes code = file.subspan(header.header_bytes);
  if (!code.empty() && code.size() < header.code_bytes) {
    return fail(ErrorKind::InvalidInput, "the PS5 header promises {} bytes of code, but {} follow",
                header.code_bytes, code.size());
  }
  const auto arch = agree_on_arch(Arch::Ps5, options);
  if (!arch) return pass_on(arch);

  Container container = wrap_code({code.begin(), code.end()}, *arch, 64);
  container.format = Format::Ps5Binary;
  if (code.empty()) {
    container.obstacle = Error{.message = "the file is a PS5 header alone; append its code to it"};
  } else {
    container.text.front().size = header.code_bytes;
  }
  container.facts = {{"type", std::string(kPs5Stages[header.type].first)},
                     {"inputs", std::to_string(header.input_count)},
                     {"outputs", std::to_string(header.output_count)}};
  StoredShader& stored = container.shaders.front();
  stored.stage = kPs5Stages[header.type].second;
  stored.scratch_bytes = 4U * header.scratch_dwords;
  const Bytes lists = file.first(header.header_bytes);
  const auto read =
      read_register_list(lists, offsetof(Ps5Header, context_registers),
                         header.context_register_count, kFirstContextRegister, stored)
          .and_then([&] {
            return read_register_list(lists, offsetof(Ps5Header, shader_registers),
                                      header.shader_register_count, kFirstShaderRegister, stored);
          });
  if (!read) return pass_on(read);
  complete_ps5_state(options, container);
  return container;
}

}  // namespace relane::container
