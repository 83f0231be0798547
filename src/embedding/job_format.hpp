// What the writer of job files (job_writer.cpp) and their reader (tools/runner/job_file.cpp) share.
// The keys of a shader's other settings are in shader_state.hpp, and the names of enumerators in
// names.hpp. docs/job-files.md describes the format.
#pragma once

#include <string_view>

#include "support/bits.hpp"

namespace relane::embedding {

inline constexpr u32 kJobVersion = 1;

/// The value of "code_format" that takes a file for machine code, whatever it looks like.
inline constexpr std::string_view kRawCodeFormat = "raw";

namespace job_key {

inline constexpr std::string_view kVersion = "version";
inline constexpr std::string_view kArch = "arch";
inline constexpr std::string_view kStage = "stage";
inline constexpr std::string_view kGroups = "groups";
inline constexpr std::string_view kMemory = "memory";

// Of a shader.
inline constexpr std::string_view kCode = "code";
inline constexpr std::string_view kCodeFormat = "code_format";
inline constexpr std::string_view kCodeAddress = "code_address";
inline constexpr std::string_view kRegisters = "registers";
inline constexpr std::string_view kUserData = "user_data";
inline constexpr std::string_view kWave = "wave";
inline constexpr std::string_view kWorkgroupSize = "workgroup_size";
inline constexpr std::string_view kTargetSwizzles = "target_swizzles";

// Of a range of memory.
inline constexpr std::string_view kAddress = "address";
inline constexpr std::string_view kFile = "file";

}  // namespace job_key
}  // namespace relane::embedding
