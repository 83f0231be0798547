#include "pipeline/called_code.hpp"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include "pipeline/analysis.hpp"
#include "relane/calls.hpp"
#include "support/error.hpp"

namespace relane {
namespace {

constexpr size_t kHashedChunk = 256;

/// `chunk(code, offset, size)` gives some bytes of one piece of code.
template <typename Chunk>
u64 hash_in_chunks(std::span<const lift::CalledCode> called, Chunk chunk) {
  u64 result = 0;
  for (const lift::CalledCode& code : called) {
    for (size_t offset = 0; offset < code.bytes.size(); offset += kHashedChunk) {
      const std::span<const std::byte> bytes =
          chunk(code, offset, std::min(kHashedChunk, code.bytes.size() - offset));
      result = XXH64(bytes.data(), bytes.size(), result);
    }
  }
  return result;
}

}  // namespace

u64 hash_called_code(std::span<const lift::CalledCode> called) {
  return hash_in_chunks(called, [](const lift::CalledCode& code, size_t offset, size_t size) {
    return std::span(code.bytes).subspan(offset, size);
  });
}

u64 hash_called_code(std::span<const lift::CalledCode> called, const Draw& draw,
                     const GuestMemory& memory) {
  std::array<std::byte, kHashedChunk> buffer;
  return hash_in_chunks(called, [&](const lift::CalledCode& code, size_t offset, size_t size) {
    const u64 address = code.address_for(draw.user_data);
    const std::span bytes = std::span(buffer).first(size);
    return memory.read(address + offset, bytes) == ReadStatus::Ok ? bytes : bytes.first(0);
  });
}

Result<VariantKey> strip_called_code(std::span<const lift::CalledCode> called,
                                     const VariantKey& key) {
  if (called.empty()) return key;
  const std::vector<u32>& words = key.words;
  if (words.size() < kCalledCodeWords ||
      join_halves(words[words.size() - 2], words.back()) != hash_called_code(called)) {
    return fail(
        ErrorKind::InvalidInput,
        "the key's draw calls other code than was analysed, so it needs an analysis of its own");
  }
  return VariantKey{{words.begin(), words.end() - kCalledCodeWords}};
}

bool calls_same_code(const Analysis& analysis, const Draw& draw,
                     const GuestMemory& memory) noexcept {
  const auto& called = Analysis::Contents::of(analysis).called;
  return hash_called_code(called, draw, memory) == hash_called_code(called);
}

}  // namespace relane
