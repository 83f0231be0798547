// Every libFuzzer target in one program: RELANE_FUZZ_TARGET names which. See scripts/fuzz.

#include <cstdio>
#include <cstdlib>

#include "targets.hpp"

namespace {

const relane::fuzz::Target& chosen_target() {
  const char* name = std::getenv("RELANE_FUZZ_TARGET");
  if (const auto* target = relane::fuzz::find_target(name != nullptr ? name : "")) return *target;
  std::fputs("RELANE_FUZZ_TARGET must name a target of fuzz/targets.cpp\n", stderr);
  std::_Exit(2);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const relane::fuzz::Target& target = chosen_target();
  const relane::fuzz::Outcome outcome = target.run(std::as_bytes(std::span(data, size)));
  if (outcome.fault.empty()) return 0;
  std::fprintf(stderr, "FAULT: %s\n", outcome.fault.c_str());
  std::abort();
}
