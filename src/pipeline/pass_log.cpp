#include "pipeline/pass_log.hpp"

#include <fmt/core.h>

#include "ir/text/text.hpp"
#include "ir/verify.hpp"

namespace relane {

void PassLog::report(std::string_view pass, const ir::Function& function) const {
  const WorkBudget::Exemption free;
  listener_(pass, ir::print(function));
}

void PassLog::verify(std::string_view pass, const ir::Function& function) {
  const WorkBudget::Exemption free;
  if (const auto valid = ir::verify(function); !valid) {
    throw InvalidIr{
        {ErrorKind::Internal, fmt::format("after {}: {}", pass, valid.error().message)}};
  }
}

}  // namespace relane
