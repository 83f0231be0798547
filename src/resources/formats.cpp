#include "resources/formats.hpp"

#include "resources/choose.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;
using isa::ComponentSelect;
using isa::NumberFormat;

constexpr u32 kBufferDataFormats = 16;
constexpr u32 kUnifiedBufferFormats = 80;

/// `entry(index)`, a byte; zero from `size` on.
template <typename Entry>
Value look_up(ir::Builder& b, Value index, u32 size, Entry entry) {
  if (const auto known = b.function().constant(index)) {
    return b.constant(*known < size ? entry(*known) : 0);
  }
  Value word = b.constant(0);
  for (u32 first = 0; first < size; first += 4) {
    u32 bytes = 0;
    for (u32 i = 0; i < 4; ++i) bytes |= u32{entry(first + i)} << (8 * i);
    const Value here = b.eq(b.shr(index, 2), first / 4);
    word = b.select(here, b.constant(bytes), word);
  }
  return b.bit_and(b.op(Op::ShrU, word, b.shl(index, 3)), 0xff);
}

template <typename Field>
Value layout_field(ir::Builder& b, const FormatValues& format, Field field) {
  return look_up(b, format.data, kBufferDataFormats, [&](u32 data) {
    return field(isa::element_layout(static_cast<isa::DataFormat>(data)));
  });
}

struct ComponentPlace {
  Value word;
  Value first_bit;
  Value width;
};

ComponentPlace place_of(ir::Builder& b, const FormatValues& format, u32 component) {
  const Value first =
      layout_field(b, format, [&](auto layout) { return layout.first_bit[component]; });
  const Value width = layout_field(b, format, [&](auto layout) { return layout.width[component]; });
  return {b.shr(first, 5), b.bit_and(first, 31), width};
}

/// `option(index)`, for an index below four.
template <typename Option>
Value pick_of_four(ir::Builder& b, Value index, Option option) {
  if (const auto known = b.function().constant(index)) return option(*known);
  Value result = option(0);
  for (u32 i = 1; i < 4; ++i) {
    const Value here = b.eq(index, i);
    result = b.select(here, option(i), result);
  }
  return result;
}

Value is_integer_format(ir::Builder& b, const FormatValues& format) {
  return is_one_of(b, format.number, NumberFormat::Uint, NumberFormat::Sint);
}

}  // namespace

FormatValues descriptor_format(ir::Builder& b, Value word, bool gfx10) {
  if (!gfx10) return {b.field(word, 15, 4), b.field(word, 12, 3), word};
  const Value unified = b.field(word, 12, 7);
  return {look_up(b, unified, kUnifiedBufferFormats,
                  [](u32 i) { return static_cast<u8>(isa::split_unified_format(i).data); }),
          look_up(b, unified, kUnifiedBufferFormats,
                  [](u32 i) { return static_cast<u8>(isa::split_unified_format(i).number); }),
          word};
}

FormatValues typed_format(ir::Builder& b, isa::Format format) {
  constexpr u32 kIdentitySelects = 0xfac;
  return {b.constant(static_cast<u32>(format.data)), b.constant(static_cast<u32>(format.number)),
          b.constant(kIdentitySelects)};
}

Value element_bytes(ir::Builder& b, const FormatValues& format) {
  return layout_field(b, format, [](auto layout) { return layout.bytes; });
}

Value decode_element(ir::Builder& b, const FormatValues& format, const Four& element, u32 count,
                     bool d16) {
  const Value zero = b.constant(0);
  const Value integer = is_integer_format(b, format);
  const Value one = b.select(integer, b.constant(1), b.f32(1));
  Four decoded{};
  const auto component = [&](u32 index) {
    if (decoded[index]) return decoded[index];
    const ComponentPlace place = place_of(b, format, index);
    const auto present = [&] {
      const Value word = pick_of_four(b, place.word, [&](u32 i) { return element[i]; });
      const Value bits = b.op(Op::ExtractU, word, place.first_bit, place.width);
      return decode_component(b, bits, place.width, format.number);
    };
    return decoded[index] =
               choose(b, b.ne(place.width, 0), present, [&] { return index == 3 ? one : zero; });
  };

  const Value valid = b.ne(element_bytes(b, format), 0);
  Four registers{};
  for (u32 i = 0; i < count; ++i) {
    const Value select = b.field(format.selects, 3 * i, 3);
    Value value = choose(
        b, b.below(select, static_cast<u32>(ComponentSelect::X)),
        [&] { return b.select(is_one_of(b, select, ComponentSelect::One), one, zero); },
        [&] { return pick_of_four(b, b.bit_and(select, 3), component); });
    if (d16) {
      value = choose(
          b, integer, [&] { return b.bit_and(value, 0xffff); },
          [&] { return b.op(Op::FloatToHalf, value); });
    }
    registers[i] = b.select(valid, value, zero);
  }
  return b.compose(std::span(registers).first(count));
}

Four encode_element(ir::Builder& b, const FormatValues& format, Value data, bool d16) {
  const Value zero = b.constant(0);
  const auto widen = [&](Value half) {
    return choose(
        b, is_integer_format(b, format),
        [&] {
          const Value extended = b.signed_field(half, 0, 16);
          const Value extends = is_one_of(b, format.number, NumberFormat::Sint);
          return b.select(extends, extended, b.bit_and(half, 0xffff));
        },
        [&] { return b.op(Op::HalfToFloat, half); });
  };

  Four element{zero, zero, zero, zero};
  for (u32 index = 0; index < 4; ++index) {
    const ComponentPlace place = place_of(b, format, index);
    Value source = zero;
    Value supplied = ir::Builder::kFalse;
    for (u32 i = b.type_of(data).count; i-- > 0;) {
      const Value names_it =
          b.eq(b.field(format.selects, 3 * i, 3), static_cast<u32>(ComponentSelect::X) + index);
      source = b.select(names_it, b.component(data, i), source);
      supplied = b.bit_or(supplied, names_it);
    }
    const Value bits = choose(
        b, b.bit_and(supplied, b.ne(place.width, 0)),
        [&] {
          return encode_component(b, d16 ? widen(source) : source, place.width, format.number);
        },
        [&] { return zero; });
    const Value shifted = b.op(Op::Shl, bits, place.first_bit);
    for (u32 word = 0; word <= index; ++word) {
      element[word] = b.bit_or(element[word], b.select(b.eq(place.word, word), shifted, zero));
    }
  }
  return element;
}

}  // namespace relane::resources
