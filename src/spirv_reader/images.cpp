// Checks the operands of image instructions, and hands them to usc::Textures.
#include <algorithm>

#include "spirv_reader/opaque.hpp"
#include "usc/ir_forms.hpp"

namespace relane::spirv_reader {
namespace {

using Operand = spv::ImageOperandsShift;

class ImageReader {
 public:
  ImageReader(Context& c, const Instruction& inst) : c_(c), b_(c.b), inst_(inst) {}

  void sample(bool compares, bool projects) {
    usc::Sample request = begin_sample(compares ? 3 : 2, projects ? 1 : 0);
    const u32 axes = request.image.axes();
    if (compares) request.reference = c_.scalar(inst_[2], ir::kB32);
    if (const Id bias = operand(Operand::Bias)) set_lod(request, ir::LodMode::Bias, bias);
    if (const Id lod = operand(Operand::Lod)) set_lod(request, ir::LodMode::Explicit, lod);
    for (u32 direction = 0; direction < 2 && operand(Operand::Grad) != 0; ++direction) {
      request.mode = ir::LodMode::Gradients;
      std::ranges::copy(c_.words(operand(Operand::Grad, direction), axes),
                        request.gradients[direction].begin());
    }
    if (const Id least = operand(Operand::MinLod)) request.least_lod = c_.scalar(least, ir::kB32);
    if (c_.failed()) return;
    if (projects) {
      const Value scale = b_.op(Op::FDiv, b_.f32(1), request.coordinates[axes]);
      for (u32 axis = 0; axis < axes; ++axis) {
        request.coordinates[axis] = b_.op(Op::FMul, request.coordinates[axis], scale);
      }
      if (compares) request.reference = b_.op(Op::FMul, request.reference, scale);
    }
    define(c_.textures.sample(request));
  }

  void gather(bool compares) {
    usc::Sample request = begin_sample(3, 0);
    c_.require(request.image.shape.dim == ir::ImageDim::D2 || request.image.is_cube(),
               "only a 2D image or a cube can be gathered from");
    if (compares) request.reference = c_.scalar(inst_[2], ir::kB32);
    const u32 component = compares ? 0 : c_.constant(inst_[2]) % 4;
    const Id offsets = std::max(operand(Operand::ConstOffsets), operand(Operand::Offsets));
    const Values each = offsets != 0 ? c_.words(offsets, 8) : Values{};
    if (c_.failed()) return;
    if (each.empty()) return define(c_.textures.gather(request, component));
    usc::Quadruple texels;
    for (size_t i = 0; i < texels.size(); ++i) {
      request.offsets = {each[2 * i], each[2 * i + 1]};
      texels[i] = c_.textures.gather(request, component)[3];
    }
    define(texels);
  }

  void query_lod() {
    usc::Sample request{image_operand(), c_.words(inst_[0], 2)[1]};
    std::ranges::copy(c_.words(inst_[1], request.image.axes()), request.coordinates.begin());
    c_.require(c_.is(ir::HostStage::Fragment), "only a fragment shader has derivatives");
    if (!c_.failed()) define(c_.textures.query_lod(request));
  }

  void fetch() {
    mask_at_ = 2;
    const usc::TexelAddress address = texel_address(image_operand());
    if (!c_.failed()) define(c_.textures.fetch(address));
  }

  void write() {
    mask_at_ = 3;
    const usc::TexelAddress address = texel_address(image_operand());
    usc::Quadruple texel;
    texel.fill(b_.constant(0));
    std::ranges::copy(c_.words(inst_[2], std::min<size_t>(c_.values(inst_[2]).size(), 4)),
                      texel.begin());
    if (!c_.failed()) c_.textures.write(ir::Builder::kTrue, address, texel);
  }

