#include "cli/many_files.hpp"

#include <map>

#include "runner/failure.hpp"

namespace relane::cli {

namespace fs = std::filesystem;

std::vector<std::pair<fs::path, fs::path>> list_sources(const CompileCommand& command) {
  std::map<fs::path, fs::path> sources;
  const bool takes_spirv = command.target == Target::Usc;
  const auto add = [&](const fs::path& name, const fs::path& file) {
    const auto [other, fresh] = sources.emplace(name, file);
    if (fresh || other->second == file) return;
    throw UsageError(
        fmt::format("{} and {} would have the same output; compile a folder above both",
                    other->second.string(), file.string()));
  };
  for (const fs::path& given : command.files) {
    if (!fs::is_directory(given)) {
      add(given.filename(), given);
      continue;
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(given)) {
      if (!entry.is_regular_file() || (entry.path().extension() == ".spv") != takes_spirv) continue;
      add(entry.path().lexically_relative(given), entry.path());
    }
  }
  if (sources.empty()) {
    runner::refuse("there are no {}files in {}", takes_spirv ? ".spv " : "",
                   command.files[0].string());
  }
  return {sources.begin(), sources.end()};
}

}  // namespace relane::cli
