// The public side of src/resources.
#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include "pipeline/analysis.hpp"
#include "relane/images.hpp"
#include "resources/resolver.hpp"

namespace relane {

struct Resolution::State {
  State(std::shared_ptr<const Analysis::Contents> contents, const Host& host)
      : analysis(std::move(contents)), resolver(analysis->recipe, host) {}

  std::shared_ptr<const Analysis::Contents> analysis;
  resources::Resolver resolver;
};

Resolution::Resolution(const Analysis& analysis, const Host& host)
    : state_(std::make_unique<State>(analysis.contents(), host)) {}
Resolution::Resolution(Resolution&&) noexcept = default;
Resolution& Resolution::operator=(Resolution&&) noexcept = default;
Resolution::~Resolution() = default;

const VariantKey& Resolution::key() const noexcept { return state_->resolver.key(); }

std::span<const BufferRange> Resolution::buffers() const noexcept {
  return state_->resolver.buffers();
}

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
  resolution.state_->resolver.run(draw, memory);
}

ImageView describe_image(const Resolution& resolution, const Binding& binding,
                         u32 element) noexcept {
  return resolution.state_->resolver.images().describe_image(binding, element);
}

SamplerState describe_sampler(const Resolution& resolution, const Binding& binding,
                              u32 element) noexcept {
  return resolution.state_->resolver.images().describe_sampler(binding, element);
}

VariantKey Analysis::default_key() const { return resources::default_key(contents_->recipe); }

u64 hash(const VariantKey& key) noexcept {
  return XXH64(key.words.data(), key.words.size() * sizeof(u32), 0);
}

}  // namespace relane
