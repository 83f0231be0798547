// Reads the pipeline registers that a caller gave, and refuses their fields by name.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "isa/arch.hpp"
#include "relane/error.hpp"
#include "relane/shader.hpp"
#include "support/bits.hpp"

namespace relane::isa {

constexpr Register register_after(Register first, u32 count) {
  return Register{static_cast<u32>(first) + count};
}

/// A field of a register, by AMD's name.
struct Field {
  Register address;
  std::string_view name;
  u32 first;
  u32 width = 1;

  constexpr u32 in(u32 word) const { return bit_field(word, first, width); }
};

/// Where a register is given twice, the later value counts.
class GivenRegisters {
 public:
  explicit GivenRegisters(const Shader& shader) : shader_(shader) {}

  std::optional<u32> find(Register address) const {
    for (size_t index = shader_.registers.size(); index-- > 0;) {
      if (shader_.registers[index].address == address) return shader_.registers[index].value;
    }
    return std::nullopt;
  }
  std::optional<u32> find(const Field& field) const {
    const std::optional<u32> word = find(field.address);
    return word ? std::optional(field.in(*word)) : std::nullopt;
  }
  u32 get(Register address, u32 fallback = 0) const { return find(address).value_or(fallback); }
  u32 get(const Field& field, u32 fallback = 0) const { return find(field).value_or(fallback); }

  const Shader& shader() const { return shader_; }
  bool gfx10() const { return is_gfx10(shader_.arch); }

  /// "`why` (REGISTER.FIELD is 0x1)"
  tl::unexpected<Error> refuse(const Field& field, std::string_view why,
                               ErrorKind kind = ErrorKind::Unsupported) const;

 private:
  const Shader& shader_;
};

/// A field of which only one value is supported.
struct FixedField {
  Field field;
  std::string_view why;
  u32 supported = 0;
};

/// Refuses the first field that is given with another value.
Result<void> check_fields(const GivenRegisters& registers, std::span<const FixedField> fields);

}  // namespace relane::isa
