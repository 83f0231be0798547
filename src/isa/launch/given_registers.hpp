// Reads the pipeline registers that a caller gave, and refuses their fields by name.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "isa/fields/registers.hpp"
#include "relane/error.hpp"
#include "relane/shader.hpp"
#include "support/bits.hpp"

namespace relane::isa {

/// While one lives, it notes which bits of which registers this thread's GivenRegisters read.
class RegisterLog {
 public:
  RegisterLog() : outer_(std::exchange(current, this)) {}
  RegisterLog(const RegisterLog&) = delete;
  RegisterLog& operator=(const RegisterLog&) = delete;
  ~RegisterLog() { current = outer_; }

  static void note(Register address, u32 mask) {
    if (current != nullptr) current->masks_[address] |= mask;
  }
  /// A mask of zero says only that the register is there.
  const std::map<Register, u32>& masks() const { return masks_; }

 private:
  static constinit inline thread_local RegisterLog* current = nullptr;

  RegisterLog* outer_;
  std::map<Register, u32> masks_;
};

/// Where a register is given twice, the later value counts. A field that the architecture lacks
/// is as if it were not given.
class GivenRegisters {
 public:
  explicit GivenRegisters(const Shader& shader) : shader_(shader) {}

  /// Only the bits of `mask` may decide anything.
  std::optional<u32> find(Register address, u32 mask = ~0U) const {
    for (size_t index = shader_.registers.size(); index-- > 0;) {
      if (shader_.registers[index].address != address) continue;
      RegisterLog::note(address, mask);
      return shader_.registers[index].value;
    }
    return std::nullopt;
  }
  std::optional<u32> find(const Field& field) const {
    if (!field.exists_on(shader_.arch)) return std::nullopt;
    const std::optional<u32> word = find(field.address, field.mask());
    return word ? std::optional(field.in(*word)) : std::nullopt;
  }
  u32 get(Register address, u32 fallback = 0) const { return find(address).value_or(fallback); }
  u32 get(const Field& field, u32 fallback = 0) const { return find(field).value_or(fallback); }
  bool has(Register address) const { return find(address, 0).has_value(); }
  /// The default of a register that each draw gives anew.
  u32 constant(Register address, u32 fallback = 0) const {
    return find(address, 0).value_or(fallback);
  }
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
