// What compiling many files takes, whatever the target.
#pragma once

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <thread>
#include <utility>
#include <vector>

#include "cli/commands.hpp"

namespace relane::cli {

/// Each file to compile, after the name that its outputs get within the output folder. In a folder,
/// SPIR-V is all that the USC takes, and the one thing that the other target leaves.
std::vector<std::pair<std::filesystem::path, std::filesystem::path>> list_sources(
    const CompileCommand& command);

inline u32 thread_count(const CompileCommand& command) {
  return command.threads != 0 ? command.threads : std::max(std::thread::hardware_concurrency(), 1U);
}

/// Calls `work(0)` to `work(count - 1)`, on several threads.
template <typename Work>
void share_out(size_t count, u32 threads, const Work& work) {
  std::atomic<size_t> next = 0;
  const auto take_turns = [&] {
    for (size_t index = next++; index < count; index = next++) work(index);
  };
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < std::min<size_t>(threads, count)) helpers.emplace_back(take_turns);
  take_turns();
}

}  // namespace relane::cli
