#pragma once

#include <array>
#include <optional>
#include <vector>

#include "interp/draw.hpp"
#include "runner/job.hpp"

namespace relane::runner {

/// A pixel of a target, or a dword elsewhere, that the device and the interpreter left unalike.
/// It gathers evidence from further runs of the interpreter.
class DifferingOutput {
 public:
  using Memory = interp::AddressSpace;

  /// `target` is null for a dword, and must outlive this.
  DifferingOutput(u64 address, u32 size, const interp::Target* target, bool is_fixed_function);

  u64 address() const { return address_; }
  bool is_pixel() const { return target_ != nullptr; }
  bool differs(const Memory& one, const Memory& other) const;

  /// Rounding may come on top of any run. The functions' share applies only around the run with
  /// the interpreter's own results, since any other has spent some of it.
  enum class Allowance : u8 { Rounding, WithFunctions };

  /// Widens each channel's allowance to how far it moved between two runs.
  void note_movement(const Memory& before, const Memory& after, Allowance allowance);
  /// From runs whose NaNs were the plainest and all ones, finds where a computed NaN is stored. If
  /// the device has a NaN there too, those bytes are no longer compared.
  void note_nans(const Memory& plainest, const Memory& all_ones, const Memory& device);

  /// The first dword in which the device's result is not that of `run`, up to the allowance.
  std::optional<u64> misfit(const Memory& device, const Memory& run, Allowance allowance) const;

  /// Whether some legal run gave it another value than the first did.
  bool moves = false;

 private:
  using Contents = std::array<std::byte, 16>;

  Contents contents_in(const Memory& memory) const;
  bool channel_fits(u32 channel, const Contents& got, const Contents& wanted,
                    Allowance allowance) const;

  u8 size_;
  /// A bit for each byte.
  u16 nan_bytes_ = 0;
  u64 address_;
  const interp::Target* target_;
  /// By Allowance, and then by channel.
  std::array<std::array<float, 4>, 2> allowances_{};
};

/// In order of address, and at most `most` of them.
std::vector<DifferingOutput> find_differing_outputs(const Job& one, const Job& other, size_t most);

}  // namespace relane::runner
