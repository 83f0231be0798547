#include "interp/freedom.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "interp/integers.hpp"

namespace relane::interp {
namespace {

/// Counts floats upwards from zero.
i64 rank_of(u64 bits, u32 width) {
  const auto magnitude = static_cast<i64>(truncate(bits, width - 1));
  return test_bit(bits, width - 1) ? -magnitude : magnitude;
}

u64 float_of_rank(i64 rank, u32 width) {
  return rank < 0 ? u64{1} << (width - 1) | static_cast<u64>(-rank) : static_cast<u64>(rank);
}

struct ErrorBound {
  i64 ulps = 0;
  double absolute = 0;
};

/// The table under "Accuracy" in docs/floats.md.
ErrorBound error_bound(std::string_view name, u32 width, bool is_series, double source) {
  if (width == 64) return {i64{1} << 29};
  if ((name.starts_with("v_sin") || name.starts_with("v_cos")) && !is_series) return {1, 0x1p-11};
  if (width == 16) return {1};
  if (name.starts_with("v_log") && !is_series) return {3, 0x1p-21};
  if (name.starts_with("v_exp") && !is_series)
    return {3 + static_cast<i64>(2 * std::min(std::abs(source), 128.0))};
  return {2};
}

}  // namespace

u64 plainest_nan(u32 width) { return FloatUnit{width}.pack(-invalid()); }

bool is_nan(u64 bits, u32 width) { return std::isnan(FloatUnit{width}.unpack(bits)); }

double scatter(u64 one, u64 other) {
  constexpr u64 kOdd = 0x9e37'79b9'7f4a'7c15;
  u64 mixed = (one + 1) * kOdd + other;
  for (u32 round = 0; round < 2; ++round) mixed = (mixed ^ mixed >> 31) * kOdd;
  return static_cast<double>(mixed >> 11) * 0x1p-52 - 1;
}

bool Leeway::allows(u64 other) const {
  if (other == bits) return true;
  if (kind == Kind::Function) {
    const FloatUnit unit{width};
    const double value = unit.unpack(other);
    // Only bounds on both sides of zero reach the other zero.
    if (value == unit.unpack(bits)) return unit.unpack(least) < 0 && unit.unpack(most) > 0;
    return unit.unpack(least) <= value && value <= unit.unpack(most) &&
           (keeps_denormals || !unit.is_denormal(value));
  }
  for (u32 shift = 0; shift < parts * width; shift += width) {
    const u64 own = truncate(bits >> shift, width);
    const u64 given = truncate(other >> shift, width);
    if (own != given && !(is_nan(own, width) && is_nan(given, width))) return false;
  }
  return kind == Kind::Nan;
}

u64 Leeway::with_nans(bool all_ones) const {
  const u64 mask = truncate(~u64{0}, width);
  u64 result = bits;
  for (u32 shift = 0; shift < parts * width; shift += width) {
    if (!is_nan(bits >> shift & mask, width)) continue;
    result = (result & ~(mask << shift)) | (all_ones ? mask : plainest_nan(width)) << shift;
  }
  return result;
}

u64 Leeway::stepped(i64 ulps) const {
  if (kind != Kind::Function) return bits;
  const i64 rank = std::min(rank_of(bits, width) + ulps, rank_of(most, width));
  const u64 result = float_of_rank(std::max(rank, rank_of(least, width)), width);
  return allows(result) ? result : bits;
}

u64 Leeway::towards(double fraction) const {
  if (kind != Kind::Function) return bits;
  const FloatUnit unit{width};
  const double bound = unit.unpack(fraction < 0 ? least : most);
  const u64 result = unit.pack(std::lerp(unit.unpack(bits), bound, std::abs(fraction)));
  return allows(result) ? result : bits;
}

std::array<double, 2> function_bounds(const LaneOperation& operation, double source, double exact,
                                      bool strict_floats) {
  const isa::OpcodeInfo& info = operation.instruction.info();
  const std::string_view name = isa::mnemonic(operation.instruction.opcode);
  const FloatUnit unit{width_of(info.dst)};
  // Integer division needs the reciprocal of its divisor to be one of the two nearest floats.
  if (unit.width == 32 && name.starts_with("v_rcp") &&
      (source == std::trunc(source) ||
       operation.instruction.opcode == isa::Opcode::v_rcp_iflag_f32)) {
    return {unit.with_rounding(Rounding::Down).round(exact),
            unit.with_rounding(Rounding::Up).round(exact)};
  }
  const auto [ulps, absolute] =
      error_bound(name, unit.width, strict_floats || operation.mode.ieee(), source);
  if (exact == 0 && absolute == 0) return {exact, exact};
  const i64 last = rank_of(unit.pack(unit.largest()), unit.width);
  const auto away = [&](i64 steps) {
    const i64 rank = std::clamp(rank_of(unit.pack(exact), unit.width) + steps, -last, last);
    return unit.unpack(float_of_rank(rank, unit.width));
  };
  return {std::min(away(-ulps), unit.with_rounding(Rounding::Up).round(exact - absolute)),
          std::max(away(ulps), unit.with_rounding(Rounding::Down).round(exact + absolute))};
}

Leeway leeway_of(const LaneOperation& operation, u64 bits, bool strict_floats) {
  const isa::Opcode opcode = operation.instruction.opcode;
  const isa::Type type = operation.instruction.info().dst;
  const bool is_pair = type == isa::Type::PkF16 || opcode == isa::Opcode::v_cvt_pkrtz_f16_f32 ||
                       opcode == isa::Opcode::v_pack_b32_f16;
  if (!is_pair && !isa::is_float(type)) return {.bits = bits};
  Leeway leeway{.bits = bits, .width = is_pair ? 16 : width_of(type), .parts = is_pair ? 2U : 1U};
  if (leeway.with_nans(false) != leeway.with_nans(true)) {
    leeway.kind = Leeway::Kind::Nan;
  } else if (const auto range = function_range(operation, strict_floats);
             range && range->least != range->most) {
    leeway.kind = Leeway::Kind::Function;
    leeway.least = range->least;
    leeway.most = range->most;
    leeway.keeps_denormals = range->keeps_denormals;
  }
  return leeway;
}

u32 shaken(const Freedom* freedom, u32 bits, u64 place) {
  const auto value = std::bit_cast<float>(bits);
  if (freedom == nullptr || freedom->shake == 0 || !std::isfinite(value)) return bits;
  // Each place has its own share, so that differences move too. Each size shares out anew.
  const double share = scatter(place, std::bit_cast<u32>(std::abs(freedom->shake)));
  const double step = freedom->shake * (share + std::copysign(1, share)) / 2;
  return std::bit_cast<u32>(static_cast<float>(value + step * std::max(std::abs(value), 1.0F)));
}

}  // namespace relane::interp
