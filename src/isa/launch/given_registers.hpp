// Reads the pipeline registers that a caller gave, and refuses their fields by name.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "isa/fields/registers.hpp"
#include "relane/error.hpp"
#include "relane/shader.hpp"
#include "support/bits.hpp"

namespace relane::isa {

/// Where a register is given twice, the later value counts. A field that the architecture lacks
/// is as if it were not given.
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
    if (!field.exists_on(shader_.arch)) return std::nullopt;
    const std::optional<u32> word = find(field.address);
    return word ? std::optional(field.in(*word)) : std::nullopt;
  }
  u32 get(Register address, u32 fallback = 0) const { return find(address).value_or(fallback); }
  u32 get(const Field& field, u32 fallback = 0) const { return find(field).value_or(fallback); }
  bool is_set(const Field& field) const { return get(field) != 0; }

  const Shader& shader() const { return shader_; }
  const Traits& traits() const { return traits_of(shader_.arch); }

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
