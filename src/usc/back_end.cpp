#include "usc/back_end.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "usc/binary.hpp"
#include "usc/selector.hpp"

namespace relane::usc {

Result<Generated> generate(const ir::Function& function, u32 push_constant_bytes,
                           const Options& options) {
  constexpr u32 kMaxInvocations = 128;
  const std::array<u32, 3>& size = function.header.workgroup_size;
  if (function.header.stage == ir::HostStage::Compute &&
      (std::any_of(size.begin(), size.end(), [](u32 n) { return n - 1 >= kMaxInvocations; }) ||
       function.header.thread_count() > kMaxInvocations)) {
    return fail(ErrorKind::LimitExceeded, "a USC workgroup has 1 to {} invocations, not {}x{}x{}",
                kMaxInvocations, size[0], size[1], size[2]);
  }
  if (function.too_large) return fail(ErrorKind::LimitExceeded, "the translation grows too large");
  Result<Selection> selection = select(function, push_constant_bytes, options);
  if (!selection) return pass_on(selection);
  auto& [code, program, buffers] = *selection;

  remove_unread(code);
  legalise_operands(code);
  const u32 limit = std::min(options.temporaries, kTemporaryCount);
  const std::optional<u32> temporaries = allocate_registers(code, limit);
  LinearCode linear;
  if (temporaries) {
    merge_copies(code);
    place_waits(code);
    linear = lower_control(code, {Bank::Temporary, *temporaries});
    program.temporaries = *temporaries + (linear.uses_mask_counter ? 1 : 0);
  }
  if (!temporaries || program.temporaries > limit) {
    return fail(ErrorKind::LimitExceeded, "the shader needs more than {} temporary registers",
                limit);
  }

  program.groups = static_cast<u32>(linear.groups.size());
  Result<std::vector<std::byte>> bytes = assemble(std::move(linear.groups));
  if (!bytes) return pass_on(bytes);
  program.code = *std::move(bytes);
  return Generated{std::move(program), std::move(buffers)};
}

Result<std::string> listing(std::span<const std::byte> code) {
  return decode(code).map([](const DecodedProgram& program) { return disassemble(program); });
}

}  // namespace relane::usc
