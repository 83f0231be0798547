#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "runner/compile.hpp"

namespace relane::cli {

/// What --reflect says of one module.
nlohmann::ordered_json reflect(const container::StoredShader& program,
                               const runner::CompiledShader& shader);

nlohmann::ordered_json reflect(const Error& cause);
nlohmann::ordered_json reflect_binding(const Binding& binding);

/// Indented, or on one line. Bytes that are not UTF-8 are replaced.
std::string json_text(const nlohmann::ordered_json& value, bool indented = true);

}  // namespace relane::cli
