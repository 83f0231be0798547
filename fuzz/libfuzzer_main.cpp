// Every libFuzzer target in one program: RELANE_FUZZ_TARGET names which. See scripts/fuzz.

#include <sanitizer/allocator_interface.h>

#include <cstdio>
#include <cstdlib>

#include "meter.hpp"
#include "targets.hpp"

namespace {

const relane::fuzz::Target& chosen_target() {
  const char* name = std::getenv("RELANE_FUZZ_TARGET");
  if (const auto* target = relane::fuzz::find_target(name != nullptr ? name : "")) return *target;
  std::fputs("RELANE_FUZZ_TARGET must name a target of fuzz/targets.cpp\n", stderr);
  std::_Exit(2);
}

void note_allocation(const volatile void*, std::size_t size) {
  relane::fuzz::Meter::allocate(static_cast<relane::i64>(size));
}

void note_release(const volatile void* block) {
  if (__sanitizer_get_ownership(block) == 0) return;
  relane::fuzz::Meter::allocate(-static_cast<relane::i64>(__sanitizer_get_allocated_size(block)));
}

}  // namespace

// -fsanitize-coverage=trace-loads calls one of these before each load from memory.
#define RELANE_COUNT_LOADS(bytes)                                                                 \
  extern "C" __attribute__((                                                                      \
      no_sanitize("coverage", "address", "undefined"))) void __sanitizer_cov_load##bytes(void*) { \
    ++relane::fuzz::Meter::loads;                                                                 \
  }
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
RELANE_COUNT_LOADS(1)
RELANE_COUNT_LOADS(2)
RELANE_COUNT_LOADS(4)
RELANE_COUNT_LOADS(8)
RELANE_COUNT_LOADS(16)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

extern "C" int LLVMFuzzerInitialize(int*, char***) {
  __sanitizer_install_malloc_and_free_hooks(note_allocation, note_release);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const relane::fuzz::Target& target = chosen_target();
  const relane::fuzz::Outcome outcome = target.run(std::as_bytes(std::span(data, size)));
  if (outcome.fault.empty()) return 0;
  std::fprintf(stderr, "FAULT: %s\n", outcome.fault.c_str());
  std::abort();
}
