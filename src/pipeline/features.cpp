#include <array>

#include "relane/relane.hpp"
#include "support/approximations.hpp"

namespace relane {
namespace {

constexpr std::string_view kFeatureNames[] = {
    "int64",
    "float16",
    "float64",
    "storage8",
    "storage16",
    "device-address",
    "buffer-atomics64",
    "shared-atomics64",
    "fused-multiply-add",
    "preserve-special-floats",
    "denorm-preserve16",
    "denorm-preserve32",
    "denorm-flush32",
    "denorm-preserve64",
    "round-to-even16",
    "subgroups",
    "subgroup-arithmetic",
    "subgroup-quads",
    "reconvergence",
    "robust-buffers",
    "descriptor-indexing",
    "image-read-without-format",
    "image-write-without-format",
    "image-gather-extended",
    "image-cube-array",
    "image-min-lod",
    "storage-image-multisample",
    "barycentrics",
    "demote",
    "draw-parameters",
    "sample-rate-shading",
    "clip-distance",
    "cull-distance",
    "vertex-layer-and-viewport",
    "stencil-export",
    "shader-clock",
    "robust-images",
    "image-atomics64",
    "exact-divide",
    "ordered-min-max",
    "loop-results",
    "subgroup-barriers",
    "guarded-loads",
    "fragment-stores",
    "vertex-stores",
    "dynamic-image-indexing",
    "quad-control",
    "pixel-subgroups",
    "unbounded-loops",
    "flushes-denormals32",
    "keeps-denormals32",
    "keeps-denormals64",
    "quad-derivatives",
    "ieee-functions32",
    "ieee-functions64",
    "keeps-denormals16",
    "converged-subgroups",
    "depth-at-sample",
    "depth-at-centre",
    "geometry-shaders",
    "tessellation-shaders",
    "mesh-shaders",
    "in-order-memory",
    "truncates-colors",
};
static_assert(std::size(kFeatureNames) == static_cast<size_t>(Feature::TruncatesColors) + 1);
static_assert(std::size(kFeatureNames) <= 64, "a FeatureSet is one word");

constexpr auto kAllFeatures = [] {
  std::array<Feature, std::size(kFeatureNames)> features{};
  for (size_t i = 0; i < features.size(); ++i) features[i] = static_cast<Feature>(i);
  return features;
}();

}  // namespace

std::span<const Feature> all_features() { return kAllFeatures; }

std::string_view feature_name(Feature feature) {
  const auto index = static_cast<size_t>(feature);
  return index < kAllFeatures.size() ? kFeatureNames[index] : "unknown";
}

std::optional<Feature> find_feature(std::string_view name) {
  for (const Feature feature : kAllFeatures) {
    if (feature_name(feature) == name) return feature;
  }
  return std::nullopt;
}

std::span<const std::string_view> all_approximations() { return kApproximationNames; }

std::string_view lowering_name(Lowering lowering) {
  if (lowering == Lowering::PerLane) return "per-lane";
  return lowering == Lowering::WholeWave ? "whole-wave" : "narrow-wave";
}

}  // namespace relane
