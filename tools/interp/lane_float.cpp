#include <algorithm>
#include <cmath>
#include <optional>

#include "interp/float_functions.hpp"
#include "interp/freedom.hpp"
#include "interp/integers.hpp"
#include "interp/lane_operation.hpp"

namespace relane::interp {
namespace {

enum class Denormals { ByMode, Flushed, Kept };

struct DenormalRule {
  Denormals sources = Denormals::ByMode;
  Denormals result = Denormals::ByMode;
};

DenormalRule denormal_rule(const isa::Instruction& instruction) {
  using enum Denormals;
  switch (instruction.opcode) {
    using enum isa::Opcode;
      // clang-format off
    case v_mad_f32: case v_mac_f32: case v_madak_f32: case v_madmk_f32: case v_mad_f16:
    case v_mad_legacy_f32: case v_mac_legacy_f32:
    case v_mad_mix_f32: case v_mad_mixlo_f16: case v_mad_mixhi_f16:
    case v_exp_f32: case v_exp_legacy_f32: case v_log_f32: case v_log_legacy_f32:
    case v_log_clamp_f32: case v_sqrt_f32:
    case v_rcp_f32: case v_rcp_iflag_f32: case v_rcp_clamp_f32: case v_rcp_legacy_f32:
    case v_rsq_f32: case v_rsq_clamp_f32: case v_rsq_legacy_f32:
      return {Flushed, Flushed};
    case v_min_f32: case v_max_f32: case v_min3_f32: case v_max3_f32: case v_med3_f32:
    case v_min_f16: case v_max_f16: case v_min3_f16: case v_max3_f16: case v_med3_f16:
    case v_pk_min_f16: case v_pk_max_f16:
    case v_min_f64: case v_max_f64: case v_min_legacy_f32: case v_max_legacy_f32:
      return {instruction.traits().mode_flushes_min_max ? ByMode : Kept, Kept};
    case v_cubeid_f32: case v_cubesc_f32: case v_cubetc_f32: case v_cubema_f32:
      return {Kept, Kept};
    case v_dot2_f32_f16: case v_dot2c_f32_f16:
      return {ByMode, Flushed};
    case v_cvt_f16_f32: case v_cvt_f32_f16: case v_cvt_pkrtz_f16_f32:
      return instruction.traits().mode_flushes_half_conversions ? DenormalRule{} : DenormalRule{Kept, Kept};
    case v_pack_b32_f16: case v_div_fixup_f16: case v_div_fixup_f32: case v_div_fixup_f64:
      return {ByMode, Kept};
    case v_div_fmas_f32: case v_div_fmas_f64:
      return {Kept, ByMode};
    // clang-format on
    default: return {};
  }
}

/// One lane's operation, with its sources as numbers.
class FloatLane {
 public:
  explicit FloatLane(const LaneOperation& operation)
      : operation_(operation),
        instruction_(operation.instruction),
        rule_(denormal_rule(instruction_)),
        unit_(unit_for(width_of(instruction_.info().dst))),
        a_(source(0)),
        b_(source(1)),
        c_(source(2)) {}

  LaneResult compute() const {
    const isa::OpcodeInfo& info = instruction_.info();
    if (!isa::is_float(info.dst)) return {truncate(integer_result(), width_of(info.dst))};
    if (info.has(isa::kCarryOut)) {
      const ScaledOperand scaled = div_scale(unit_, a_, b_, c_);
      return {unit_.pack(modify_output(scaled.value)), scaled.rescale};
    }
    const auto approximate = approximate_result();
    const FloatUnit rounder = approximate ? unit_.with_rounding(Rounding::NearestEven) : unit_;
    const double result = approximate ? saturated(*approximate) : exact_result();
    return {unit_.pack(modify_output(std::isnan(result) ? result : rounder.round(result)))};
  }

  std::optional<FunctionRange> range(bool strict_floats) const {
    const auto exact = approximate_result();
    const FloatUnit rounder = unit_.with_rounding(Rounding::NearestEven);
    if (!exact || !std::isfinite(rounder.round(*exact))) return std::nullopt;
    const auto finished = [&](double value) {
      return unit_.pack(modify_output(rounder.round(value)));
    };
    const auto [least, most] = function_bounds(operation_, a_, *exact, strict_floats);
    return FunctionRange{finished(least), finished(most), unit_.writes_denormals};
  }

