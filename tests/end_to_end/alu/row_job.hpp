// Runs guest code that turns each row of operands into a row of results.
#pragma once

#include <cstddef>
#include <ostream>
#include <string>
#include <vector>

#include "end_to_end/alu/operand_rows.hpp"
#include "isa/launch/launch.hpp"
#include "relane/host.hpp"
#include "runner/job.hpp"

namespace relane::test {

inline constexpr isa::Mode kKernelMode{0x3f0};  ///< IEEE, with all denormals.
inline constexpr isa::Mode kShaderMode{0x1c0};
inline constexpr isa::Mode kFlushingMode{0x000};

struct Setting {
  std::string name;
  isa::Dialect target;
  FloatPolicy policy = FloatPolicy::Default;
  isa::Mode mode = kShaderMode;
  std::vector<Feature> without;

  friend std::ostream& operator<<(std::ostream& out, const Setting& setting) {
    return out << setting.name;
  }
};

/// RELANE_THOROUGH is set: every setting runs in full, which takes minutes.
bool is_thorough();
/// RELANE_PREPARE_ONLY is set: tests only fill the tool cache.
bool only_prepares();

/// The code finds the operands' descriptor in s[0:3], the results' in s[4:7], and its group's
/// number in s8. A row's number is that times `threads`, plus v0.
class RowJob {
 public:
  RowJob(const Setting& setting, std::vector<std::byte> code, u32 threads, u32 columns);

  /// Each gives `columns` dwords for each row.
  Result<std::vector<u32>> on_interpreter() const;
  Result<std::vector<u32>> on_vulkan() const;

 private:
  std::vector<u32> results_of(const runner::Job& job) const;

  const Setting& setting_;
  u32 result_bytes_;
  runner::Job job_;
};

/// How many floats of that kind lie from one to the other; none from NaN to NaN.
u64 ulps_between(Kind kind, u64 x, u64 y);
double value_of_float(Kind kind, u64 bits);

}  // namespace relane::test
