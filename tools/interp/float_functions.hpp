#pragma once

#include "interp/float_unit.hpp"

// The float operations that take more than a line to state.
namespace relane::interp {

struct ScaledOperand {
  double value = 0;
  /// The quotient comes out scaled, and v_div_fmas must undo that.
  bool rescale = false;
};

ScaledOperand div_scale(const FloatUnit& unit, double value, double denominator, double numerator);
double div_fmas(const FloatUnit& unit, double a, double b, double c, bool rescale);
double div_fixup(const FloatUnit& unit, double quotient, double denominator, double numerator);

/// 53 bits of 2 / pi: the `segment`th group of those that matter when reducing `angle`.
double trig_preop(const FloatUnit& unit, double angle, u32 segment);

/// Of an angle in whole turns.
double sine_of_turns(double turns);
double cosine_of_turns(double turns);

struct CubeCoordinates {
  double face = 0;
  double s = 0;
  double t = 0;
  double major_axis = 0;
};

CubeCoordinates cube_coordinates(double x, double y, double z);

double median(const FloatUnit& unit, double a, double b, double c, bool orders_zeros);
/// Never rounds up to one.
double fractional_part(const FloatUnit& unit, double value);
/// As the unit's rounding mode says.
double round_to_integer(const FloatUnit& unit, double value);

}  // namespace relane::interp
