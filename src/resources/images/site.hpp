#pragma once

#include <array>
#include <vector>

#include "ir/builder.hpp"
#include "ir/image.hpp"
#include "isa/image_access.hpp"
#include "resources/images/keys.hpp"
#include "resources/images/views.hpp"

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
};

/// One descriptor, or the element that the shader picks from a table's descriptors of one kind.
struct PickedDescriptor {
  u32 source = 0;
  u32 key = 0;
  u32 group = 0;
  u32 count = 1;
  ir::Value element;
};

/// One guest access, with descriptors whose keys are known.
struct ImageSite {
  ir::Builder& b;
  ImageBinder& binder;
  const Host& host;
  bool gfx10 = false;
  /// Whether storage images must see other invocations' writes.
  bool coherent = false;
  isa::ImageAccess access;
  ir::Value predicate;
  ir::Value address;
  /// The data of a write, or the S#'s second and third dwords for a sample that may need them.
  ir::Value extra;
  PickedDescriptor image;
  PickedDescriptor sampler;

  ImageKey key() const { return ImageKey::from_bits(image.key); }
  isa::ImageType type() const { return key().type; }
  isa::Format format() const { return key().format(); }
  bool is_integer() const { return isa::is_integer(format().number); }
  ir::Value one() const { return is_integer() ? b.constant(1) : b.f32(1); }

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
  /// A texel's components from its dwords, before the swizzle.
  FourValues unpacked(const FourValues& dwords) const;
  FourValues packed(const FourValues& components) const;
  /// An integer of the image's class, brought within `width` bits.
  ir::Value saturated(ir::Value value, u32 width) const;
};

/// Loads, stores, atomics and size queries.
Result<FourValues> lower_texel_access(const ImageSite& site);
/// Whatever takes a sampler.
Result<FourValues> lower_sampling(const ImageSite& site);

}  // namespace relane::resources
