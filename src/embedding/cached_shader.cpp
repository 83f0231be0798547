#include <algorithm>
#include <set>

#include "embedding/cache_file.hpp"
#include "pipeline/analysis.hpp"
#include "pipeline/called_code.hpp"
#include "resources/resolve/first_keys.hpp"

namespace relane::embedding {

Result<Analysis> analyse_again(const CachedShader& cached) {
  const ReplayedMemory memory(cached.memory);
  return analyse(cached.shader.view(), {.memory = &memory, .keep_waves = cached.keep_waves});
}

void convert_first_keys(CachedShader& cached) {
  if (cached.keys.empty()) return;
  const Result<Analysis> analysis = analyse_again(cached);
  if (!analysis) return;
  const Analysis::Contents& shader = Analysis::Contents::of(*analysis);
  const std::size_t hash_words = shader.called.empty() ? 0 : kCalledCodeWords;
  for (VariantKey& key : cached.keys) {
    const std::span<const u32> words = key.words;
    if (words.size() < hash_words) continue;
    auto converted =
        resources::convert_first_key(shader.recipe, words.first(words.size() - hash_words));
    if (!converted) continue;
    for (const u32 word : words.last(hash_words)) converted->words.push_back(word);
    key = *std::move(converted);
  }
  // Several version 1 keys may convert to the same key.
  std::set<std::vector<u32>> seen;
  std::erase_if(cached.keys, [&](const VariantKey& key) { return !seen.insert(key.words).second; });
}

}  // namespace relane::embedding
