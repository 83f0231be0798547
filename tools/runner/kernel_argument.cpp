#include "runner/kernel_argument.hpp"

#include <fmt/format.h>

#include <charconv>
#include <stdexcept>
#include <type_traits>
#include <utility>

#include "isa/launch/launch.hpp"
#include "runner/failure.hpp"
#include "runner/image_argument.hpp"
#include "runner/job_picture.hpp"

namespace relane::runner {
namespace {

using Kind = KernelArgument::Kind;

template <typename Number, typename... Base>
Number parse_digits(std::string_view digits, Base... base) {
  Number value{};
  const char* const end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value, base...);
  if (error == std::errc::result_out_of_range) throw std::invalid_argument("out of range");
  if (error != std::errc() || stop != end) {
    throw std::invalid_argument(fmt::format("\"{}\" is not a number of that type", digits));
  }
  return value;
}

template <typename Number>
Number parse_number(std::string_view text) {
  if constexpr (std::is_integral_v<Number>) {
    if (text.starts_with("0x") || text.starts_with("0X")) {
      return static_cast<Number>(parse_digits<std::make_unsigned_t<Number>>(text.substr(2), 16));
    }
  }
  return parse_digits<Number>(text);
}

u64 parse_size(std::string_view text, u64 most) {
  const u64 size = parse_number<u64>(text);
  if (size > most)
    give_up(ErrorKind::LimitExceeded, "{} bytes is over the limit of {}", size, most);
  return size;
}

template <typename Number>
KernelArgument scalar_argument(std::string_view text) {
  const Number value = parse_number<Number>(text);
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {.bytes = {bytes.begin(), bytes.end()}};
}

KernelArgument bytes_argument(std::string_view hex) {
  if (hex.size() % 2 != 0) throw std::invalid_argument("expected two hex digits for each byte");
  KernelArgument argument;
  for (; !hex.empty(); hex.remove_prefix(2)) {
    argument.bytes.push_back(std::byte{parse_digits<u8>(hex.substr(0, 2), 16)});
  }
  return argument;
}

/// Splits at the last colon that does not follow a Windows drive letter.
std::pair<std::string_view, std::string_view> split_fields(std::string_view text,
                                                           std::string_view form) {
  size_t colon = text.rfind(':');
  const bool drive = colon != text.npos && colon > 2 && text[colon - 2] == ':';
  if (drive) colon -= 2;
  if (colon == text.npos || colon == 0 || colon + 1 == text.size()) {
    throw std::invalid_argument(fmt::format("expected {}", form));
  }
  return {text.substr(0, colon), text.substr(colon + 1)};
}

KernelArgument in_argument(std::string_view path) {
  return {.kind = Kind::Buffer, .bytes = read_file(path), .file = path};
}

KernelArgument out_argument(std::string_view text) {
  const auto [path, size] = split_fields(text, "out:PATH:BYTES");
  return {.kind = Kind::Buffer, .bytes = ByteVector(parse_size(size, kMaxJobBytes)), .save = path};
}

KernelArgument inout_argument(std::string_view text) {
  const auto [from, to] = split_fields(text, "inout:PATH:OUTPATH");
  return {.kind = Kind::Buffer, .bytes = read_file(from), .file = from, .save = to};
}

KernelArgument local_argument(std::string_view size) {
  return {.kind = Kind::Local, .local_bytes = low_half(parse_size(size, isa::kMaxLdsBytes))};
}

KernelArgument image_argument(std::string_view text) {
  const auto take = [&](char end) {
    const size_t length = text.find(end);
    if (length == text.npos)
      throw std::invalid_argument("expected image:WIDTHxHEIGHT:FORMAT:BUFFER");
    return std::exchange(text, text.substr(length + 1)).substr(0, length);
  };
  Picture picture{parse_number<u32>(take('x')), parse_number<u32>(take(':'))};
  const auto format = find_texel_format(take(':'));
  if (!format) throw std::invalid_argument("expected a format such as 8_8_8_8_unorm or 32_float");
  picture.format = *format;
  if (picture.bytes() == 0 || std::max(picture.width, picture.height) > Picture::kLongestSide) {
    throw std::invalid_argument("an image's sides are from 1 to 16384");
  }
  KernelArgument argument = parse_kernel_argument(text);
  if (argument.kind != Kind::Buffer || argument.bytes.size() != picture.bytes()) {
    refuse("that image needs a buffer of {} bytes", picture.bytes());
  }
  argument.image = picture;
  return argument;
}

KernelArgument sampler_argument(std::string_view options) {
  return {.kind = Kind::Buffer, .bytes = sampler_object(options)};
}

constexpr std::pair<std::string_view, KernelArgument (*)(std::string_view)> kArgumentForms[] = {
    {"in", in_argument},
    {"out", out_argument},
    {"inout", inout_argument},
    {"local", local_argument},
    {"image", image_argument},
    {"sampler", sampler_argument},
    {"bytes", bytes_argument},
    {"u8", scalar_argument<u8>},
    {"u16", scalar_argument<u16>},
    {"u32", scalar_argument<u32>},
    {"u64", scalar_argument<u64>},
    {"i8", scalar_argument<i8>},
    {"i16", scalar_argument<i16>},
    {"i32", scalar_argument<i32>},
    {"i64", scalar_argument<i64>},
    {"f32", scalar_argument<float>},
    {"f64", scalar_argument<double>},
};

}  // namespace

KernelArgument parse_kernel_argument(std::string_view spec) {
  const size_t colon = spec.find(':');
  if (colon == spec.npos || colon + 1 == spec.size()) {
    throw std::invalid_argument("expected KIND:VALUE, as in u32:7 or in:data.bin");
  }
  const std::string_view prefix = spec.substr(0, colon);
  std::vector<std::string_view> prefixes;
  for (const auto& [name, parse] : kArgumentForms) {
    if (name == prefix) return parse(spec.substr(colon + 1));
    prefixes.push_back(name);
  }
  throw std::invalid_argument(
      fmt::format("unknown kind \"{}\"; the kinds are {}", prefix, fmt::join(prefixes, ", ")));
}

}  // namespace relane::runner
