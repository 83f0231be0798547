#include "container/container.hpp"

#include <fmt/format.h>

#include "container/formats.hpp"
#include "container/hex_text.hpp"
#include "embedding/names.hpp"
#include "embedding/shader_state.hpp"
#include "isa/launch/launch.hpp"
#include "isa/traits.hpp"
#include "support/error.hpp"

namespace relane::container {
namespace {

/// A pasted C array has braces too, but no keys within them.
bool looks_like_json(std::string_view text) {
  const auto open = text.find('{');
  if (open == std::string_view::npos) return false;
  const std::string_view inside = text.substr(open + 1);
  const bool opens_file = text.find_first_not_of(" \t\r\n") == open;
  return inside.find("\":") != std::string_view::npos ||
         (opens_file && inside.find_first_of("\":") != std::string_view::npos);
}

Result<Container> load_bare_code(std::vector<std::byte> code, Format format,
                                 const Options& options) {
  if (!options.arch) {
    return fail(ErrorKind::InvalidInput,
                "the file is {}, which doesn't name its GPU; pass --arch with one of {}",
                format == Format::Raw ? "raw code" : "hex text",
                fmt::join(embedding::names_of<Arch>(), ", "));
  }
  Container container = wrap_code(std::move(code), *options.arch, options.wave_size.value_or(64));
  container.format = format;
  return container;
}

Result<Container> load_binary(Bytes file, Format format, const Options& options) {
  switch (format) {
    case Format::CodeObject: return load_code_object(file, options);
    case Format::Ps4Code: return load_ps4_code(file, options);
    case Format::Ps4Binary: return load_ps4_binary(file, options);
    case Format::Ps5Binary: return load_ps5_binary(file, options);
    case Format::Json: return fail(ErrorKind::InvalidInput, "the file is JSON, not code");
    default: break;
  }
  if (as_text(file).starts_with("__CLANG_OFFLOAD_BUNDLE__")) {
    return fail(ErrorKind::InvalidInput,
                "the file bundles several code objects; extract one with clang-offload-bundler");
  }
  if (load_le<u32>(file, 0) == 0x07230203) {
    return fail(ErrorKind::InvalidInput, "the file is SPIR-V, not AMD machine code");
  }
  return load_bare_code({file.begin(), file.end()}, Format::Raw, options);
}

/// The bytes that the text spells may be a container in their turn.
Result<Container> load_hex_text(Bytes file, const Options& options) {
  auto code = parse_hex_text(read_text(file).value_or(""));
  if (!code) return pass_on(code);
  const Format inner = recognise(*code);
  if (inner >= Format::CodeObject) return load_binary(*code, inner, options);
  return load_bare_code(*std::move(code), Format::HexText, options);
}

std::string list_names(const std::vector<StoredShader>& shaders) {
  constexpr std::size_t kMostNames = 20;
  std::string names;
  for (std::size_t i = 0; i < std::min(shaders.size(), kMostNames); ++i) {
    names += (i == 0 ? " " : ", ") + shaders[i].name;
  }
  if (shaders.size() > kMostNames) names += ", ... ('relane info' lists them all)";
  return names;
}

}  // namespace

Format recognise(Bytes file) {
  if (as_text(file).starts_with("\177ELF")) return Format::CodeObject;
  if (has_ps5_header(file)) return Format::Ps5Binary;
  if (const auto text = read_text(file)) {
    return looks_like_json(*text) ? Format::Json : Format::HexText;
  }
  if (find_ps4_header(file)) return Format::Ps4Binary;
  return find_ps4_footer(file) ? Format::Ps4Code : Format::Raw;
}

Result<Container> load(Bytes file, const Options& options) {
  if (file.empty()) return fail(ErrorKind::InvalidInput, "the file is empty");
  if (file.size() > isa::kMaxCodeBytes) {
    return fail(ErrorKind::LimitExceeded, "the file has {} bytes; the limit is {}", file.size(),
                isa::kMaxCodeBytes);
  }
  const Format format = options.is_raw ? Format::Raw : recognise(file);
  auto container =
      format == Format::HexText ? load_hex_text(file, options) : load_binary(file, format, options);
  if (container && container->wave_size != 64 &&
      (container->wave_size != 32 || !isa::traits_of(container->arch).has_wave32)) {
    return fail(ErrorKind::InvalidInput, "{} has no wave size of {}",
                isa::arch_name(container->arch), container->wave_size);
  }
  return container;
}

Result<Arch> agree_on_arch(Arch in_file, const Options& options) {
  const Arch arch = options.arch.value_or(in_file);
  if (isa::traits_of(arch).llvm_processor == isa::traits_of(in_file).llvm_processor) return arch;
  return fail(ErrorKind::InvalidInput, "the file is for {}, not {}", isa::arch_name(in_file),
              isa::arch_name(arch));
}

Result<StoredShader> select_shader(const Container& container, std::string_view name) {
  if (container.obstacle) return tl::unexpected(*container.obstacle);
  const std::vector<StoredShader>& shaders = container.shaders;
  if (name.empty() && shaders.size() == 1) return shaders.front();
  if (name.empty()) {
    return fail(ErrorKind::InvalidInput, "the file has {} kernels; choose one with --kernel:{}",
                shaders.size(), list_names(shaders));
  }
  for (const StoredShader& stored : shaders) {
    if (stored.name == name) return stored;
  }
  return fail(ErrorKind::InvalidInput, "the file has no kernel named '{}'; it has:{}", name,
              list_names(shaders));
}

Container wrap_code(std::vector<std::byte> code, Arch arch, u32 wave_size) {
  const auto shared = std::make_shared<const std::vector<std::byte>>(std::move(code));
  return {.arch = arch,
          .wave_size = wave_size,
          .code = shared,
          .text = {{0, static_cast<u32>(shared->size())}},
          .shaders = {{.name = "main", .arch = arch, .wave_size = wave_size, .code = shared}}};
}

Shader StoredShader::shader() const {
  Shader shader = embedding::settings_of(*this);
  shader.code = *code;
  shader.registers = registers;
  return shader;
}

}  // namespace relane::container
