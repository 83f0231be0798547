#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "container/container.hpp"
#include "support/bytes.hpp"

namespace relane::container {

struct ElfSymbol {
  enum class Kind : u8 { Other, Object, Function };

  std::string_view name;
  Kind kind = Kind::Other;
  bool global = false;
  /// In the image. Nothing if the symbol is undefined or in no loaded section.
  std::optional<u32> offset;
};

/// An AMDGPU ELF file, loaded at address 0. Its views point into the file.
struct Elf {
  u8 os_abi = 0;
  u8 abi_version = 0;
  u32 flags = 0;
  std::vector<std::byte> image;
  std::vector<CodeRange> text;
  std::vector<ElfSymbol> symbols;
  /// The MessagePack note.
  Bytes metadata;
  /// .AMDGPU.config: pairs of a register's byte address and its value.
  Bytes config;
  /// See StoredShader::pointers.
  std::vector<u32> pointers;
  /// The first relocation that could not be applied.
  std::optional<Error> unrelocated;
};

/// Loads a linked or relocatable file, and relocates it for address 0.
Result<Elf> load_elf(Bytes file);

}  // namespace relane::container
