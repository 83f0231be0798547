#pragma once

#include <map>
#include <optional>

#include "runner/run.hpp"

namespace relane::runner {

enum class LegalCause { Rounding, NanPayload, Transcendental, PixelWaves };

/// Some outputs, each a pixel of a target or a dword elsewhere.
struct OutputTally {
  u64 count = 0;
  u64 first_address = 0;
};

struct Judgement {
  std::map<LegalCause, OutputTally> legal;
  /// Those that no legal run gave. The address is of one that none even moved, if there is any.
  OutputTally unexplained;
  /// Legal runs do move that one, so a run that was not tried may give the device's value.
  bool is_in_doubt = false;
  /// Too many differ to look into.
  bool is_cut_short = false;
};

struct Comparison {
  /// As it was before any run.
  const Job& job;
  const Job& on_device;
  const Job& on_interpreter;
  CompileOptions options;
  u64 step_limit = kDefaultStepLimit;
};

/// An output's difference is legal only on evidence: the interpreter gives the device's value once
/// it uses a freedom that a host has. docs/differential-tests.md lists the runs.
Judgement judge_differences(vulkan::Device& device, const Comparison& comparison);

}  // namespace relane::runner