  void point_to_texel() {
    const Entry variable = use_pointer(c_, inst_[0]);
    if (!c_.require(variable.place->opaque == usc::Content::Image, "an operand is not an image")) {
      return;
    }
    const usc::TexelAddress address =
        texel_address(describe(variable.place->pointee, load_opaque(c_, variable)[0]));
    if (address.image.shape.multisampled) c_.refuse("atomics on multisampled images");
    const Id pointee = c_.type(inst_.type).element;
    if (!c_.require(c_.type(pointee).scalar == ir::kB32, "a texel is not of 32 bits") ||
        c_.failed()) {
      return;
    }
    const usc::Textures::Pointer pointer = c_.textures.point_to(address, 4);
    const Value outside = usc::bool_to_word(b_, b_.bit_not(pointer.inside));
    c_.define(inst_.result,
              {inst_.type,
               {pointer.address, outside},
               Place{.pointee = pointee, .space = ir::Space::Global, .coherent = true}});
  }

  void query() {
    const usc::Image image = image_operand();
    const bool has_level = inst_.opcode == spv::Op::OpImageQuerySizeLod;
    const Value level = has_level ? c_.scalar(inst_[1], ir::kB32) : b_.constant(0);
    if (c_.failed()) return;
    switch (inst_.opcode) {
      case spv::Op::OpImageQueryLevels: return c_.define({c_.textures.levels(image)});
      case spv::Op::OpImageQuerySamples: return c_.define({c_.textures.samples(image)});
      default: define(c_.textures.size(image, level));
    }
  }

 private:
  /// An id that follows the mask of image operands, or 0 if the mask lacks its kind.
  Id operand(Operand kind, u32 which = 0) const {
    // The kinds that have an id. Gradients have two.
    constexpr u32 kWithIds = 0x103ff;
    const u32 mask = inst_[mask_at_];
    const auto bit = static_cast<u32>(kind);
    if (!test_bit(mask, bit)) return 0;
    const u32 before = mask & low_mask(bit);
    return inst_[mask_at_ + 1 + std::popcount(before & kWithIds) +
                 bit_field(before, static_cast<u32>(Operand::Grad), 1) + which];
  }

  /// As many as the result's type has.
  void define(std::span<const Value> all) {
    const size_t given = std::ranges::find(all, Value{}) - all.begin();
    Values values(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(given));
    // A sparse access gives a code first. The hardware has no sparse images, so any will do.
    if (c_.type(inst_.type).kind == spv::Op::OpTypeStruct) {
      values.insert(values.begin(), b_.constant(0));
    }
    values.resize(std::min(values.size(), c_.scalars_of(inst_.type).size()));
    c_.define(values);
  }

  usc::Image describe(Id type_id, Value state) {
    if (c_.type(type_id).kind == spv::Op::OpTypeSampledImage) type_id = c_.type(type_id).element;
    const Instruction& type = c_.module.definition(type_id);
    if (!c_.require(type.opcode == spv::Op::OpTypeImage, "an operand is not an image"))
      return usc::Image{};
    const auto dim = static_cast<spv::Dim>(type[1]);
    is_attachment_ = dim == spv::Dim::SubpassData;
    usc::Image image{
        state,
        {.arrayed = type[3] != 0 || is_attachment_,
         .multisampled = type[4] != 0,
         .texel = c_.type(type[0]).is_float ? ir::TexelType::Float : ir::TexelType::Unsigned,
         .format = type[6] & 0xff},
        dim == spv::Dim::Buffer};
    if (dim <= spv::Dim::Cube) image.shape.dim = static_cast<ir::ImageDim>(dim);
    if (image.is_buffer) image.shape.dim = ir::ImageDim::D1;
    const bool can_be_array = dim != spv::Dim::Dim3D && !image.is_buffer;
    c_.require(dim != spv::Dim::Rect && dim <= spv::Dim::SubpassData &&
                   (can_be_array || !image.shape.arrayed) &&
                   (!is_attachment_ || c_.is(ir::HostStage::Fragment)),
               "Vulkan has no such image in this stage");
    return image;
  }

  usc::Image image_operand() { return describe(c_.use(inst_[0]).type, c_.words(inst_[0], 1)[0]); }

  usc::Triple offsets(u32 axes) {
    usc::Triple found;
    if (const Id id = std::max(operand(Operand::ConstOffset), operand(Operand::Offset))) {
      std::ranges::copy(c_.words(id, axes), found.begin());
    }
    return found;
  }

