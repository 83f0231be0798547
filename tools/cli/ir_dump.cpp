#include "cli/ir_dump.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace relane::cli {
namespace {

bool lists(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

IrDump::IrDump(Session& session, const CompilerFlags& flags)
    : options_(flags.options), wanted_(flags.dump_ir) {
  if (wanted_.empty()) return;
  options_.ir_listener = [this, &session](std::string_view pass, std::string_view text) {
    if (!lists(seen_, pass)) seen_.emplace_back(pass);
    if (lists(wanted_, pass) || lists(wanted_, "all")) {
      session.print(fmt::format("; after {}\n{}\n", pass, text));
    }
  };
}

void IrDump::check_names() const {
  for (const std::string& pass : wanted_) {
    if (pass == "all" || lists(seen_, pass)) continue;
    throw UsageError(fmt::format("--dump-ir: no pass named \"{}\" ran; these did: {}", pass,
                                 fmt::join(seen_, ", ")));
  }
}

}  // namespace relane::cli
