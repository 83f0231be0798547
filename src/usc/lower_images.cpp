#include <algorithm>

#include "ir/memory.hpp"
#include "ir/rewriter.hpp"
#include "usc/passes.hpp"
#include "usc/textures.hpp"

namespace relane::usc {
namespace {

using ir::Op;
using ir::Value;

class ImageLowerer {
 public:
  ImageLowerer(ir::Builder& builder, RegisterMap& registers, u32 temporaries)
      : b_(builder), registers_(registers), textures_(builder, registers, temporaries) {}

  std::optional<Error> error;

  Value lower(const ir::Inst& inst) {
    switch (inst.op) {
      case Op::ImageSample:
      case Op::ImageQuadSample: return result(inst, textures_.sample(sample_of(inst)));
      case Op::ImageGather:
        return result(
            inst, textures_.gather(sample_of(inst), ir::SampleMode::unpack(inst.imm).component));
      case Op::ImageLod: return result(inst, textures_.query_lod(sample_of(inst)));
      case Op::ImageLoad: return result(inst, textures_.fetch(texel_of(inst)));
      case Op::ImageStore:
        textures_.write(inst.args[0], texel_of(inst), split<4>(b_[inst.args[3]].args[1]));
        return {};
      case Op::ImageAtomic: return atomic(inst);
      case Op::ImageSize: return result(inst, textures_.size(image_of(inst.args[0]), inst.args[1]));
      case Op::ImageLevels: {
        const Image image = image_of(inst.args[0]);
        return image.shape.multisampled ? textures_.samples(image) : textures_.levels(image);
      }
      default: return b_.make(inst);
    }
  }

 private:
  template <size_t kCount>
  std::array<Value, kCount> split(Value vector) {
    std::array<Value, kCount> parts;
    for (u32 i = 0; i < kCount && i < b_.type_of(vector).count; ++i) {
      parts[i] = b_.component(vector, i);
    }
    return parts;
  }

  Value result(const ir::Inst& inst, std::span<const Value> parts) {
    return b_.compose(parts.first(inst.type.count));
  }

  Value state_of(Content content, Value binding, Value length, Value element) {
    Placement wanted = descriptor_placement(content);
    wanted.binding = b_[binding].imm;
    const u32 last = b_[length].imm - 1;
    if (const std::optional<u32> known = b_.function().constant(element)) {
      wanted.element = std::min(*known, last);
      return b_.constant(registers_.place(wanted));
    }
    const Value within = b_.op(Op::MinU, element, b_.constant(last));
    return b_.add(b_.mul(within, wanted.count), registers_.place_array(wanted, last + 1));
  }

  Image image_of(Value value) {
    const ir::Inst image = b_[value];
    return {state_of(Content::Image, image.args[0], image.args[1], image.args[2]),
            ir::ImageShape::unpack(image.imm)};
  }

  Sample sample_of(const ir::Inst& inst) {
    const auto [image, binding, length, element] = b_[inst.args[1]].args;
    Sample request{image_of(image), state_of(Content::Sampler, binding, length, element),
                   split<4>(inst.args[2])};
    if (inst.op == Op::ImageLod) return request;
    const auto mode = ir::SampleMode::unpack(inst.imm);
    const auto [reference, least_lod, lod, vertical] = b_[inst.args[3]].args;
    request.mode = mode.lod;
    if (mode.lod == ir::LodMode::Gradients) {
      request.gradients = {split<3>(lod), split<3>(vertical)};
    } else {
      request.lod_or_bias = lod;
    }
    if (mode.clamps_lod) request.least_lod = least_lod;
    if (mode.compares) request.reference = reference;
    for (u32 axis = 0; axis < 3 && mode.offsets != 0; ++axis) {
      request.offsets[axis] = b_.constant(static_cast<u32>(mode.offset(axis)));
    }
    return request;
  }

  TexelAddress texel_of(const ir::Inst& inst) {
    TexelAddress address{image_of(inst.args[1]), split<3>(inst.args[2])};
    const ir::ImageShape shape = address.image.shape;
    const Value level_or_sample = b_[inst.args[3]].args[0];
    if (shape.multisampled) {
      address.sample = level_or_sample;
    } else if (!shape.storage) {
      address.level = level_or_sample;
    }
    return address;
  }

  Value atomic(const ir::Inst& inst) {
    const TexelAddress address = texel_of(inst);
    if (address.sample && !error) {
      error =
          Error{ErrorKind::Unsupported,
                "the USC back end does not support atomics on multisampled images", b_.offset()};
    }
    const auto [level, data, other, unused] = b_[inst.args[3]].args;
    const Textures::Pointer pointer = textures_.point_to(address, inst.type == ir::kB64 ? 8 : 4);
    const ir::Access access{.coherent = true, .atomic = static_cast<ir::AtomicOp>(inst.imm)};
    return ir::atomic(b_, access, b_.bit_and(inst.args[0], pointer.inside), pointer.address, data,
                      other);
  }

  ir::Builder& b_;
  RegisterMap& registers_;
  Textures textures_;
};

}  // namespace

Result<ir::Function> lower_images(ir::Function function, RegisterMap& registers, u32 temporaries) {
  if (!function.uses(Op::Image)) return function;
  ir::Rewriter rewriter(function);
  ImageLowerer lowerer(rewriter.builder(), registers, temporaries);
  ir::Function lowered =
      rewriter.run([&](Value, const ir::Inst& inst) { return lowerer.lower(inst); });
  if (lowerer.error) return tl::unexpected(*lowerer.error);
  return lowered;
}

}  // namespace relane::usc
