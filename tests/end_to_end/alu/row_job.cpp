#include "end_to_end/alu/row_job.hpp"

#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <span>

#include "harness/device.hpp"
#include "harness/generation.hpp"
#include "runner/run.hpp"

namespace relane::test {
namespace {

constexpr u32 kOperandsAddress = 0x10'0000;
constexpr u32 kResultsAddress = 0x100'0000;

}  // namespace

bool is_thorough() { return std::getenv("RELANE_THOROUGH") != nullptr; }
bool only_prepares() { return std::getenv("RELANE_PREPARE_ONLY") != nullptr; }

RowJob::RowJob(const Setting& setting, std::vector<std::byte> code, u32 threads, u32 columns)
    : setting_(setting), result_bytes_(4 * columns * kRowCount) {
  const auto operands = std::as_bytes(std::span(operand_rows()));
  job_.groups[0] = kRowCount / threads;
  job_.map(kOperandsAddress, {operands.begin(), operands.end()});
  job_.map(kResultsAddress, std::vector<std::byte>(result_bytes_));

  const u32 mode = setting.mode.bits;
  const u32 rsrc1 =
      bit_field(mode, 0, 8) << 12 | bit_field(mode, 8, 1) << 21 | bit_field(mode, 9, 1) << 23;
  const u32 raw_buffer = is_gfx10(setting.target.arch) ? 0x3101'6fac : 0x0002'7fac;
  job_.add_shader(
      {.program = {.arch = setting.target.arch,
                   .wave_size = setting.target.wave_size,
                   .code = std::make_shared<const std::vector<std::byte>>(std::move(code)),
                   .registers = {{Register::ComputePgmRsrc1, rsrc1}},
                   .user_sgpr_count = 8,
                   .workgroup_size = {threads, 1, 1}},
       .user_data = {kOperandsAddress, 0, static_cast<u32>(operands.size()), raw_buffer,
                     kResultsAddress, 0, result_bytes_, raw_buffer}});
}

std::vector<u32> RowJob::results_of(const runner::Job& job) const {
  std::vector<u32> results(result_bytes_ / 4);
  std::memcpy(results.data(), job.read(kResultsAddress, result_bytes_).data(), result_bytes_);
  return results;
}

Result<std::vector<u32>> RowJob::on_interpreter() const {
  runner::Job job = job_;
  return runner::run_on_interpreter(job).map([&] { return results_of(job); });
}

Result<std::vector<u32>> RowJob::on_vulkan() const {
  runner::Job job = job_;
  const runner::RunOptions options{
      .compile = {.float_policy = setting_.policy, .without = setting_.without}};
  return runner::run_on_vulkan(device(), job, options).map([&](const runner::RunReport&) {
    return results_of(job);
  });
}

double value_of_float(Kind kind, u64 bits) {
  if (kind == Kind::Double) return std::bit_cast<double>(bits);
  if (kind == Kind::Float) return std::bit_cast<float>(low_half(bits));
  return static_cast<double>(std::bit_cast<_Float16>(static_cast<u16>(bits)));
}

u64 ulps_between(Kind kind, u64 x, u64 y) {
  const bool x_is_nan = std::isnan(value_of_float(kind, x));
  const bool y_is_nan = std::isnan(value_of_float(kind, y));
  if (x_is_nan || y_is_nan) return x_is_nan == y_is_nan ? 0 : std::numeric_limits<u64>::max();
  const u64 sign = u64{1} << (kind == Kind::Double ? 63 : kind == Kind::Float ? 31 : 15);
  const auto rank = [&](u64 bits) {
    const u64 size = bits & (sign - 1);
    return (bits & sign) != 0 ? sign - 1 - size : sign + size;
  };
  return std::max(rank(x), rank(y)) - std::min(rank(x), rank(y));
}

}  // namespace relane::test
