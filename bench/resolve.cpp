// Measures `resolve` for a shader with 16 descriptors behind two levels of tables, and prints a
// line of JSON. It fails if `resolve` allocates.
//
//   valgrind --tool=callgrind --toggle-collect=counted_resolve bench_resolve
#include <fmt/core.h>

#include <chrono>
#include <cstring>
#include <vector>

#include "count_allocations.hpp"
#include "relane/relane.hpp"
#include "support/bits.hpp"

namespace {

using namespace relane;

constexpr u32 kTables = 4;
constexpr u32 kBuffersInTable = 4;
constexpr u32 kRootAddress = 0x1000;

/// What an emulator with flat guest memory would supply.
class FlatMemory final : public GuestMemory {
 public:
  std::vector<u32> dwords;

  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override {
    const u64 offset = address - kRootAddress;
    if (address < kRootAddress || offset + out.size() > 4 * dwords.size())
      return ReadStatus::Unmapped;
    std::memcpy(out.data(), &dwords[offset / 4], out.size());
    return ReadStatus::Ok;
  }
};

FlatMemory tables() {
  FlatMemory memory;
  for (u32 table = 0; table < kTables; ++table) {
    memory.dwords.insert(memory.dwords.end(),
                         {kRootAddress + 8 * kTables + 16 * kBuffersInTable * table, 0});
  }
  for (u32 i = 0; i < kTables * kBuffersInTable; ++i) {
    memory.dwords.insert(memory.dwords.end(), {0x10'0000 * (i + 1), 0, 4096, 0x0002'7fac});
  }
  return memory;
}

/// gfx7 code that sums a dword of each buffer into the last.
std::vector<u32> summing_shader() {
  std::vector<u32> code;
  for (u32 i = 0; i < kTables * kBuffersInTable; ++i) {
    // s_load_dwordx2 s[4:5], s[0:1], table
    if (i % kBuffersInTable == 0) code.push_back(0xc042'0100 | 2 * (i / kBuffersInTable));
    code.push_back(0xc084'0500 | 4 * (i % kBuffersInTable));  // s_load_dwordx4 s[8:11], s[4:5], i
    code.insert(code.end(),
                {0xe030'1000, 0x8002'0100});  // buffer_load_dword v1, v0, s[8:11], 0 offen
    code.push_back(0x4a04'0302);              // v_add_i32 v2, vcc, v2, v1
  }
  code.insert(code.end(),
              {0xe070'1000, 0x8002'0200});  // buffer_store_dword v2, v0, s[8:11], 0 offen
  code.push_back(0xbf81'0000);              // s_endpgm
  return code;
}

}  // namespace

extern "C" [[gnu::noinline]] void counted_resolve(const Draw& draw, const GuestMemory& memory,
                                                  Resolution& resolution) {
  resolve(draw, memory, resolution);
}

int main() try {
  const std::vector<u32> code = summing_shader();
  const Analysis analysis = analyse({.code = std::as_bytes(std::span(code))}).value();
  const FlatMemory memory = tables();
  const std::array<u32, 2> user_data{kRootAddress, 0};
  const Draw draw{.user_data = user_data};
  Resolution resolution(analysis, {.buffer_offset_alignment = 16});

  constexpr u32 kDraws = 100'000;
  const u64 allocations_before = bench::allocations;
  const auto start = std::chrono::steady_clock::now();
  for (u32 i = 0; i < kDraws; ++i) resolve(draw, memory, resolution);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  counted_resolve(draw, memory, resolution);
  if (bench::allocations != allocations_before || resolution.buffers().back().size != 4096)
    return 1;

  fmt::print("{{\"buffers\": {}, \"seconds\": {}}}\n", resolution.buffers().size(),
             taken.count() / kDraws);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
