// Lowers the accesses that name a texel by integers: loads, stores, atomics and size queries.
#include <algorithm>

#include "ir/guest_atomics.hpp"
#include "isa/descriptors/image_components.hpp"
#include "resources/lower/bound_access.hpp"
#include "support/error.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;
using isa::ImageVerb;

constexpr ir::Type kFourWords = ir::vector_of(ir::kB32, 4);

class TexelAccess {
 public:
  explicit TexelAccess(const BoundAccess& bound)
      : bound_(bound),
        b_(bound.b),
        parts_(isa::image_address(bound.access, bound.type())),
        layout_(isa::element_layout(bound.format().data)),
        multisampled_(isa::is_multisampled(bound.type())),
        level_(multisampled_ ? b_.constant(0) : bound.unsigned_part(parts_.lod)),
        sample_(multisampled_ ? bound.unsigned_part(parts_.sample) : b_.constant(0)) {
    for (u32 axis = 0; axis < isa::axis_count(bound.type()); ++axis) add_coordinate(axis);
    if (isa::has_layers(bound.type())) add_coordinate(2);
    if (bound.first_slice) {
      // Far enough to be outside every image, and near enough not to wrap round.
      const Value z = b_.op(Op::MinU, coordinates_[2], b_.constant(1U << 30));
      coordinates_[2] = b_.add(z, bound.first_slice);
    }
    if (isa::traits_of(bound.arch).checks_lone_layer && bound.type() != isa::ImageType::D3 &&
        !isa::has_layers(bound.type())) {
      in_layer_ = b_.eq(bound.unsigned_part(parts_.position[2]), 0);
    }

    const ImageVerb verb = bound.access.verb;
    const HostFormat typed = host_format(bound.format());
    // A compressed image can't be written, so it is never out of date.
    storage_ = bound.access.writes() ||
               (bound.key().written && verb != ImageVerb::QuerySize && layout_.bytes != 0);
    // SwiftShader, which has no f16 type, stores an infinity to an f16 texel as a NaN.
    const bool stores_halves_badly = bound.access.writes() && layout_.width[0] == 16 &&
                                     bound.format().number == isa::NumberFormat::Float &&
                                     !bound.host.features.has(Feature::Float16);
    const bool converted =
        verb != ImageVerb::Atomic && !bound.access.packed && !stores_halves_badly &&
        !is_loaded_as_bits(bound.format().data) &&
        (storage_ ? typed.storage != 0 : !is_sampled_as_bits(bound.key(), bound.host));
    view_ = converted ? TexelView::Typed : TexelView::Bits;
    if (verb == ImageVerb::Atomic && bound.access.is_wide()) view_ = TexelView::Bits64;
  }

  Result<FourValues> lower() {
    if (auto possible = check(); !possible) return pass_on(possible);
    switch (bound_.access.verb) {
      case ImageVerb::Load: return load(sample_);
      case ImageVerb::LoadSamples: return load_samples();
      case ImageVerb::Store: return store();
      case ImageVerb::Atomic: return atomic();
      default: return query_size();
    }
  }

 private:
  /// One view of the image, and whether this lane's texel is in it.
  struct Target {
    Value image;
    Value inside;
  };

  void add_coordinate(u32 part) {
    coordinates_[count_++] = bound_.unsigned_part(parts_.position[part]);
  }

  Result<void> check() const {
    const isa::Format format = bound_.format();
    if (host_format(format, view_).vk == 0) {
      return fail(ErrorKind::Unsupported, "an image of data format {} can't be accessed this way",
                  static_cast<u32>(format.data));
    }
    if (bound_.access.verb == ImageVerb::Atomic &&
        layout_.bytes != (bound_.access.is_wide() ? 8 : 4)) {
      return fail(ErrorKind::Unsupported, "an image atomic's size differs from its texel's");
    }
    return {};
  }

  Value checked(Value image, Value level, Value sample) const {
    Value inside = in_layer_;
    if (bound_.host.features.has(Feature::RobustImages)) return inside;
    if (const Value index = multisampled_ ? sample : level; !b_.function().is_constant(index, 0)) {
      inside = b_.bit_and(inside, b_.below(index, b_.op(Op::ImageLevels, image)));
    }
    const FourValues size = bound_.size(image, level);
    for (u32 i = 0; i < count_; ++i)
      inside = b_.bit_and(inside, b_.below(coordinates_[i], size[i]));
    return inside;
  }

  /// Calls `visit` for each view that may hold the texel. A storage image has one level, so a level
  /// chosen at run time takes a view for each.
  template <typename Visit>
  void for_each_target(Value sample, Visit visit) const {
    if (!storage_) {
      const Value image = bound_.sampled_image(ImageViewKind{.texels = view_});
      return visit(Target{image, checked(image, level_, sample)});
    }
    for (u32 level = 0; level <= bound_.key().last_written_level(); ++level) {
      const Value chosen = b_.eq(level_, level);
      if (chosen == ir::Builder::kFalse) continue;
      const Value image = bound_.storage_image(ImageViewKind{.texels = view_, .level = level});
      visit(Target{image, b_.bit_and(chosen, checked(image, b_.constant(0), sample))});
    }
  }

  Value access(ir::Inst inst, Target target, Value level_or_sample, Value data = {},
               Value comparand = {}) const {
    inst.args = {b_.bit_and(bound_.predicate, target.inside), target.image,
                 b_.compose(std::span(coordinates_).first(count_)),
                 b_.op(Op::ImageOperands, level_or_sample, data, comparand)};
    return b_.make(inst);
  }

