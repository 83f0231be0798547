// The public side of src/resources.
#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include "inspect/inspect.hpp"
#include "pipeline/analysis.hpp"
#include "pipeline/called_code.hpp"
#include "relane/heap.hpp"
#include "relane/images.hpp"
#include "resources/resolve/resolver.hpp"
#include "support/float_environment.hpp"

namespace relane {
namespace {

void append_hash(VariantKey& key, u64 hash) {
  key.words.push_back(low_half(hash));
  key.words.push_back(high_half(hash));
}

}  // namespace

struct Resolution::State {
  State(const Analysis& owner, const Host& host)
      : keeper(owner), analysis(&Analysis::Contents::of(owner)), resolver(analysis->recipe, host) {
    if (!analysis->called.empty())
      key_with_calls.words.reserve(resolver.key().words.capacity() + kCalledCodeWords);
  }

  void add_called_code(const Draw& draw, const GuestMemory& memory) {
    if (analysis->called.empty()) return;
    key_with_calls.words = resolver.key().words;
    append_hash(key_with_calls, hash_called_code(analysis->called, draw, memory));
  }

  Analysis keeper;
  const Analysis::Contents* analysis;
  resources::Resolver resolver;
  VariantKey key_with_calls;
};

Resolution::Resolution(const Analysis& analysis, const Host& host)
    : state_(std::make_unique<State>(analysis, host)) {}
Resolution::Resolution(Resolution&&) noexcept = default;
Resolution& Resolution::operator=(Resolution&&) noexcept = default;
Resolution::~Resolution() = default;

const VariantKey& Resolution::key() const noexcept {
  return state_->analysis->called.empty() ? state_->resolver.key() : state_->key_with_calls;
}

std::span<const BufferRange> Resolution::buffers() const noexcept {
  return state_->resolver.buffers();
}

BufferInfo Resolution::describe_buffer(u32 index) const noexcept {
  return state_->resolver.describe_buffer(index);
}

std::span<const BufferRange> Resolution::gpu_owned() const noexcept {
  return state_->resolver.gpu_owned();
}

u64 Resolution::table_version() const noexcept { return state_->resolver.images().table_version(); }

std::span<const ImageWords> Resolution::images() const noexcept {
  return state_->resolver.images().images();
}

std::span<const SamplerWords> Resolution::samplers() const noexcept {
  return state_->resolver.images().samplers();
}

std::span<const u32> Resolution::descriptor_map() const noexcept {
  return state_->resolver.images().map();
}

std::span<const u32> Resolution::constants() const noexcept { return state_->resolver.constants(); }

void resolve(const Draw& draw, const GuestMemory& memory, Resolution& resolution) noexcept {
  Resolution::State& state = *resolution.state_;
  state.resolver.run(draw, memory);
  state.add_called_code(draw, memory);
}

void resolve(const Draw& draw, const GuestMemory& memory, DescriptorHeap& heap,
             Resolution& resolution) {
  Resolution::State& state = *resolution.state_;
  state.resolver.run(draw, memory, resources::Tables::LeftToHeap);
  state.resolver.use_heap(heap.contents_);
  state.add_called_code(draw, memory);
}

void make_generic(Resolution& resolution) noexcept {
  Resolution::State& state = *resolution.state_;
  state.resolver.make_generic();
  if (state.key_with_calls.words.size() > state.resolver.key().words.size())
    std::ranges::copy(state.resolver.key().words, state.key_with_calls.words.begin());
}

bool needs_heap(const Resolution& resolution) {
  const resources::Resolver& resolver = resolution.state_->resolver;
  return resolver.images().needs_heap(resolver.key().words);
}

ImageView describe_image(const Resolution& resolution, const Binding& binding,
                         u32 element) noexcept {
  const DefaultFloatEnvironment floats;
  return resolution.state_->resolver.images().describe_image(binding, element);
}

SamplerState describe_sampler(const Resolution& resolution, const Binding& binding,
                              u32 element) noexcept {
  const DefaultFloatEnvironment floats;
  return resolution.state_->resolver.images().describe_sampler(binding, element);
}

VariantKey Analysis::default_key() const {
  VariantKey key = resources::default_key(contents_->recipe);
  if (!contents_->called.empty()) append_hash(key, hash_called_code(contents_->called));
  return key;
}

VariantKey Analysis::generic_key() const {
  VariantKey key = default_key();
  resources::KeyLoosener(contents_->recipe).make_generic(key.words);
  return key;
}

u64 hash(const VariantKey& key) noexcept {
  return XXH64(key.words.data(), key.words.size() * sizeof(u32), 0);
}

}  // namespace relane
