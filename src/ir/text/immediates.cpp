// The fields of each kind of immediate. Their places come from the structs themselves.
#include <bit>
#include <map>

#include "ir/access.hpp"
#include "ir/image.hpp"
#include "ir/private_array.hpp"
#include "ir/text/fields.hpp"
#include "isa/image_access.hpp"

namespace relane::ir {
namespace {

using Fields = std::vector<TextField>;
using Names = std::vector<TextField::Named>;

/// The bits of the word that `read` depends on.
template <typename Packed, typename Read>
u32 mask_of(Read read) {
  u32 mask = 0;
  for (u32 bit = 1; bit != 0; bit <<= 1) {
    if (read(std::bit_cast<Packed>(bit)) != 0) mask |= bit;
  }
  return mask;
}

#define RELANE_BITS(Packed, member) \
  mask_of<Packed>([](Packed packed) { return static_cast<u32>(packed.member); })

/// Numbers the words of `list` from `first` up.
Names counted(std::string_view list, u32 first = 0) {
  Names names;
  while (!list.empty()) {
    const std::string_view name = list.substr(0, list.find(' '));
    names.push_back({first++, name});
    list.remove_prefix(std::min(name.size() + 1, list.size()));
  }
  return names;
}

TextField choice(std::string_view name, u32 mask, Names values) {
  return {.name = name, .mask = mask, .values = std::move(values), .always = true};
}

TextField number(std::string_view name, u32 mask) { return choice(name, mask, {}); }

TextField size_in_bytes(u32 mask) {
  return {.name = "bytes", .mask = mask, .is_log2 = true, .always = true};
}

Names atomic_names() {
  return counted(
      "swap compare-swap add sub min-s min-u max-s max-u and or xor reverse-sub clamped-sub "
      "increment decrement mask-or wrap f-compare-swap f-add f-min f-max");
}

Names op_names() {
  Names names;
  for (u32 op = 0; op < kOpCount; ++op) names.push_back({op, kOpInfo[op].name});
  return names;
}

Fields access_fields() {
  return {choice("space", RELANE_BITS(Access, space),
                 counted("uniform push-constant storage global constant shared scratch gds")),
          {"buffer",
           RELANE_BITS(Access, buffer),
           {{kConstantsBuffer, "constants"},
            {kPageTableBuffer, "page-table"},
            {kLdsSpillBuffer, "lds-spill"},
            {kScratchSpillBuffer, "scratch-spill"},
            {kRingsBuffer, "rings"},
            {kDescriptorMapBuffer, "descriptor-map"},
            {kDescriptorHeapBuffer, "heap"},
            {kMissingDescriptorsBuffer, "missing-descriptors"},
            {kFaultsBuffer, "faults"}}},
          size_in_bytes(RELANE_BITS(Access, bytes_log2)),
          {.name = "align", .mask = RELANE_BITS(Access, align_log2), .is_log2 = true},
          {"atomic", RELANE_BITS(Access, atomic), atomic_names()},
          {"coherent", RELANE_BITS(Access, coherent)},
          {"aliased", RELANE_BITS(Access, aliased)}};
}

Fields buffer_fields() {
  return {size_in_bytes(RELANE_BITS(BufferAccess, bytes_log2)),
          {"atomic", RELANE_BITS(BufferAccess, atomic), atomic_names()},
          {"coherent", RELANE_BITS(BufferAccess, coherent)},
          {"indexed", RELANE_BITS(BufferAccess, indexed)},
          {"addr64", RELANE_BITS(BufferAccess, addr64)},
          {"scalar", RELANE_BITS(BufferAccess, scalar)},
          {"formatted", RELANE_BITS(BufferAccess, formatted)},
          {"typed", RELANE_BITS(BufferAccess, typed)},
          {"d16", RELANE_BITS(BufferAccess, d16)},
          {"one-address", RELANE_BITS(BufferAccess, one_address)},
          {"format", RELANE_BITS(BufferAccess, format)}};
}

Fields guest_image_fields() {
  using isa::ImageAccess;
  return {choice("verb", RELANE_BITS(ImageAccess, verb),
                 counted("load load-samples store atomic query-size sample gather gather-row "
                         "query-lod")),
          {"lod", RELANE_BITS(ImageAccess, lod), counted("zero explicit gradients quad biased")},
          {"dim", RELANE_BITS(ImageAccess, dim),
           counted("1d 2d 3d cube 1d-array 2d-array 2d-msaa 2d-msaa-array",
                   static_cast<u32>(isa::ImageType::D1))},
          {"da", RELANE_BITS(ImageAccess, declares_array)},
          {"dmask", RELANE_BITS(ImageAccess, dmask)},
          {"atomic", RELANE_BITS(ImageAccess, atomic_op),
           counted("swap compare-swap add sub reverse-sub clamped-sub min-s min-u max-s max-u and "
                   "or xor increment decrement mask-or wrap conditional-swap f-compare-swap f-add "
                   "f-min f-max")},
          {"offset", RELANE_BITS(ImageAccess, offset)},
          {"compare", RELANE_BITS(ImageAccess, compare)},
          {"clamp", RELANE_BITS(ImageAccess, clamp)},
          {"coarse", RELANE_BITS(ImageAccess, coarse)},
          {"unnormalized", RELANE_BITS(ImageAccess, unnormalized)},
          {"packed", RELANE_BITS(ImageAccess, packed)},
          {"sign-extends", RELANE_BITS(ImageAccess, sign_extends)},
          {"a16", RELANE_BITS(ImageAccess, a16)},
          {"g16", RELANE_BITS(ImageAccess, g16)},
          {"d16", RELANE_BITS(ImageAccess, d16)},
          {"coherent", RELANE_BITS(ImageAccess, coherent)}};
}

Fields shape_fields() {
  return {choice("dim", RELANE_BITS(ImageShape, dim), counted("1d 2d 3d cube")),
          {"arrayed", RELANE_BITS(ImageShape, arrayed)},
          {"multisampled", RELANE_BITS(ImageShape, multisampled)},
          {"depth", RELANE_BITS(ImageShape, depth)},
          {"storage", RELANE_BITS(ImageShape, storage)},
          {"coherent", RELANE_BITS(ImageShape, coherent)},
          choice("texel", RELANE_BITS(ImageShape, texel), counted("float uint sint uint64")),
          {"format", RELANE_BITS(ImageShape, format)}};
}

Fields sample_fields() {
  return {choice("lod", RELANE_BITS(SampleMode, lod), counted("implicit bias explicit gradients")),
          {"compares", RELANE_BITS(SampleMode, compares)},
          {"clamps-lod", RELANE_BITS(SampleMode, clamps_lod)},
          {"component", RELANE_BITS(SampleMode, component)},
          {"offsets", RELANE_BITS(SampleMode, offsets)}};
}

Fields varying_fields() {
  return {number("location", RELANE_BITS(Varying, location)),
          number("component", RELANE_BITS(Varying, component)),
          {"interpolation", RELANE_BITS(Varying, interpolation),
           counted("perspective linear flat per-vertex")},
          {"at", RELANE_BITS(Varying, at), counted("centre centroid sample")},
          {"vertex", RELANE_BITS(Varying, vertex)}};
}

Fields output_fields() {
  return {
      choice("to", RELANE_BITS(Output, kind),
             counted("location second-source position point-size clip-distance cull-distance "
                     "layer viewport depth stencil sample-mask tess-outer tess-inner primitive")),
      {"location", RELANE_BITS(Output, location)},
      {"component", RELANE_BITS(Output, component)},
      {"type", RELANE_BITS(Output, type), counted("float uint sint")}};
}

Fields make_fields(Immediate immediate) {
  constexpr u32 kAll = ~0U;
  switch (immediate) {
    case Immediate::None:
    case Immediate::Marker:
    case Immediate::Number: return {};
    case Immediate::Op: return {choice("op", kAll, op_names())};
    case Immediate::Barrier: return {{"shared-only", kOrdersSharedOnly}};
    case Immediate::Wait:
      return {
          choice("for", kAll, {{kWaitsForStores, "stores"}, {kEmptiesGroupCache, "group-cache"}})};
    case Immediate::Fault:
      return {
          choice("kind", kAll,
                 counted("unmapped-page index-past-table unknown-jump-target loop-cut-short "
                         "unsupported-buffer unusable-descriptor split-subgroup rings-too-small",
                         1))};
    case Immediate::Packing:
      return {choice(
          "as", kAll,
          counted("half2x16 unorm2x16 snorm2x16 unorm4x8 snorm4x8 unorm1010102 float111110"))};
    case Immediate::Access: return access_fields();
    case Immediate::Buffer: return buffer_fields();
    case Immediate::GuestImage: return guest_image_fields();
    case Immediate::Shape: return shape_fields();
    case Immediate::Sample: return sample_fields();
    case Immediate::Atomic: return {choice("atomic", kAll, atomic_names())};
    case Immediate::System:
      return {choice(
          "value", kAll,
          counted(
              "vertex-index instance-index base-vertex base-instance draw-index "
              "frag-x frag-y frag-z frag-w centre-x centre-y centre-z centre-w "
              "point-x point-y sample-id sample-mask layer primitive-id invocation-id tess-u "
              "tess-v patch-id patch-in-group control-point-in-group copied-vertex stream-index"))};
    case Immediate::Varying: return varying_fields();
    case Immediate::Output: return output_fields();
    case Immediate::Link:
      return {number("slot", RELANE_BITS(Link, slot)), {"per-patch", RELANE_BITS(Link, per_patch)}};
    case Immediate::Array:
      return {choice("array", RELANE_BITS(PrivateArray, kind),
                     counted("sgprs vgprs slots counters cuts ring recovered")),
              number("dwords", RELANE_BITS(PrivateArray, dwords))};
  }
  return {};
}

#undef RELANE_BITS

}  // namespace

std::span<const TextField> fields_of(Immediate immediate) {
  static const auto all = [] {
    std::map<Immediate, Fields> made;
    for (const OpInfo& op : kOpInfo) made.try_emplace(op.immediate, make_fields(op.immediate));
    return made;
  }();
  return all.at(immediate);
}

std::span<const TextField> flag_fields() {
  static const Fields all{
      {"exact", kExact},     {"may-fuse", kMayFuse},         {"keeps-denormals", kKeepDenormals},
      {"flushes", kFlushes}, {"host-flushes", kHostFlushes}, {"still-looping", kStillLooping}};
  return all;
}

}  // namespace relane::ir
