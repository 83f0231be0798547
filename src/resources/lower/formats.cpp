#include "resources/lower/formats.hpp"

#include "resources/lower/choose.hpp"
#include "resources/lower/field.hpp"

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

FormatValues with_element_bytes(ir::Builder& b, FormatValues format) {
  format.bytes = layout_field(b, format, [](auto layout) { return layout.bytes; });
  return format;
}

Value select_of(ir::Builder& b, const FormatValues& format, u32 index) {
  return b.field(format.selects, 3 * index, 3);
}

Value names_component(ir::Builder& b, Value select) {
  return b.bit_not(b.below(select, static_cast<u32>(ComponentSelect::X)));
}

/// The selects by which a store finds its registers.
Value store_selects(ir::Builder& b, const FormatValues& format) {
  if (!isa::traits_of(format.arch).simplifies_pair_stores || format.typed) return format.selects;
  const Value components = layout_field(b, format, [](auto layout) { return layout.components; });
  const auto of_two = [&] {
    const Value y = names_component(b, select_of(b, format, 1));
    const Value z = names_component(b, select_of(b, format, 2));
    const Value x_is_first = b.eq(select_of(b, format, 0), static_cast<u32>(ComponentSelect::X));
    const Value swapped = b.bit_and(b.bit_not(x_is_first), b.bit_or(y, z));
    const Value shift = b.select(b.bit_and(y, b.bit_not(z)), b.constant(3), b.constant(9));
    const Value first = b.select(swapped, b.constant(static_cast<u32>(ComponentSelect::Y)),
                                 b.constant(static_cast<u32>(ComponentSelect::X)));
    return b.bit_or(first, b.op(Op::Shl, b.bit_xor(first, 1), shift));
  };
  return choose(b, b.eq(components, 2), of_two, [&] { return format.selects; });
}

Value stored_number(ir::Builder& b, const FormatValues& format) {
  if (!isa::traits_of(format.arch).stores_scaled_as_normalised) return format.number;
  const Value scaled = is_one_of(b, format.number, NumberFormat::Uscaled, NumberFormat::Sscaled);
  return b.select(scaled, b.bit_and(format.number, 1), format.number);
}

}  // namespace

FormatValues descriptor_format(ir::Builder& b, Value word, Arch arch) {
  FormatValues format{.arch = arch, .selects = word};
  if (isa::has_unified_formats(arch)) {
    format.field = field_of(b, word, isa::vsharp::FORMAT.on(arch));
    format.data = look_up(b, format.field, kUnifiedBufferFormats,
                          [](u32 i) { return static_cast<u8>(isa::split_unified_format(i).data); });
    format.number = look_up(b, format.field, kUnifiedBufferFormats, [](u32 i) {
      return static_cast<u8>(isa::split_unified_format(i).number);
    });
  } else {
    format.data = field_of(b, word, isa::vsharp::DATA_FORMAT.on(arch));
    format.number = field_of(b, word, isa::vsharp::NUM_FORMAT.on(arch));
  }
  return with_element_bytes(b, format);
}

FormatValues typed_format(ir::Builder& b, u32 field, Arch arch) {
  constexpr u32 kIdentitySelects = isa::encode_swizzle(isa::kIdentitySwizzle);
  const isa::Format format = isa::instruction_format(field, arch);
  const u32 selects = kIdentitySelects & low_mask(3 * isa::element_layout(format.data).components);
  return with_element_bytes(b, {.arch = arch,
                                .typed = true,
                                .field = b.constant(field),
                                .data = b.constant(static_cast<u32>(format.data)),
                                .number = b.constant(static_cast<u32>(format.number)),
                                .selects = b.constant(selects)});
}

Value is_reserved(ir::Builder& b, const FormatValues& format, u32 count) {
  Value reserved;
  if (isa::has_unified_formats(format.arch)) {
    reserved = b.below(b.constant(isa::kLastUnifiedBufferFormat), format.field);
  } else {
    const Value numbers = look_up(b, format.data, kBufferDataFormats, [](u32 data) {
      return isa::buffer_number_formats(static_cast<isa::DataFormat>(data));
    });
    reserved = b.eq(b.bit_and(b.op(Op::ShrU, numbers, format.number), 1), 0);
  }
  // A select of 2 or 3 has its middle bit without its top one.
  const u32 middle_bits = 0x492 & low_mask(3 * count);
  const Value odd = b.bit_and(format.selects, b.bit_not(b.shr(format.selects, 1)));
  const Value odd_select = b.ne(b.bit_and(odd, middle_bits), 0);
  return b.bit_or(reserved, b.bit_and(odd_select, b.ne(format.bytes, 0)));
}

Value decode_element(ir::Builder& b, const FormatValues& format, const Four& element, Value present,
                     u32 count, bool d16) {
  const Value zero = b.constant(0);
  const Value integer = is_integer_format(b, format);
  const Value one = b.select(integer, b.constant(1), b.f32(1));
  Four decoded{};
  const auto component = [&](u32 index) {
    if (decoded[index]) return decoded[index];
    const ComponentPlace place = place_of(b, format, index);
    if (b.function().is_constant(place.width, 0)) return zero;
    const Value word = pick_of_four(b, place.word, [&](u32 i) { return element[i]; });
    const Value bits = b.op(Op::ExtractU, word, place.first_bit, place.width);
    const Value number = decode_component(b, bits, place.width, format.number);
    return decoded[index] = b.select(present, number, zero);
  };
  // The components repeat, to stand for those that the format lacks.
  const Value components = layout_field(b, format, [](auto layout) { return layout.components; });
  const auto named_by = [&](Value select) {
    return b.op(Op::RemU, b.bit_and(select, 3), b.op(Op::MaxU, components, b.constant(1)));
  };

  const Value valid = b.ne(format.bytes, 0);
  Four registers{};
  for (u32 i = 0; i < count; ++i) {
    const Value select = select_of(b, format, i);
    Value value = choose(
        b, names_component(b, select), [&] { return pick_of_four(b, named_by(select), component); },
        [&] { return b.select(is_one_of(b, select, ComponentSelect::One), one, zero); });
    if (d16) {
      const auto to_half = [&] {
        return choose(
            b, is_one_of(b, format.number, NumberFormat::Float),
            [&] { return b.op(Op::FloatToHalfRtz, value); },
            [&] { return b.op(Op::FloatToHalf, value); });
      };
      value = choose(b, integer, [&] { return b.bit_and(value, 0xffff); }, to_half);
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

  const Value selects = store_selects(b, format);
  const Value number = stored_number(b, format);
  Four element{zero, zero, zero, zero};
  for (u32 index = 0; index < 4; ++index) {
    const ComponentPlace place = place_of(b, format, index);
    Value source = zero;
    Value supplied = ir::Builder::kFalse;
    for (u32 i = b.type_of(data).count; i-- > 0;) {
      const Value names_it =
          b.eq(b.field(selects, 3 * i, 3), static_cast<u32>(ComponentSelect::X) + index);
      source = b.select(names_it, b.component(data, i), source);
      supplied = b.bit_or(supplied, names_it);
    }
    const Value bits = choose(
        b, b.bit_and(supplied, b.ne(place.width, 0)),
        [&] {
          return encode_buffer_component(b, d16 ? widen(source) : source, place.width, number);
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
