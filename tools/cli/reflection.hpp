#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "runner/compile.hpp"

namespace relane::cli {

/// What --reflect says of one module.
nlohmann::ordered_json reflect(const container::StoredShader& program,
                               const runner::CompiledShader& shader);

/// Of a program: its route, its passes and its modules, under "shaders".
nlohmann::ordered_json reflect_program(std::span<const container::StoredShader> parts,
                                       const runner::CompiledProgram& compiled);

/// As `reflect_program`, but only the module if there is one alone.
nlohmann::ordered_json reflect_modules(std::span<const container::StoredShader> parts,
                                       const runner::CompiledProgram& compiled);

/// What tells a module's file from the others': its stage on the host, and for a compute pass of a
/// draw that pass's number too.
std::string module_name(const Program& program, size_t shader);

/// Each module's file and contents. One alone goes to `output`, and several to its like with their
/// names before the extension.
std::vector<std::pair<std::filesystem::path, Bytes>> module_files(
    const runner::CompiledProgram& compiled, const std::filesystem::path& output);

nlohmann::ordered_json reflect(const Error& cause);
nlohmann::ordered_json reflect_binding(const Binding& binding);

/// Indented, or on one line. Bytes that are not UTF-8 are replaced.
std::string json_text(const nlohmann::ordered_json& value, bool indented = true);

}  // namespace relane::cli