  FourValues load(Value sample) const {
    const Value zero = b_.constant(0);
    FourValues result{zero, zero, zero, zero};
    if (!bound_.access.packed) result = bound_.swizzled(result);
    for_each_target(zero, [&](Target target) {
      Value level_or_sample = storage_ ? zero : level_;
      // A sample's index wraps round.
      if (multisampled_) {
        level_or_sample = b_.bit_and(sample, b_.add(b_.op(Op::ImageLevels, target.image), ~0U));
      }
      const Value texel =
          access({.op = Op::ImageLoad, .type = kFourWords}, target, level_or_sample);
      const FourValues values = from_texel(bound_.split(texel));
      for (u32 i = 0; i < 4; ++i) result[i] = b_.select(target.inside, values[i], result[i]);
    });
    return result;
  }

  FourValues from_texel(FourValues texel) const {
    if (!bound_.access.packed) {
      if (view_ == TexelView::Bits) return bound_.swizzled(bound_.unpacked(texel));
      return storage_ ? bound_.swizzled(texel) : texel;
    }
    std::fill(texel.begin() + divide_up<u32>(layout_.bytes, 4), texel.end(), b_.constant(0));
    if (bound_.access.sign_extends && layout_.bytes < 4) {
      texel[0] = b_.signed_field(texel[0], 0, 8 * layout_.bytes);
    }
    return texel;
  }

  FourValues load_samples() const {
    FourValues result;
    for (u32 i = 0; i < 4; ++i) {
      result[i] = load(multisampled_ ? b_.add(sample_, i) : sample_)[0];
    }
    return result;
  }

  FourValues store() const {
    const FourValues data = bound_.split(bound_.extra);
    const Value texel = b_.compose(to_texel(data));
    for_each_target(sample_,
                    [&](Target target) { access({.op = Op::ImageStore}, target, sample_, texel); });
    return data;
  }

  FourValues to_texel(FourValues data) const {
    if (bound_.access.packed) {
      if (layout_.bytes < 4) data[0] = b_.bit_and(data[0], low_mask(8 * layout_.bytes));
      return data;
    }
    const auto channels =
        isa::stored_channels(bound_.format().data, bound_.key().swizzle(), bound_.arch);
    FourValues components;
    for (u32 i = 0; i < 4; ++i) {
      components[i] = channels[i] == isa::kNoChannel ? b_.constant(0) : data[channels[i]];
    }
    if (view_ == TexelView::Bits) return bound_.packed(components);
    // Vulkan leaves open what becomes of an integer that is too wide, and how a float rounds.
    for (u32 i = 0; i < layout_.components; ++i) {
      if (bound_.is_integer()) {
        components[i] = bound_.saturated(components[i], layout_.width[i]);
      } else if (bound_.format().number == isa::NumberFormat::Float) {
        components[i] = bound_.truncated(components[i], layout_.width[i]);
      }
    }
    return components;
  }

  FourValues atomic() const {
    const auto [first, second, third, fourth] = bound_.split(bound_.extra);
    const bool wide = bound_.access.is_wide();
    const Value data = wide ? b_.pack(first, second) : first;
    const Value comparand = wide ? b_.pack(third, fourth) : second;
    const ir::Inst inst{.op = Op::ImageAtomic,
                        .type = b_.type_of(data),
                        .imm = static_cast<u32>(ir::atomic_of(bound_.access.atomic()))};
    const Value zero = b_.constant(0);
    FourValues result{zero, zero, zero, zero};
    for_each_target(sample_, [&](Target target) {
      const Value old = access(inst, target, sample_, data, comparand);
      result[0] = b_.select(target.inside, wide ? b_.low(old) : old, zero);
      if (wide) result[1] = b_.select(target.inside, b_.high(old), zero);
    });
    return result;
  }

  /// Width, height, depth or layers, and levels; but a 1D array's layers take the place of height.
  FourValues query_size() const {
    const Value image = bound_.sampled_image(ImageViewKind{.texels = view_});
    const Value levels = multisampled_ ? b_.constant(1) : b_.op(Op::ImageLevels, image);
    const Value exists =
        b_.function().is_constant(level_, 0) ? ir::Builder::kTrue : b_.below(level_, levels);
    FourValues size = bound_.size(image, level_);
    if (const Value first = bound_.first_slice) {
      size[2] = b_.op(Op::Sub, b_.op(Op::MaxU, size[2], first), first);
    }
    // An axis that neither the image nor the instruction has is zero.
    const isa::ImageType shape = isa::address_type(bound_.access, bound_.type());
    const u32 axes =
        std::max(isa::axis_count(bound_.type()), isa::axis_count(shape) + isa::has_layers(shape));
    for (u32 i = 0; i < 3; ++i) {
      const Value length = i < count_ ? size[i] : b_.constant(1);
      size[i] = i < axes ? b_.select(exists, length, b_.constant(0)) : b_.constant(0);
    }
    size[3] = levels;
    return size;
  }

  const BoundAccess& bound_;
  ir::Builder& b_;
  isa::ImageAddress parts_;
  isa::ElementLayout layout_;
  bool multisampled_;
  Value level_;
  Value sample_;
  Value in_layer_ = ir::Builder::kTrue;
  std::array<Value, 3> coordinates_{};
  u32 count_ = 0;
  bool storage_ = false;
  TexelView view_ = TexelView::Typed;
};

}  // namespace

Result<FourValues> lower_texel_access(const BoundAccess& bound) {
  return TexelAccess(bound).lower();
}

}  // namespace relane::resources
