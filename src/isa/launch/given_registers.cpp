#include "isa/launch/given_registers.hpp"

#include "support/error.hpp"

namespace relane::isa {

tl::unexpected<Error> GivenRegisters::refuse(const Field& field, std::string_view why,
                                             ErrorKind kind) const {
  return fail(kind, "{} ({}.{} is {:#x})", why, register_name(field.address), field.name,
              get(field));
}

Result<void> check_fields(const GivenRegisters& registers, std::span<const FixedField> fields) {
  for (const FixedField& fixed : fields) {
    if (registers.get(fixed.field, fixed.supported) != fixed.supported) {
      return registers.refuse(fixed.field, fixed.why);
    }
  }
  return {};
}

}  // namespace relane::isa
