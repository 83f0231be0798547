// Makes a warm draw through the front, for callgrind to count. It fails if that allocates.
//
//   valgrind --tool=callgrind --toggle-collect=counted_draw bench_draw [table] [loose]
//       [changing] [untracked]
#include <algorithm>
#include <cstdio>
#include <stdexcept>

#include "count_allocations.hpp"
#include "relane/recompiler.hpp"
#include "textured_draw.hpp"

using namespace relane;

extern "C" [[gnu::noinline]] const Pipeline* counted_draw(DrawContext& context,
                                                          const RegisterFile& registers,
                                                          const GuestMemory& memory) {
  const Result<PreparedDraw> prepared = context.prepare(CommandKind::Draw, registers, memory);
  return prepared ? prepared->pipeline : nullptr;
}

int main(int argc, char** argv) try {
  using bench::TexturedDraw;
  const auto is_given = [&](std::string_view word) {
    return std::count(argv, argv + argc, word) != 0;
  };
  TexturedDraw guest(is_given("table"));
  guest.tracks_writes = !is_given("untracked");
  Host host{.buffer_offset_alignment = 64};
  host.features.add(Feature::RobustBuffers);
  Recompiler recompiler({.hosts = {host, host, host}});
  DrawContext context(recompiler);
  const RegisterFile registers = guest.registers();
  const auto draw = [&] { return context.prepare(CommandKind::Draw, registers, guest); };

  // No draw has the same resources as the one before it.
  const u32 shift = is_given("loose") ? 4 : 0;
  const auto move_resources = [&](u32 turn) {
    const u32 change = is_given("changing") ? turn : 0;
    for (u32 i = 0; i < TexturedDraw::kBufferCount; ++i)
      guest.set_buffer(i, TexturedDraw::kData + 0x1000 * (i + 8 * turn) + shift, 64 + 16 * change);
    for (u32 i = 0; i < TexturedDraw::kImageCount; ++i) {
      const u32 texels = shift != 0 && i == 1 ? 0 : TexturedDraw::kData + 0x100 * (i + 8 * turn);
      guest.set_image(TexturedDraw::kImages + 32 * i, texels, 8 << change);
    }
  };
  move_resources(0);
  const Result<PreparedDraw> first = draw();
  if (!first) throw std::runtime_error(describe(first.error()));

  const u64 allocations_before = bench::allocations;
  for (const u32 turn : {1, 0}) {
    move_resources(turn);
    if (!draw()) return 1;
  }
  move_resources(1);
  const bool is_same = counted_draw(context, registers, guest) == first->pipeline;
  return is_same && bench::allocations == allocations_before ? 0 : 1;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
