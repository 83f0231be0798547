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

/// The value of "stage" for a job with several.
inline constexpr std::string_view kDrawStage = "draw";
/// The values of "host_state".
inline constexpr std::string_view kHostStates[] = {"checked", "nearest"};
/// As the hardware numbers them.
inline constexpr std::string_view kCompareNames[] = {
    "never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"};

inline constexpr u32 kMaxTargetSide = 16384;
inline constexpr u32 kMaxTargetLayers = 2048;

namespace job_key {

inline constexpr std::string_view kVersion = "version";
inline constexpr std::string_view kArch = "arch";
inline constexpr std::string_view kStage = "stage";
inline constexpr std::string_view kGroups = "groups";
inline constexpr std::string_view kThreads = "threads";
inline constexpr std::string_view kMemory = "memory";
inline constexpr std::string_view kIndirect = "indirect";
inline constexpr std::string_view kHostState = "host_state";

// Of an indirect draw.
inline constexpr std::string_view kBaseVertexLocation = "base_vertex_location";
inline constexpr std::string_view kStartInstanceLocation = "start_instance_location";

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
