#include "resources/images/image_specialiser.hpp"

#include <cstring>

#include "ir/memory.hpp"
#include "support/error.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;

constexpr u32 kMostExtraSites = 1U << 14;

const char* describe_problem(TableKey::Problem problem) {
  switch (problem) {
    case TableKey::TooManyGroups: return "a table has more than 8 kinds of descriptor";
    case TableKey::TooLong: return "a table of descriptors is longer than Host::max_table_entries";
    default: return "a table of descriptors is in memory that the GPU owns";
  }
}

/// To and from the 16 bits of d16 data. Integers saturate.
Value narrowed(const ImageSite& site, Value value) {
  if (!site.is_integer()) return site.b.op(Op::FloatToHalf, value);
  return site.b.bit_and(site.saturated(value, 16), 0xffff);
}

Value widened(const ImageSite& site, Value half) {
  if (!site.is_integer()) return site.b.op(Op::HalfToFloat, half);
  return isa::is_signed(site.format().number) ? site.b.signed_field(half, 0, 16) : half;
}

}  // namespace

ImageSpecialiser::ImageSpecialiser(ir::Rewriter& rewriter, const Recipe& recipe,
                                   std::span<const u32> key, const Host& host, ImageBinder binder)
    : rewriter_(rewriter),
      b_(rewriter.builder()),
      recipe_(recipe),
      key_(key),
      host_(host),
      binder_(binder),
      sites_left_(static_cast<u32>(recipe.images.accesses.size()) + kMostExtraSites) {}

void ImageSpecialiser::refuse(ErrorKind kind, std::string message) {
  if (!refusal_) refusal_ = Error{kind, std::move(message), b_.offset()};
}

FourValues ImageSpecialiser::zeroes() {
  const Value zero = b_.constant(0);
  return {zero, zero, zero, zero};
}

Value ImageSpecialiser::map_entry(u32 source) {
  const std::vector<DescriptorSource>& sources = recipe_.images.sources;
  const auto entries = [&](u32 index) {
    return mapped_entries(sources[index].table, host_.max_table_entries);
  };
  u32 first = 0;
  for (u32 other = 0; other < source; ++other)
    first += sources[other].is_table() ? entries(other) + 1 : 0;

  const DescriptorTable& table = sources[source].table;
  Value index = rewriter_.mapped(table.selector);
  const Value lanes = table.first_of ? rewriter_.mapped(table.first_of) : ir::Builder::kTrue;
  if (!b_.in_scope(index) || !b_.in_scope(lanes)) {
    refuse(ErrorKind::Unsupported, "a descriptor's index is worked out in a branch that has ended");
    return b_.constant(kNoDescriptor);
  }
  if (b_.type_of(index) == ir::kBool) index = b_.select(index, b_.constant(1), b_.constant(0));
  if (table.first_of) index = b_.op(Op::ReadFirst, lanes, index);
  index = b_.op(Op::MinU, b_.op(Op::DivU, index, b_.constant(table.stride)),
                b_.constant(entries(source)));
  return ir::load(
      b_, ir::Access{.space = ir::Space::Storage, .align_log2 = 2, .slot = ir::kDescriptorMapSlot},
      ir::kB32, ir::Builder::kTrue, b_.shl(b_.add(index, first), 2));
}

/// Calls `lower` for each descriptor that the source may give, under a branch if there are several.
template <typename Lower>
FourValues ImageSpecialiser::with_descriptor(u32 source, Lower lower) {
  const u32 key_word = recipe_.images.sources[source].key_word;
  if (!recipe_.images.sources[source].is_table()) {
    return lower(
        PickedDescriptor{.source = source, .key = key_[key_word], .element = b_.constant(0)});
  }
  TableKey table;
  std::memcpy(static_cast<void*>(&table), &key_[key_word], sizeof table);
  if (table.problem != TableKey::None)
    refuse(ErrorKind::Unsupported, describe_problem(table.problem));

  const Value entry = map_entry(source);
  FourValues result = zeroes();
  const auto branch = [&](Value condition, const PickedDescriptor& picked) {
    b_.begin_if(condition);
    const FourValues values = lower(picked);
    b_.end_if();
    for (u32 i = 0; i < 4; ++i) result[i] = b_.phi(values[i], result[i]);
  };
  for (u32 group = 0; group < TableKey::kMostGroups && table.lengths[group] != 0; ++group) {
    PickedDescriptor picked{source, table.keys[group], group, table.lengths[group]};
    if (host_.features.has(Feature::DescriptorIndexing)) {
      picked.element = b_.bit_and(entry, low_mask(kMapGroupShift));
      branch(b_.eq(b_.shr(entry, kMapGroupShift), group), picked);
      continue;
    }
    for (u32 element = 0; element < picked.count && !refusal_; ++element) {
      picked.element = b_.constant(element);
      branch(b_.eq(entry, group << kMapGroupShift | element), picked);
    }
  }
  return result;
}

FourValues ImageSpecialiser::lower_site(ImageSite site) {
  if (sites_left_ == 0) {
    refuse(ErrorKind::LimitExceeded,
           "the tables are too long for a host without descriptor indexing");
    return zeroes();
  }
  --sites_left_;
  if (site.type() < isa::ImageType::D1) return zeroes();
  if (site.format().data == isa::DataFormat::Fmask && site.access.verb == isa::ImageVerb::Load) {
    FourValues identity = zeroes();
    identity[0] = b_.constant(isa::kIdentityFmask);
    return site.swizzled(identity);
  }

  if (site.access.d16 && site.access.writes()) {
    FourValues data = site.split(site.extra);
    for (Value& value : data) value = widened(site, value);
    site.extra = b_.compose(data);
  }
  Result<FourValues> values =
      site.access.has_sampler() ? lower_sampling(site) : lower_texel_access(site);
  if (!values) {
    refuse(values.error().kind, std::move(values.error().message));
    return zeroes();
  }
  for (u32 i = 0; site.access.d16 && i < 4; ++i) (*values)[i] = narrowed(site, (*values)[i]);
  return *values;
}

Value ImageSpecialiser::lower(Value old) {
  const std::vector<ImageAccessSources>& accesses = recipe_.images.accesses;
  while (accesses[next_access_].access != old) ++next_access_;
  const ImageAccessSources& sources = accesses[next_access_];
  const ir::Inst inst = rewriter_.mapped_inst(old);
  ImageSite site{.b = b_,
                 .binder = binder_,
                 .host = host_,
                 .gfx10 = recipe_.gfx10,
                 .coherent = recipe_.images.coherent,
                 .access = isa::ImageAccess::from_bits(inst.imm),
                 .predicate = inst.args[0],
                 .address = inst.args[2],
                 .extra = inst.args[3]};

  return b_.compose(with_descriptor(sources.image, [&](const PickedDescriptor& image) {
    site.image = image;
    if (!site.access.has_sampler()) return lower_site(site);
    // A table may serve several instructions, and no sample can mean its multisampled images.
    if (recipe_.images.sources[sources.image].is_table() && isa::is_multisampled(site.type())) {
      return zeroes();
    }
    return with_descriptor(sources.sampler, [&](const PickedDescriptor& sampler) {
      site.sampler = sampler;
      return lower_site(site);
    });
  }));
}

}  // namespace relane::resources
