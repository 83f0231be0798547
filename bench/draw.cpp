// Measures a warm draw through the front, and prints a line of JSON. It fails if that allocates.
//
//   valgrind --tool=callgrind --toggle-collect=counted_draw bench_draw [table] [loose] [untracked]
#include <fmt/core.h>

#include <algorithm>
#include <chrono>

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
  if (is_given("loose")) {
    for (u32 i = 0; i < TexturedDraw::kBufferCount; ++i)
      guest.set_buffer(i, TexturedDraw::kData + 0x1004 * i + 4, 64);
    guest.set_image(TexturedDraw::kImages + 32, 0);
  }
  Host host{.buffer_offset_alignment = 64};
  host.features.add(Feature::RobustBuffers);
  Recompiler recompiler({.hosts = {host, host, host}});
  DrawContext context(recompiler);
  const RegisterFile registers = guest.registers();
  const auto draw = [&] { return context.prepare(CommandKind::Draw, registers, guest); };
  const Result<PreparedDraw> first = draw();
  if (!first) throw std::runtime_error(describe(first.error()));

  constexpr u32 kDraws = 20'000;
  const u64 allocations_before = bench::allocations;
  const auto start = std::chrono::steady_clock::now();
  for (u32 i = 0; i < kDraws; ++i) {
    if (!draw()) return 1;
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  if (counted_draw(context, registers, guest) != first->pipeline ||
      bench::allocations != allocations_before) {
    return 1;
  }
  fmt::print("{{\"seconds\": {}}}\n", taken.count() / kDraws);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