 private:
  FloatUnit unit_for(u32 width) const {
    FloatUnit unit = by_mode(width);
    if (rule_.sources != Denormals::ByMode) unit.reads_denormals = rule_.sources == Denormals::Kept;
    if (rule_.result != Denormals::ByMode) unit.writes_denormals = rule_.result == Denormals::Kept;
    return unit;
  }
  FloatUnit by_mode(u32 width) const { return FloatUnit::from_mode(width, operation_.mode); }

  double source(u32 index, u32 first_bit = 0) const {
    const isa::Type type = instruction_.src[index].type;
    const u64 bits = operation_.sources[index] >> first_bit;
    if (isa::is_float(type)) return unit_for(width_of(type)).unpack(bits);
    return static_cast<double>(static_cast<i64>(integer_value(bits, type)));
  }

  bool is_cube() const {
    using enum isa::Opcode;
    const isa::Opcode opcode = instruction_.opcode;
    return opcode == v_cubeid_f32 || opcode == v_cubesc_f32 || opcode == v_cubetc_f32 ||
           opcode == v_cubema_f32;
  }

  /// Scales, unless IEEE mode or output denormals forbid it, and then clamps.
  double modify_output(double value) const {
    const bool keeps_denormals =
        rule_.result != Denormals::Flushed && !is_cube() && by_mode(unit_.width).writes_denormals;
    if (instruction_.omod != isa::OutputModifier::None && !unit_.ieee && !keeps_denormals) {
      constexpr std::array<int, 4> kExponents{0, 1, 2, -1};
      if (unit_.biased_exponent(value) == 0) value = 0;
      value =
          unit_.with_denormals(false).ldexp(value, kExponents[static_cast<u32>(instruction_.omod)]);
    }
    return clamped(value);
  }

  double clamped(double value) const {
    if (!instruction_.clamp) return value;
    if (std::isnan(value)) return operation_.mode.dx10_clamp() ? 0 : value;
    return value > 0 ? std::min(value, 1.0) : 0;
  }

  bool has_zero_factor() const { return a_ == 0 || b_ == 0; }
  double legacy_product() const { return has_zero_factor() ? 0 : unit_.mul(a_, b_); }

  double lighting_product() const {
    const double lowest = -unit_.largest();
    return b_ > lowest && c_ > 0 ? legacy_product() : lowest;
  }

  double dot_product() const {
    const double addend = unit_.is_denormal(c_) ? std::copysign(0.0, c_) : c_;
    return unit_.sum(unit_.mul(a_, b_), unit_.mul(source(0, 16), source(1, 16)), addend);
  }

  /// Where f16 overflows saturate, so does any infinity that no source brought.
  double saturated(double result) const {
    const bool overflows =
        std::isinf(result) && std::isfinite(a_) && std::isfinite(b_) && std::isfinite(c_);
    return unit_.saturates && overflows ? std::copysign(unit_.largest(), result) : result;
  }

  double mantissa() const {
    int exponent = 0;
    return std::isfinite(a_) ? std::frexp(a_, &exponent) : quiet(a_);
  }

