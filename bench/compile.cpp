// Measures one compile from bytes to SPIR-V, and prints a line of JSON. scripts/bench drives it.
//
//   bench_compile FILE ARCH KERNEL described|default SECONDS
#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <new>
#include <string>

#include "described_host.hpp"
#include "isa/traits.hpp"
#include "relane/relane.hpp"
#include "runner/failure.hpp"
#include "runner/files.hpp"
#include "runner/guest_blocks.hpp"

namespace {

using namespace relane;
using runner::must;

struct HeapUse {
  bool counting = false;
  i64 bytes = 0;
  i64 peak = 0;
} heap;

/// Enough for the corpus, whose bare code does not say how much it uses.
constexpr u32 kBareCodeLdsBytes = 256;

/// A code object is opened beforehand, since it holds many kernels.
container::StoredShader open_program(const char* file, const char* arch, const char* kernel) {
  const auto loaded = must(container::load(runner::read_file(file), {isa::find_arch(arch)}));
  container::StoredShader program = must(container::select_shader(loaded, kernel));
  if (!program.kernel) program.lds_bytes = kBareCodeLdsBytes;
  return program;
}

EmitOptions target;

Module compile(const Shader& shader) {
  const Analysis analysis = must(analyse(shader));
  return must(emit(analysis, analysis.default_key(), target));
}

double fastest_seconds(const Shader& shader, double budget) {
  double fastest = budget;
  for (double spent = 0; spent < budget;) {
    const auto start = std::chrono::steady_clock::now();
    compile(shader);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    fastest = spent == 0 ? taken.count() : std::min(fastest, taken.count());
    spent += taken.count();
  }
  return fastest;
}

}  // namespace

/// callgrind counts within this function alone.
extern "C" [[gnu::noinline]] void counted_compile(const Shader& shader) { compile(shader); }

[[gnu::noinline]] void* operator new(std::size_t size) {
  void* const block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  if (heap.counting) {
    heap.bytes += static_cast<i64>(malloc_usable_size(block));
    heap.peak = std::max(heap.peak, heap.bytes);
  }
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  if (heap.counting) heap.bytes -= static_cast<i64>(malloc_usable_size(block));
  std::free(block);
}

void operator delete(void* block, std::size_t) noexcept { operator delete(block); }

int main(int argc, char** argv) try {
  if (argc != 6) runner::refuse("usage: bench_compile FILE ARCH KERNEL HOST SECONDS");
  if (std::string_view(argv[4]) == "described") target.host = described_host();
  const container::StoredShader program = open_program(argv[1], argv[2], argv[3]);
  const Shader shader = program.shader();
  size_t instructions = 0;
  for (const auto& block : runner::find_guest_blocks(program))
    instructions += block.instructions.size();

  heap.counting = true;
  const Module module = compile(shader);
  heap.counting = false;
  counted_compile(shader);

  fmt::print(
      R"({{"instructions": {}, "lowering": "{}", "words": {}, "peak_bytes": {}, "seconds": {}}})"
      "\n",
      instructions, lowering_name(module.lowering), module.spirv.size(), heap.peak,
      fastest_seconds(shader, std::stod(argv[5])));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
