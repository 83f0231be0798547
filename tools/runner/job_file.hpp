#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "runner/job.hpp"
#include "runner/json_value.hpp"

namespace relane::runner {

/// Reads the format of docs/job-files.md. File names in it are relative to `folder`.
Result<Job> parse_job(std::string_view text, const std::filesystem::path& folder,
                      JobPaths paths = JobPaths::Confined);

/// Adds an object of registers, by AMD's names, to a program's.
void read_registers(const JsonValue& registers, container::StoredShader& program);

/// Reads the fields that a shader of any stage has, and refuses any but those and `other_keys`.
GuestShader read_shader(const JsonValue& object, Arch arch, Stage stage,
                        std::span<const std::string_view> other_keys = {});

/// Maps the back half of a fused shader, and points the front half's s[6:7] to it.
void read_back_half(const JsonValue& object, container::StoredShader& front, Job& job);

}  // namespace relane::runner
