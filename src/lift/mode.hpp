// The guest's MODE register, whose float fields may be known only at run time. An instruction is
// then lifted once for each value of the bits that it asks about, and selects among the results.
#pragma once

#include <utility>

#include "ir/builder.hpp"
#include "isa/launch/launch.hpp"

namespace relane::lift {

/// One value of MODE, which notes the bits that are asked about.
class ModeView {
 public:
  ModeView(u32 bits, u32& asked) : mode_{bits}, asked_(asked) {}

  isa::Rounding rounding32() const { return ask(0x3).rounding32(); }
  isa::Rounding rounding16_64() const { return ask(0xc).rounding16_64(); }
  bool keeps_input_denormals32() const { return ask(1U << 4).keeps_input_denormals32(); }
  bool keeps_output_denormals32() const { return ask(1U << 5).keeps_output_denormals32(); }
  bool keeps_input_denormals16_64() const { return ask(1U << 6).keeps_input_denormals16_64(); }
  bool keeps_output_denormals16_64() const { return ask(1U << 7).keeps_output_denormals16_64(); }
  bool dx10_clamp() const { return ask(1U << 8).dx10_clamp(); }
  bool ieee() const { return ask(1U << 9).ieee(); }
  bool f16_saturates() const { return ask(1U << 23).f16_saturates(); }

 private:
  isa::Mode ask(u32 bits) const {
    asked_ |= bits;
    return mode_;
  }

  isa::Mode mode_;
  u32& asked_;
};

class ModeCases {
 public:
  explicit ModeCases(ir::Builder& builder) : b_(builder) {}

  /// What is known of the register, and the current case for the rest.
  ModeView view(ir::Value mode) {
    if (mode != mode_) follow(mode);
    return {known_ | assumed_, asked_};
  }
  bool is_known(ir::Value mode, u32 bits, u32 value) {
    if (mode != mode_) follow(mode);
    return (unknown_ & bits) == 0 && (known_ & bits) == (value & bits);
  }

  /// What `lift` gives under the MODE that there will be. It must change no register.
  template <typename Lift>
  [[gnu::always_inline]] ir::Value select(Lift lift) {
    return select(lift(), lift);
  }
  /// The same, given what one call of `lift` gave.
  template <typename Lift>
  [[gnu::always_inline]] ir::Value select(ir::Value first, Lift lift) {
    return (asked_ & unknown_) == 0 ? first : add_cases(first, 0, lift);
  }

 private:
  /// `result` is for the current case, in which the bits outside `settled` are clear.
  template <typename Lift>
  [[gnu::noinline]] ir::Value add_cases(ir::Value result, u32 settled, Lift& lift) {
    const u32 assumed = assumed_;
    for (u32 open = std::exchange(asked_, 0) & unknown_ & ~settled; open != 0 && result;) {
      const u32 bit = open & (0 - open);
      open ^= bit;
      assumed_ = assumed | bit;
      const ir::Value other = add_cases(lift(), settled | bit | open, lift);
      result = b_.select(b_.ne(b_.bit_and(mode_, bit), 0), other, result);
    }
    assumed_ = assumed;
    return result;
  }
  [[gnu::noinline]] void follow(ir::Value mode);

  ir::Builder& b_;
  ir::Value mode_;
  u32 known_ = 0;
  u32 unknown_ = 0;
  u32 assumed_ = 0;
  u32 asked_ = 0;
};

}  // namespace relane::lift
