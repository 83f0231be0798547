// All that lies between the guest's registers and SPIR-V modules.
#pragma once

#include <relane/recompiler.hpp>
#include <stdexcept>

namespace example {

struct Glue {
  Glue(const relane::RecompilerOptions& options, relane::ShaderCache cache, relane::OnMiss on_miss)
      : recompiler(options, std::move(cache)), context(recompiler, on_miss) {
    // What an earlier run compiled. A failure is reported by the draw that needs the pipeline.
    for (const relane::Miss& miss : recompiler.stored()) (void)recompiler.compile(miss);
  }

  relane::PreparedDraw prepare(relane::CommandKind kind, std::span<const std::uint32_t> registers,
                               const relane::GuestMemory& memory, const relane::Draw& command) {
    auto draw = context.prepare(kind, relane::RegisterFile::whole(registers), memory, command);
    if (!draw) throw std::runtime_error(relane::describe(draw.error()));
    if (draw->miss) misses.push_back(*draw->miss);
    return *std::move(draw);
  }

  relane::Recompiler recompiler;
  relane::DrawContext context;
  /// For any thread to pass to `recompiler.compile`.
  std::vector<relane::Miss> misses;
};

}  // namespace example
