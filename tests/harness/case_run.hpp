#pragma once

#include <cstddef>
#include <vector>

#include "harness/case_file.hpp"
#include "runner/job.hpp"

namespace relane::test {

/// One case, assembled for one of its targets.
class CaseRun {
 public:
  static Result<CaseRun> assemble(const Case& test, isa::Dialect target);
  /// `code` is what `case_source` assembles to.
  CaseRun(const Case& test, isa::Dialect target, std::vector<std::byte> code);

  /// Runs the interpreter, and checks what the case expects.
  Result<void> interpret();
  /// After `interpret`, runs on Vulkan on each lowering that the shader can take. Every observed
  /// register and all memory must equal the interpreter's. Gives the lowering that it takes
  /// unforced.
  Result<Lowering> compare_on_vulkan(const IrListener& listener = {}) const;
  /// After `interpret`: the dispatch, with its memory as it was at the start.
  const runner::Job& job() const { return job_; }

 private:
  u32 thread_count() const;
  Result<u32> value_of(const std::string& expression, u32 index) const;
  Result<void> fill_data();
  Result<void> check_expectations() const;
  Result<void> compare_with_reference(const runner::Job& job, std::string_view runner) const;

  Case test_;
  isa::Dialect target_;
  runner::Job job_;
  runner::Job reference_;
};

/// Parses, assembles, interprets and compares a case on each of its targets.
Result<void> check_case(std::string text);

}  // namespace relane::test
