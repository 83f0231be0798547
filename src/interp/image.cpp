#include "interp/machine.hpp"
#include "support/error.hpp"

namespace relane::interp {

Result<void> execute_image(Machine&, Wave&, const isa::Instruction&) {
  return fail(ErrorKind::Unsupported, "the interpreter does not run image instructions");
}

}  // namespace relane::interp