  /// The results that the manuals define to the bit.
  double exact_result() const {
    const double a = a_;
    const double b = b_;
    const double c = c_;
    const u64 bits = operation_.sources[0];
    switch (instruction_.opcode) {
      using enum isa::Opcode;
        // clang-format off
      case v_add_f16: case v_add_f32: case v_add_f64: case v_pk_add_f16: return unit_.add(a, b);
      case v_sub_f16: case v_sub_f32: return unit_.add(a, -b);
      case v_subrev_f16: case v_subrev_f32: return unit_.add(b, -a);
      case v_mul_f16: case v_mul_f32: case v_mul_f64: case v_pk_mul_f16: return unit_.mul(a, b);
      case v_mad_f16: case v_mad_f32: case v_mac_f32: case v_madak_f32: case v_madmk_f32:
        return unit_.add(unit_.mul(a, b), c);
      case v_fma_f16: case v_fmac_f16: case v_fmaak_f16: case v_fmamk_f16:
      case v_fma_f32: case v_fmac_f32: case v_fmaak_f32: case v_fmamk_f32:
      case v_fma_mix_f32: case v_fma_mixlo_f16: case v_fma_mixhi_f16:
      case v_fma_f64: case v_pk_fma_f16: case v_pk_fmac_f16: return unit_.fma(a, b, c);
      case v_mad_mix_f32: case v_mad_mixlo_f16: case v_mad_mixhi_f16:
        return saturated(unit_for(32).add(unit_for(32).mul(a, b), c));
      case v_dot2_f32_f16: case v_dot2c_f32_f16: return dot_product();
      case v_ldexp_f16: case v_ldexp_f32: case v_ldexp_f64:
        return unit_.ldexp(a, static_cast<i32>(b));

      case v_mul_legacy_f32: return legacy_product();
      case v_mad_legacy_f32: case v_mac_legacy_f32: return unit_.add(legacy_product(), c);
      case v_fma_legacy_f32: case v_fmac_legacy_f32:
        return has_zero_factor() ? unit_.add(0, c) : unit_.fma(a, b, c);
      case v_mullit_f32: return lighting_product();
      case v_min_legacy_f32: return a < b ? a : b;
      case v_max_legacy_f32: return a >= b ? a : b;

      case v_min_f16: case v_min_f32: case v_min_f64: case v_pk_min_f16: return unit_.min(a, b);
      case v_max_f16: case v_max_f32: case v_max_f64: case v_pk_max_f16: return unit_.max(a, b);
      case v_min3_f16: case v_min3_f32: return unit_.min(unit_.min(a, b), c);
      case v_max3_f16: case v_max3_f32: return unit_.max(unit_.max(a, b), c);
      case v_med3_f16: case v_med3_f32: return median(unit_, a, b, c, instruction_.traits().ranks_median);

      case v_trunc_f16: case v_trunc_f32: case v_trunc_f64: return std::trunc(quiet(a));
      case v_ceil_f16: case v_ceil_f32: case v_ceil_f64: return std::ceil(quiet(a));
      case v_floor_f16: case v_floor_f32: case v_floor_f64: return std::floor(quiet(a));
      case v_rndne_f16: case v_rndne_f32: case v_rndne_f64: return round_to_even(quiet(a));
      case v_fract_f16: case v_fract_f32: case v_fract_f64: return fractional_part(unit_, a);
      case v_frexp_mant_f16: case v_frexp_mant_f32: case v_frexp_mant_f64: return mantissa();

      case v_cubeid_f32: return cube_coordinates(a, b, c).face;
      case v_cubesc_f32: return cube_coordinates(a, b, c).s;
      case v_cubetc_f32: return cube_coordinates(a, b, c).t;
      case v_cubema_f32: return unit_.mul(cube_coordinates(a, b, c).major_axis, 2);

      case v_div_fmas_f32: case v_div_fmas_f64:
        return div_fmas(unit_, a, b, c, operation_.sources[3] != 0);
      case v_div_fixup_f16: case v_div_fixup_f32: case v_div_fixup_f64:
        return div_fixup(by_mode(unit_.width), unit_.with_denormals(true).unpack(bits), b, c);
      case v_trig_preop_f64: return trig_preop(unit_, a, static_cast<u32>(b));

      case v_cvt_off_f32_i4: return sign_extend(low_half(bits), 4) / 16.0;
      case v_cvt_f32_ubyte0: return bit_field(bits, 0, 8);
      case v_cvt_f32_ubyte1: return bit_field(bits, 8, 8);
      case v_cvt_f32_ubyte2: return bit_field(bits, 16, 8);
      case v_cvt_f32_ubyte3: return bit_field(bits, 24, 8);
      // clang-format on
      default: return quiet(a);  // The conversions.
    }
  }

  /// The hardware gives these to within an error bound; the interpreter rounds them to nearest.
  std::optional<double> approximate_result() const {
    const double a = a_;
    const auto finite = [&](double value) {
      return std::isinf(value) ? std::copysign(unit_.largest(), value) : value;
    };
    const auto or_zero = [](double value) {
      return std::isinf(value) ? std::copysign(0.0, value) : value;
    };
    const double turns =
        instruction_.traits().limits_angles && std::isfinite(a) && std::fabs(a) > 256 ? 0 : a;
    switch (instruction_.opcode) {
      using enum isa::Opcode;
        // clang-format off
      case v_rcp_f16: case v_rcp_f32: case v_rcp_iflag_f32: case v_rcp_f64: return 1 / a;
      case v_rcp_clamp_f32: case v_rcp_clamp_f64: return finite(1 / a);
      case v_rcp_legacy_f32: return or_zero(1 / a);
      case v_rsq_f16: case v_rsq_f32: case v_rsq_f64: return 1 / std::sqrt(a);
      case v_rsq_clamp_f32: case v_rsq_clamp_f64: return finite(1 / std::sqrt(a));
      case v_rsq_legacy_f32: return or_zero(1 / std::sqrt(a));
      case v_sqrt_f16: case v_sqrt_f32: case v_sqrt_f64: return std::sqrt(a);
      case v_exp_f16: case v_exp_f32: case v_exp_legacy_f32: return std::exp2(a);
      case v_log_f16: case v_log_f32: case v_log_legacy_f32: return std::log2(a);
      case v_log_clamp_f32: return finite(std::log2(a));
      case v_sin_f16: case v_sin_f32: return sine_of_turns(turns);
      case v_cos_f16: case v_cos_f32: return cosine_of_turns(turns);
      // clang-format on
      default: return std::nullopt;
    }
  }

