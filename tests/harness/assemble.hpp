#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <vector>

#include "isa/traits.hpp"
#include "relane/error.hpp"

// LLVM's tools as a source of guest code. Results are cached by content, in the build folder or in
// RELANE_TOOL_CACHE; with a full cache, tests run where there is no LLVM.
namespace relane::test {

/// The source tree's tests/, or RELANE_TESTS.
std::filesystem::path tests_folder();

/// The .text bytes that llvm-mc-19 makes of `text`, or its diagnostics.
Result<std::vector<std::byte>> try_assemble(std::string_view text, isa::Dialect dialect);

/// As try_assemble, but a refusal fails the running test and gives no bytes.
std::vector<std::byte> assemble(std::string_view text, Arch arch, u32 wave_size = 64);

/// The file that a shell command writes to $OUT, given `input` as the file $IN.
Result<std::vector<std::byte>> run_tool(std::string_view command, std::string_view input);

}  // namespace relane::test