  usc::Sample begin_sample(u32 mask_at, u32 divisors) {
    mask_at_ = mask_at;
    usc::Sample request{image_operand(), c_.words(inst_[0], 2)[1]};
    const usc::Image& image = request.image;
    if (!c_.require(!image.is_buffer && !image.shape.multisampled && !is_attachment_ &&
                        image.shape.arrayed + divisors <= 1,
                    "this image cannot be sampled this way")) {
      return request;
    }
    std::ranges::copy(c_.words(inst_[1], image.axes() + image.shape.arrayed + divisors),
                      request.coordinates.begin());
    request.offsets = offsets(image.axes());
    return request;
  }

  void set_lod(usc::Sample& request, ir::LodMode mode, Id id) {
    request.mode = mode;
    request.lod_or_bias = c_.scalar(id, ir::kB32);
  }

  usc::TexelAddress texel_address(const usc::Image& image) {
    usc::TexelAddress address{image};
    if (c_.failed()) return address;
    const u32 axes = image.texel_axes();
    const bool gives_layer = (image.shape.arrayed || image.is_cube()) && !is_attachment_;
    std::ranges::copy(c_.words(inst_[1], axes + (gives_layer ? 1 : 0)),
                      address.coordinates.begin());
    usc::Triple moved = offsets(axes);
    if (is_attachment_) {
      using enum ir::SystemValue;
      moved[0] = b_.op(Op::FloatToU, usc::system_value(b_, CentreX));
      moved[1] = b_.op(Op::FloatToU, usc::system_value(b_, CentreY));
      address.coordinates[2] = usc::system_value(b_, Layer);
    }
    for (u32 axis = 0; axis < axes && moved[axis]; ++axis) {
      address.coordinates[axis] = b_.add(address.coordinates[axis], moved[axis]);
    }
    if (const Id level = operand(Operand::Lod)) address.level = c_.scalar(level, ir::kB32);
    if (const Id sample = operand(Operand::Sample)) address.sample = c_.scalar(sample, ir::kB32);
    return address;
  }

  Context& c_;
  ir::Builder& b_;
  const Instruction& inst_;
  u32 mask_at_ = ~0U / 2;
  bool is_attachment_ = false;
};

}  // namespace

bool read_image_instruction(Context& c, const Instruction& inst) {
  using enum spv::Op;
  ImageReader reader(c, inst);
  switch (inst.opcode) {
    case OpSampledImage: {
      const Value image = c.words(inst[0], 1)[0];
      c.define({image, c.words(inst[1], 1)[0]});
      break;
    }
    case OpImage: c.define(c.words(inst[0], 1)); break;
    case OpImageSparseTexelsResident: c.define({ir::Builder::kTrue}); break;
    case OpImageSparseSampleImplicitLod:
    case OpImageSparseSampleExplicitLod:
    case OpImageSampleImplicitLod:
    case OpImageSampleExplicitLod: reader.sample(false, false); break;
    case OpImageSparseSampleDrefImplicitLod:
    case OpImageSparseSampleDrefExplicitLod:
    case OpImageSampleDrefImplicitLod:
    case OpImageSampleDrefExplicitLod: reader.sample(true, false); break;
    case OpImageSampleProjImplicitLod:
    case OpImageSampleProjExplicitLod: reader.sample(false, true); break;
    case OpImageSampleProjDrefImplicitLod:
    case OpImageSampleProjDrefExplicitLod: reader.sample(true, true); break;
    case OpImageSparseGather:
    case OpImageGather: reader.gather(false); break;
    case OpImageSparseDrefGather:
    case OpImageDrefGather: reader.gather(true); break;
    case OpImageQueryLod: reader.query_lod(); break;
    case OpImageSparseFetch:
    case OpImageSparseRead:
    case OpImageFetch:
    case OpImageRead: reader.fetch(); break;
    case OpImageWrite: reader.write(); break;
    case OpImageTexelPointer: reader.point_to_texel(); break;
    case OpImageQuerySizeLod:
    case OpImageQuerySize:
    case OpImageQueryLevels:
    case OpImageQuerySamples: reader.query(); break;
    default: return false;
  }
  return true;
}

}  // namespace relane::spirv_reader
