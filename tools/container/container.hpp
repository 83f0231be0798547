#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "relane/error.hpp"
#include "relane/shader.hpp"
#include "support/bits.hpp"

// From a file's bytes to shaders and their state.
namespace relane::container {

enum class Format : u8 {
  Raw,
  HexText,
  Json,  ///< A job file, which the runner reads.
  CodeObject,
  Ps4Code,    ///< Code that ends with an OrbShdr footer.
  Ps4Binary,  ///< A .sb file.
  Ps5Binary,  ///< A PS5 header, then its code.
};

Format recognise(std::span<const std::byte> file);

/// One entry of a kernel's argument block, from the code object's metadata.
struct Argument {
  /// AMD's `.value_kind`: "by_value", "global_buffer", "dynamic_shared_pointer", "image",
  /// "hidden_block_count_x", ...
  std::string kind;
  std::string name;
  std::string type_name;
  u32 offset = 0;
  u32 size = 0;
  /// For a "dynamic_shared_pointer".
  u32 pointee_align = 1;

  bool hidden() const { return kind.starts_with("hidden_"); }
};

/// Where the HSA ABI puts each value that a kernel asks for: the first user SGPR, if any.
struct UserSgprs {
  std::optional<u8> private_segment_buffer;  ///< 4 SGPRs
  std::optional<u8> dispatch_pointer;        ///< 2, as are the next four
  std::optional<u8> queue_pointer;
  std::optional<u8> argument_pointer;
  std::optional<u8> dispatch_id;
  std::optional<u8> flat_scratch_init;
  std::optional<u8> private_segment_size;  ///< 1
};

/// What a code object says about a kernel beyond its hardware state.
struct Kernel {
  u32 abi_version = 5;
  UserSgprs user_sgprs;
  u32 argument_bytes = 0;
  /// In order of offset. Empty if the file has no metadata.
  std::vector<Argument> arguments;
  std::optional<std::array<u32, 3>> required_workgroup_size;
  u32 max_workgroup_threads = 1024;
  /// StoredShader::scratch_bytes then includes a stack, whose size the file can only guess.
  bool uses_dynamic_stack = false;
};

/// A shader that owns its code and state. It has a field for each of embedding::for_each_setting's.
struct StoredShader {
  std::string name;
  Arch arch = Arch::Gfx700;
  Stage stage = Stage::Compute;
  u32 wave_size = 64;
  /// Never null. For a code object, the whole loaded image: map it at any multiple of 4096.
  std::shared_ptr<const std::vector<std::byte>> code;
  u32 entry = 0;
  std::vector<RegisterValue> registers;
  u32 user_sgpr_count = 16;
  std::array<u32, 3> workgroup_size{64, 1, 1};
  u32 lds_bytes = 0;
  u32 scratch_bytes = 0;
  std::array<TargetSwizzle, 8> target_swizzles{};
  FloatPolicy float_policy = FloatPolicy::Default;
  std::optional<Kernel> kernel;
  /// Where `code` holds 64-bit offsets into itself. Add its address to them in the mapped copy.
  std::shared_ptr<const std::vector<u32>> pointers = std::make_shared<std::vector<u32>>();

  /// Valid for as long as this object is, unchanged.
  Shader shader() const;
};

/// A stretch of Container::code that holds instructions.
struct CodeRange {
  u32 offset = 0;
  u32 size = 0;
};

struct Symbol {
  std::string name;
  u32 offset = 0;
};

/// A line of `relane info`.
struct Fact {
  std::string name;
  std::string value;
};

struct Container {
  Format format = Format::Raw;
  Arch arch = Arch::Gfx700;
  u32 wave_size = 64;
  /// Never null. Every shader shares it.
  std::shared_ptr<const std::vector<std::byte>> code;
  std::vector<CodeRange> text;
  /// Functions, in order of offset.
  std::vector<Symbol> symbols;
  std::vector<StoredShader> shaders;
  std::vector<Fact> facts;
  /// Why the shaders can be listed and described, but not run.
  std::optional<Error> obstacle;
};

/// What the user says about the file. Raw code and hex text need `arch`.
struct Options {
  std::optional<Arch> arch;
  std::optional<u32> wave_size;
  /// The file is code alone, whatever it looks like.
  bool is_raw = false;
};

/// Reads a file of any Format but Json.
Result<Container> load(std::span<const std::byte> file, const Options& options = {});

/// The shader of that name or, given no name, the only one. The error lists the choices.
Result<StoredShader> select_shader(const Container& container, std::string_view name = {});

/// A container of one 64-thread compute shader.
Container wrap_code(std::vector<std::byte> code, Arch arch, u32 wave_size);

/// The text of `relane disasm`, which llvm-mc assembles to the bytes of `text`.
std::string list_code(const Container& container);

/// Refuses code in which a shader's own instructions don't decode. list_code() shows such words
/// as data, as it does whatever follows a shader.
Result<void> check_code(const Container& container);

/// The text of `relane info`.
std::string summarise(const Container& container);

}  // namespace relane::container
