#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "ir/builder.hpp"
#include "ir/image.hpp"
#include "ir/rewriter.hpp"
#include "isa/image_access.hpp"
#include "resources/image_keys.hpp"
#include "resources/image_views.hpp"
#include "support/approximations.hpp"

namespace relane::resources {

using FourValues = std::array<ir::Value, 4>;

/// Gives each distinct view of a descriptor a binding.
class ImageBinder {
 public:
  ImageBinder(std::vector<Binding>& bindings, u32 first_binding)
      : bindings_(bindings), first_binding_(first_binding) {}

  /// The number of the binding that equals `wanted`, which is added if it is new.
  u32 bind(Binding wanted);

 private:
  std::vector<Binding>& bindings_;
  u32 first_binding_;
  /// The place in `bindings_` of each source's each view.
  std::map<std::tuple<u32, BindingKind, u32>, u32> places_;
};

/// One descriptor, or the element that the shader picks from a table's descriptors of one kind.
struct PickedDescriptor {
  u32 source = 0;
  u32 key = 0;
  u32 group = 0;
  u32 count = 1;
  ir::Value element;
  /// The guest's index into its table, or the first dword of what it looked up in the heap.
  ir::Value table_index;
  /// The descriptor's own dwords, if the shader has them; or else where the descriptor map does.
  ir::Value words;
  u32 map_part = 0;
};

/// One guest access, with descriptors whose keys are known.
struct BoundAccess {
  ir::Builder& b;
  ImageBinder& binder;
  const Host& host;
  Approximations& approximations;
  Arch arch = Arch::Gfx700;
  /// Whether storage images must see other invocations' writes.
  bool coherent = false;
  isa::ImageAccess access;
  ir::Value predicate;
  ir::Value address;
  /// The data of a write, or the S#'s second and third dwords for a sample that may need them.
  ir::Value extra;
  /// Only for a view of some of a 3D image's slices.
  ir::Value first_slice;
  /// The function before specialising, and the address there.
  ir::Rewriter* rewriter = nullptr;
  ir::Value unspecialised_address;
  PickedDescriptor image;
  PickedDescriptor sampler;

  ImageKey key() const { return ImageKey::from_bits(image.key); }
  SamplerKey sampler_key() const { return SamplerKey::from_bits(sampler.key); }
  isa::ImageType type() const { return key().type; }
  isa::Format format() const { return key().format(); }
  bool is_integer() const { return isa::is_integer(format().number); }
  ir::Value one() const { return is_integer() ? b.constant(1) : b.f32(1); }

  ir::Value word_of(const PickedDescriptor& descriptor, u32 dword) const;

  /// An absent part is zero.
  ir::Value unsigned_part(isa::AddressPart part) const;
  ir::Value float_part(isa::AddressPart part) const;

  /// Bind a view, and give the Image or Texture that names it.
  ir::Value sampled_image(ImageViewKind kind) const;
  ir::Value storage_image(ImageViewKind kind) const;
  ir::Value texture(ir::Value image_value, SamplerKind kind) const;

  /// Width, height or layers, and depth or layers, as far as the view has them.
  FourValues size(ir::Value image_value, ir::Value level) const;
  FourValues split(ir::Value vector) const;
  FourValues swizzled(const FourValues& components) const;
  FourValues swizzled(const FourValues& components, const isa::Swizzle& swizzle) const;
  isa::Swizzle read_swizzle() const;
  /// Whether a sample's coordinates count texels.
  bool is_unnormalized() const {
    return type() != isa::ImageType::Cube && (access.unnormalized || sampler_key().unnormalized);
  }
  /// A texel's components from its dwords, before the swizzle.
  FourValues unpacked(const FourValues& dwords) const;
  FourValues packed(const FourValues& components) const;
  /// A float, rounded towards zero to one that `width` bits hold, unless it is a denormal there.
  ir::Value truncated(ir::Value value, u32 width) const;
  /// An integer of the image's class, brought within `width` bits.
  ir::Value saturated(ir::Value value, u32 width) const;
};

ir::Value read_descriptor_map(ir::Builder& b, ir::Value word);

/// Loads, stores, atomics and size queries.
Result<FourValues> lower_texel_access(const BoundAccess& bound);
/// Whatever takes a sampler.
Result<FourValues> lower_sampling(const BoundAccess& bound);

}  // namespace relane::resources
