#pragma once

#include <optional>

#include "container/container.hpp"
#include "support/bytes.hpp"

// The readers behind load(), one for each binary Format.
namespace relane::container {

Result<Container> load_code_object(Bytes file, const Options& options);

std::optional<u32> find_ps4_footer(Bytes code);
Result<Container> load_ps4_code(Bytes file, const Options& options);

std::optional<u32> find_ps4_header(Bytes file);
Result<Container> load_ps4_binary(Bytes file, const Options& options);

bool has_ps5_header(Bytes file);
Result<Container> load_ps5_binary(Bytes file, const Options& options);

/// The file's architecture, or the user's if that is a dialect of it.
Result<Arch> agree_on_arch(Arch in_file, const Options& options);

}  // namespace relane::container
