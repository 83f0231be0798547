#pragma once

#include <string>
#include <vector>

#include "cli/commands.hpp"

namespace relane::cli {

/// Serves --dump-ir.
class IrDump {
 public:
  IrDump(Session& session, const CompilerFlags& flags);
  IrDump(const IrDump&) = delete;
  IrDump& operator=(const IrDump&) = delete;

  /// The flags' options, with a listener if one is needed.
  const runner::CompileOptions& options() const { return options_; }
  /// Complains of a pass that was asked for and never ran.
  void check_names() const;

 private:
  runner::CompileOptions options_;
  std::vector<std::string> wanted_;
  std::vector<std::string> seen_;
};

}  // namespace relane::cli
