#pragma once

#include <string_view>

#include "ir/function.hpp"
#include "relane/relane.hpp"
#include "support/float_environment.hpp"
#include "support/work.hpp"

namespace relane {

/// Sees the function after each pass. It shows it to the caller's listener and, in a build with
/// assertions, to the verifier.
class PassLog {
 public:
  /// Unwinds to `guarded`, since the next pass could not be trusted with the function.
  struct InvalidIr {
    Error error;
  };

  explicit PassLog(const IrListener& listener) : listener_(listener) {}

  void after(std::string_view pass, const ir::Function& function) const {
    if (listener_) report(pass, function);
#ifndef NDEBUG
    verify(pass, function);
#endif
  }

  static void verify(std::string_view pass, const ir::Function& function);

 private:
  void report(std::string_view pass, const ir::Function& function) const;

  const IrListener& listener_;
};

/// Runs one compile under the default rounding mode and one budget of work.
template <typename Compile>
auto guarded(Compile compile) -> decltype(compile()) {
  const DefaultFloatEnvironment floats;
  try {
    return WorkBudget().run(compile);
  } catch (PassLog::InvalidIr& invalid) {
    return tl::unexpected(std::move(invalid.error));
  }
}

}  // namespace relane