  /// Truncates and saturates; NaN becomes zero.
  static u64 to_integer(double value, double lowest, double highest) {
    return std::isnan(value) ? 0 : static_cast<i64>(std::clamp(value, lowest, highest));
  }
  static u64 to_i32(double value) { return to_integer(value, -0x1p31, 0x1p31 - 1); }
  static u64 floor_to_i32(double value) {
    return to_i32(std::isnan(value) ? std::copysign(0x1p31, value) : std::floor(value));
  }
  static u64 to_unorm16(double value) { return to_integer(round_to_even(value * 65535), 0, 65535); }
  static u64 to_snorm16(double value) {
    return truncate(to_integer(round_to_even(value * 32767), -32767, 32767), 16);
  }

  u64 insert_byte() const {
    const u32 shift = 8 * (operation_.sources[1] % 4);
    const u64 byte = to_integer(round_to_integer(unit_, a_), 0, 255);
    return (operation_.sources[2] & ~(u64{0xff} << shift)) | byte << shift;
  }

  u64 pack_halves() const {
    const FloatUnit half = unit_for(16).with_rounding(Rounding::TowardZero);
    const bool converts = instruction_.opcode == isa::Opcode::v_cvt_pkrtz_f16_f32;
    const auto packed = [&](double value) {
      if (converts || half.ieee) value = quiet(value);
      return half.pack(converts && !instruction_.traits().pkrtz_heeds_clamp ? value
                                                                            : clamped(value));
    };
    return packed(a_) | packed(b_) << 16;
  }

  u64 integer_result() const {
    switch (instruction_.opcode) {
      using enum isa::Opcode;
        // clang-format off
      case v_cvt_u32_f32: case v_cvt_u32_f64: return to_integer(a_, 0, 0x1p32 - 1);
      case v_cvt_i16_f16: return to_integer(a_, -32768, 32767);
      case v_cvt_u16_f16: return to_integer(a_, 0, 65535);
      case v_cvt_flr_i32_f32: return floor_to_i32(a_);
      case v_cvt_rpi_i32_f32: return floor_to_i32(std::isnan(a_) ? a_ : a_ + 0.5);
      case v_cvt_norm_i16_f16: return to_snorm16(a_);
      case v_cvt_norm_u16_f16: return to_unorm16(a_);
      case v_cvt_pknorm_i16_f16: case v_cvt_pknorm_i16_f32:
        return to_snorm16(a_) | to_snorm16(b_) << 16;
      case v_cvt_pknorm_u16_f16: case v_cvt_pknorm_u16_f32:
        return to_unorm16(a_) | to_unorm16(b_) << 16;
      case v_cvt_pk_u8_f32: case v_cvt_pkaccum_u8_f32: return insert_byte();
      case v_cvt_pkrtz_f16_f32: case v_pack_b32_f16: return pack_halves();
      case v_frexp_exp_i16_f16: case v_frexp_exp_i32_f32: case v_frexp_exp_i32_f64:
        return std::isfinite(a_) && a_ != 0 ? std::ilogb(a_) + 1 : 0;
      // clang-format on
      default: return to_i32(a_);  // v_cvt_i32_f32 and v_cvt_i32_f64.
    }
  }

  const LaneOperation& operation_;
  const isa::Instruction& instruction_;
  DenormalRule rule_;
  /// The result's format.
  FloatUnit unit_;
  double a_;
  double b_;
  double c_;
};

}  // namespace

LaneResult compute_float(const LaneOperation& operation) { return FloatLane(operation).compute(); }

std::optional<FunctionRange> function_range(const LaneOperation& operation, bool strict_floats) {
  return FloatLane(operation).range(strict_floats);
}

}  // namespace relane::interp
