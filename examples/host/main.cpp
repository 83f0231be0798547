// A small emulator of a console like the PS4, running a game of its own. docs/embedding.md follows
// it.
//
//     example_host [FOLDER]
//
// With a folder, it saves each frame there as a picture, and keeps its shader cache there.

#include <cstdio>
#include <fstream>

#include "emulator.hpp"
#include "game.hpp"

namespace {

constexpr std::uint32_t kWidth = 640;
constexpr std::uint32_t kHeight = 360;
constexpr int kFrames = 16;

void save_picture(const std::filesystem::path& path, std::span<const std::byte> texels) {
  std::ofstream file(path, std::ios::binary);
  file << "P6 " << kWidth << ' ' << kHeight << " 255\n";
  for (std::size_t at = 0; at < texels.size(); at += example::kTexelBytes) {
    for (const std::size_t high_byte : {1, 3, 5})
      file.put(static_cast<char>(texels[at + high_byte]));
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

relane::ShaderCache load_shaders(const std::filesystem::path& path) {
  auto cache = relane::ShaderCache::load(path);
  if (!cache) throw std::runtime_error(relane::describe(cache.error()));
  return *std::move(cache);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 2 || (argc == 2 && argv[1][0] == '-'))
    throw std::runtime_error("usage: example_host [FOLDER]");
  const bool saves = argc == 2;
  const std::filesystem::path folder = saves ? argv[1] : "";
  const std::filesystem::path cache_file = folder / "shaders.cache";
  if (saves) std::filesystem::create_directories(folder);

  example::Gpu gpu;
  example::Ram ram;
  example::Game game(ram, kWidth, kHeight);
  example::Emulator emulator(gpu, ram, relane::OnMiss::UseGeneric,
                             saves ? load_shaders(cache_file) : relane::ShaderCache());
  for (int frame = 0; frame < kFrames; ++frame) {
    emulator.run(game.next_frame());
    if (!saves) continue;
    save_picture(folder / ((frame < 10 ? "frame0" : "frame") + std::to_string(frame) + ".ppm"),
                 ram.view(game.screen(), example::kTexelBytes * kWidth * kHeight));
  }
  if (saves) emulator.save_shaders(cache_file);

  const example::Statistics counts = emulator.statistics();
  std::printf("%d frames on %s\n", kFrames, gpu.name().c_str());
  std::printf("%u draws and %u dispatches with %zu pipelines; %u used a generic one\n",
              counts.draws, counts.dispatches, counts.pipelines, counts.generic);
  std::printf("%u pages faulted in; %u batches run again\n", counts.pages_faulted_in,
              counts.reruns);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
