// An aquarium. It only writes guest memory and issues commands, and knows nothing of the host.
#pragma once

#include <array>
#include <initializer_list>

#include "console.hpp"

namespace example {

class Game {
 public:
  /// Loads its shaders, meshes and textures into `ram`.
  Game(Ram& ram, std::uint32_t width, std::uint32_t height);

  /// The commands of the next frame, which last until the next call.
  std::span<const Command> next_frame();
  /// Where they draw it, as packed rows of RGBA16.
  std::uint64_t screen() const { return screen_; }

 private:
  std::uint64_t allocate(std::uint64_t bytes);
  template <typename Items>
  std::uint64_t load(const Items& items);
  std::uint64_t load_material(std::uint64_t texture, const std::array<float, 4>& tint);
  void load_sprites();
  void load_school();
  void load_kelp();

  void set(std::uint32_t first, std::initializer_list<std::uint32_t> values);
  void set_shader(std::uint32_t stage, std::uint64_t code, std::uint32_t rsrc2);
  void set_pointer(std::uint32_t first, std::uint64_t address);
  void set_buffer(std::uint32_t first, std::uint64_t address, std::uint32_t records);
  float time() const;
  void set_up_screen();
  void swim();
  void use_sprites();
  void draw_sprite(std::uint64_t placement, std::uint64_t material);
  void draw_kelp(std::uint32_t row);

  Ram& ram_;
  std::uint32_t width_;
  std::uint32_t height_;
  std::uint32_t frame_ = 0;
  std::vector<Command> commands_;

  // All of these are guest addresses.
  std::uint64_t free_ = Ram::kBase;
  struct {
    std::uint64_t swim, fetch, sprite, kelp_local, kelp_hull, kelp_domain, paint;
  } code_{};
  std::uint64_t screen_ = 0;
  std::uint64_t attributes_ = 0;
  std::uint64_t indices_ = 0;
  std::uint64_t backdrop_ = 0;
  std::uint64_t water_texture_ = 0;
  std::uint64_t water_material_ = 0;
  std::uint64_t school_ = 0;
  std::uint64_t currents_ = 0;
  std::vector<std::uint64_t> fish_materials_;
  std::uint64_t fronds_ = 0;
  std::uint64_t factor_ring_ = 0;
  std::array<std::uint64_t, 2> kelp_materials_{};
};

}  // namespace example
