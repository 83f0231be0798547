#include "harness/assemble.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>
#include <thread>

#include "support/error.hpp"

namespace relane::test {
namespace {

std::vector<std::byte> read_tool_output(const std::filesystem::path& path) {
  std::vector<std::byte> bytes(std::filesystem::file_size(path));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  return bytes;
}

std::filesystem::path folder_from_environment(const char* variable, const char* otherwise) {
  const char* const given = std::getenv(variable);
  return std::filesystem::absolute(given != nullptr ? given : otherwise);
}

}  // namespace

std::filesystem::path tests_folder() {
  return folder_from_environment("RELANE_TESTS", RELANE_TESTS_DIR);
}

Result<std::vector<std::byte>> run_tool(std::string_view command, std::string_view input) {
  namespace fs = std::filesystem;
  const std::hash<std::string_view> hash;
  const fs::path cache = folder_from_environment("RELANE_TOOL_CACHE", RELANE_TOOL_CACHE_DIR);
  const fs::path cached = cache / fmt::format("{:016x}{:016x}", hash(command), hash(input));
  if (fs::exists(cached)) return read_tool_output(cached);

  // Tests run side by side, so a result appears in the cache whole or not at all.
  const fs::path work =
      cache /
      fmt::format("work-{}-{}", getpid(), std::hash<std::thread::id>{}(std::this_thread::get_id()));
  fs::create_directories(work);
  std::ofstream(work / "in", std::ios::binary) << input;
  const std::string line =
      fmt::format("cd '{}' && IN=in OUT=out && ({}) 2>log", work.string(), command);
  const bool made = std::system(line.c_str()) == 0 && fs::exists(work / "out");
  const std::vector<std::byte> log = read_tool_output(work / "log");
  if (made) fs::rename(work / "out", cached);
  fs::remove_all(work);
  if (made) return read_tool_output(cached);
  return fail(ErrorKind::InvalidInput, "{}",
              std::string_view(reinterpret_cast<const char*>(log.data()), log.size()));
}

Result<std::vector<std::byte>> try_assemble(std::string_view text, isa::Dialect dialect) {
  return run_tool(fmt::format("llvm-mc-19 -triple=amdgcn -mcpu={} -mattr=+wavefrontsize{} "
                              "-filetype=obj $IN -o object && "
                              "llvm-objcopy-19 -O binary --only-section=.text object $OUT",
                              isa::traits_of(dialect.arch).llvm_processor, dialect.wave_size),
                  text);
}

std::vector<std::byte> assemble(std::string_view text, Arch arch, u32 wave_size) {
  auto bytes = try_assemble(text, {arch, wave_size});
  if (bytes) return *std::move(bytes);
  ADD_FAILURE() << "llvm-mc refuses this:\n" << bytes.error().message;
  return {};
}

}  // namespace relane::test
