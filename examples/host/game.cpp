#include "game.hpp"

#include <bit>
#include <cmath>
#include <functional>
#include <numbers>

#include "shader_words.hpp"

namespace example {
namespace {

using Float4 = std::array<float, 4>;
using BufferDescriptor = std::array<std::uint32_t, 4>;

constexpr std::uint32_t kFish = 320;
constexpr std::uint32_t kFrondsInRow = 16;
constexpr std::uint32_t kCurrentsSide = 128;
constexpr std::uint32_t kTextureSide = 64;
constexpr float kTurn = 2 * std::numbers::pi_v<float>;

/// 16 VGPRs and 32 SGPRs, with f32 denormals flushed and DX10_CLAMP.
constexpr std::uint32_t kRsrc1 = 3 | 3 << 6 | 0xc0 << 12 | 1 << 21;
/// From a stage's PGM_LO.
constexpr std::uint32_t kUserData = 4;
constexpr std::uint32_t kSelectXyzw = 0xfac;

constexpr std::uint32_t low(std::uint64_t value) { return static_cast<std::uint32_t>(value); }
constexpr std::uint32_t bits(float value) { return std::bit_cast<std::uint32_t>(value); }
constexpr std::uint32_t user_sgprs(std::uint32_t count) { return count << 1; }

enum class Format : std::uint32_t { Float = 4 << 3 | 7, Snorm16x2 = 5 << 3 | 1, Unorm8x2 = 3 << 3 };

BufferDescriptor buffer_descriptor(std::uint64_t address, std::uint32_t stride,
                                   std::uint32_t records, Format format = Format::Float) {
  return {low(address), low(address >> 32) | stride << 16, records,
          static_cast<std::uint32_t>(format) << 12 | kSelectXyzw};
}

float share(std::uint32_t part, std::uint32_t whole) {
  return static_cast<float>(part) / static_cast<float>(whole);
}

/// Spreads its answers for one `seed` evenly from 0 to 1.
float scatter(std::uint32_t index, std::uint32_t seed) {
  return static_cast<float>(std::fmod((index + 1) * std::sqrt(seed), 1));
}

// Textures, with their colours multiplied by their alpha.

std::vector<std::uint16_t> texels_of(const std::function<Float4(float u, float v)>& paint) {
  std::vector<std::uint16_t> texels;
  for (std::uint32_t y = 0; y < kTextureSide; ++y) {
    for (std::uint32_t x = 0; x < kTextureSide; ++x) {
      for (const float channel : paint(share(x, kTextureSide - 1), share(y, kTextureSide - 1)))
        texels.push_back(static_cast<std::uint16_t>(std::lround(0xffff * channel)));
    }
  }
  return texels;
}

Float4 grey(float shade, float alpha) {
  alpha = std::clamp(alpha, 0.F, 1.F);
  return {shade * alpha, shade * alpha, shade * alpha, alpha};
}

Float4 paint_water(float u, float v, float time) {
  const float rays =
      0.05F * (1 - v) * std::sin(kTurn * (5 * u + v)) * std::sin(kTurn * 2 * (u + time));
  return {0.2F - 0.18F * v + rays, 0.62F - 0.48F * v + rays, 0.78F - 0.48F * v + rays, 1};
}

float fish_alpha(float u, float v) {
  const float body = 1 - std::hypot((u - 0.6F) / 0.36F, (v - 0.5F) / 0.42F);
  const float tail = std::min(4 * (u - 0.04F), 2 * (0.42F - u - std::abs(v - 0.5F)));
  return 6 * std::max(body, tail);
}

Float4 paint_plain_fish(float u, float v) {
  const float eye = std::min(std::hypot(u - 0.8F, (v - 0.42F) / 2) * 20, 1.F);
  return grey((0.7F + 0.3F * v) * eye, fish_alpha(u, v));
}

Float4 paint_striped_fish(float u, float v) {
  return grey(0.75F + 0.25F * std::sin(kTurn * 4 * u), fish_alpha(u, v));
}

Float4 paint_frond(float u, float v) {
  const float half_width = (0.38F + 0.08F * std::sin(kTurn * 7 * v)) * std::sqrt(1 - v * v * v);
  return grey(0.55F + 0.45F * v, 6 * (half_width - 0.08F - std::abs(u - 0.5F)));
}

}  // namespace

Game::Game(Ram& ram, std::uint32_t width, std::uint32_t height)
    : ram_(ram), width_(width), height_(height) {
  using namespace shaders;
  code_ = {load(kSwim),     load(kFetch),      load(kSprite), load(kKelpLocal),
           load(kKelpHull), load(kKelpDomain), load(kPaint)};
  load_sprites();
  load_school();
  load_kelp();
  screen_ = allocate(kTexelBytes * width * height);
}

std::uint64_t Game::allocate(std::uint64_t bytes) {
  const std::uint64_t address = free_;
  free_ += (bytes + 255) / 256 * 256;
  if (!Ram::holds(address, bytes)) throw std::length_error("the game is out of memory");
  return address;
}

template <typename Items>
std::uint64_t Game::load(const Items& items) {
  const auto bytes = std::as_bytes(std::span(items));
  const std::uint64_t address = allocate(bytes.size());
  ram_.write(address, bytes);
  return address;
}

std::uint64_t Game::load_material(std::uint64_t texture, const Float4& tint) {
  constexpr std::uint32_t kLast = kTextureSide - 1;
  constexpr std::uint32_t kRgba16 = 12 << 20;
  constexpr std::uint32_t kLinear2d = 8 << 20 | 9U << 28;
  constexpr std::uint32_t kClamp = 2 | 2 << 3;
  constexpr std::uint32_t kBilinear = 1 << 20 | 1 << 22;
  struct Material {
    std::array<std::uint32_t, 8> image;
    std::array<std::uint32_t, 4> sampler;
    Float4 tint;
  };
  return load(std::array{Material{
      {low(texture >> 8), kRgba16, kLast | kLast << 14, kLinear2d | kSelectXyzw, kLast << 13},
      {kClamp, 0, kBilinear},
      tint}});
}

void Game::load_sprites() {
  struct Vertex {
    std::int16_t x, y;
    std::uint8_t u, v;
    std::uint16_t padding;
  };
  constexpr std::int16_t kOne = 0x7fff;
  const Vertex corners[] = {
      {-kOne, -kOne, 0, 0}, {kOne, -kOne, 255, 0}, {-kOne, kOne, 0, 255}, {kOne, kOne, 255, 255}};
  const std::uint64_t mesh = load(corners);
  attributes_ = load(std::array{buffer_descriptor(mesh, sizeof(Vertex), 4, Format::Snorm16x2),
                                buffer_descriptor(mesh + 4, sizeof(Vertex), 4, Format::Unorm8x2)});
  indices_ = load(std::array<std::uint16_t, 6>{0, 1, 2, 2, 1, 3});
  backdrop_ = load(Float4{0.5, 0.5, 1, 1});
  water_texture_ = allocate(kTexelBytes * kTextureSide * kTextureSide);
  water_material_ = load_material(water_texture_, {1, 1, 1, 1});
}

void Game::load_school() {
  const std::uint64_t skins[] = {load(texels_of(paint_plain_fish)),
                                 load(texels_of(paint_striped_fish))};
  const Float4 tints[] = {{1, 0.55, 0.15}, {1, 0.9, 0.3}, {0.85, 0.95, 1}};
  std::vector<Float4> placements;
  for (std::uint32_t fish = 0; fish < kFish; ++fish) {
    const float nearness = std::pow(share(fish, kFish), 4.F);
    const float size = 0.025F + 0.05F * nearness;
    placements.push_back({scatter(fish, 2), scatter(fish, 3), fish % 5 < 3 ? size : -size, size});
    const float alpha = 0.35F + 0.65F * nearness;
    const Float4& tint = tints[fish % 3];
    fish_materials_.push_back(
        load_material(skins[fish % 2], {tint[0] * alpha, tint[1] * alpha, tint[2] * alpha, alpha}));
  }
  school_ = load(placements);

  std::vector<float> currents;
  for (std::uint32_t y = 0; y < kCurrentsSide; ++y) {
    for (std::uint32_t x = 0; x < kCurrentsSide; ++x) {
      currents.push_back(0.001F * std::sin(2 * kTurn * share(y, kCurrentsSide)));
      currents.push_back(0.002F * std::cos(3 * kTurn * share(x, kCurrentsSide)));
    }
  }
  currents_ = load(currents);
}

void Game::load_kelp() {
  std::vector<Float4> fronds;
  for (std::uint32_t frond = 0; frond < 2 * kFrondsInRow; ++frond) {
    const float height = (frond < kFrondsInRow ? 0.8F : 0.3F) + 0.6F * scatter(frond, 7);
    fronds.push_back({2 * scatter(frond, 2) - 1.05F, height, 0.1F, scatter(frond, 11)});
  }
  fronds_ = load(fronds);
  factor_ring_ = allocate(Ram::kPageBytes);
  const std::uint64_t leaf = load(texels_of(paint_frond));
  kelp_materials_ = {load_material(leaf, {0.02, 0.25, 0.2, 0.7}),
                     load_material(leaf, {0.15, 0.6, 0.25, 1})};
}

void Game::set(std::uint32_t first, std::initializer_list<std::uint32_t> values) {
  for (const std::uint32_t value : values) commands_.emplace_back(SetRegister{first++, value});
}

void Game::set_shader(std::uint32_t stage, std::uint64_t code, std::uint32_t rsrc2) {
  constexpr std::uint32_t kAllIds = 3 << 24;
  const bool has_ids = stage == reg::kSpiShaderPgmLoVs || stage == reg::kSpiShaderPgmLoLs;
  set(stage, {low(code >> 8), low(code >> 40), kRsrc1 | (has_ids ? kAllIds : 0), rsrc2});
}

void Game::set_pointer(std::uint32_t first, std::uint64_t address) {
  set(first, {low(address), low(address >> 32)});
}

void Game::set_buffer(std::uint32_t first, std::uint64_t address, std::uint32_t records) {
  for (const std::uint32_t word : buffer_descriptor(address, sizeof(Float4), records))
    set(first++, {word});
}

/// From 0 to 1, and round again.
float Game::time() const { return share(frame_ % 64, 64); }

void Game::set_up_screen() {
  const std::uint32_t half_width = bits(share(width_, 2));
  const std::uint32_t half_height = bits(share(height_, 2));
  set(reg::kPaScScreenScissorBr, {width_ | height_ << 16});
  set(reg::kPaClVportXscale, {half_width, half_width, half_height, half_height, bits(1), 0});
  set(reg::kPaClVteCntl, {0x43f});     // Positions are in clip space,
  set(reg::kPaClClipCntl, {1 << 19});  // with depth from 0 to w.
  set(reg::kPaSuVtxCntl, {1});         // Pixels' centres are at halves.
  set(reg::kVgtMaxVtxIndx, {~0U});
  set(reg::kSpiShaderPosFormat, {4});  // Four floats.

  set_shader(reg::kSpiShaderPgmLoPs, code_.paint, user_sgprs(2));
  set(reg::kSpiPsInputEna, {2, 2});    // Perspective weights at the centre, and their place.
  set(reg::kSpiPsInControl, {1});      // One attribute.
  set(reg::kSpiShaderColFormat, {4});  // Four halves.
  set(reg::kCbShaderMask, {0xf});
  set(reg::kCbColor0Base, {low(screen_ >> 8)});
  set(reg::kCbColor0Info, {reg::kRgba16Target});
}

void Game::swim() {
  constexpr std::uint32_t kGroupIdX = 1 << 7;
  set(reg::kComputePgmLo, {low(code_.swim >> 8), low(code_.swim >> 40)});
  set(reg::kComputePgmRsrc1, {kRsrc1, user_sgprs(6) | kGroupIdX});
  set(reg::kComputeNumThreadX, {64, 1, 1});
  set_buffer(reg::kComputeUserData0, school_, kFish);
  set_pointer(reg::kComputeUserData0 + 4, currents_);
  commands_.emplace_back(Dispatch{kFish / 64});
  commands_.emplace_back(Barrier{});
}

void Game::use_sprites() {
  set(reg::kVgtShaderStagesEn, {0});
  set(reg::kVgtPrimitiveType, {4});  // Triangles.
  set_shader(reg::kSpiShaderPgmLoVs, code_.sprite, user_sgprs(6));
  set_pointer(reg::kSpiShaderPgmLoVs + kUserData, code_.fetch);
  set_pointer(reg::kSpiShaderPgmLoVs + kUserData + 2, attributes_);
}

void Game::draw_sprite(std::uint64_t placement, std::uint64_t material) {
  set_pointer(reg::kSpiShaderPgmLoVs + kUserData + 4, placement);
  set_pointer(reg::kSpiShaderPgmLoPs + kUserData, material);
  commands_.emplace_back(Draw{6, indices_});
}

void Game::draw_kelp(std::uint32_t row) {
  constexpr std::uint32_t kOneBlockOfLds = 1 << 7;
  set(reg::kVgtShaderStagesEn, {0x45});              // LS, HS, and a domain shader on VS.
  set(reg::kVgtPrimitiveType, {9});                  // Patches,
  set(reg::kVgtLsHsConfig, {8 | 1 << 8 | 1 << 14});  // eight to a group, of one control point.
  set(reg::kVgtTfParam, {0x42});                     // Quads, cut evenly into triangles.
  set(reg::kVgtHosMaxTessLevel, {bits(64)});

  set_shader(reg::kSpiShaderPgmLoLs, code_.kelp_local, user_sgprs(4) | kOneBlockOfLds);
  set_buffer(reg::kSpiShaderPgmLoLs + kUserData, fronds_ + sizeof(Float4) * kFrondsInRow * row,
             kFrondsInRow);
  set_shader(reg::kSpiShaderPgmLoHs, code_.kelp_hull, user_sgprs(4));
  const BufferDescriptor ring = buffer_descriptor(factor_ring_, 0, Ram::kPageBytes);
  set(reg::kSpiShaderPgmLoHs + kUserData, {ring[0], ring[1], ring[2], ring[3]});
  set_shader(reg::kSpiShaderPgmLoVs, code_.kelp_domain, user_sgprs(1));
  set(reg::kSpiShaderPgmLoVs + kUserData, {bits(time())});
  set_pointer(reg::kSpiShaderPgmLoPs + kUserData, kelp_materials_[row]);
  commands_.emplace_back(Draw{kFrondsInRow});
}

std::span<const Command> Game::next_frame() {
  // The CPU repaints one texture, which the emulator's caches must notice.
  const auto water = texels_of([this](float u, float v) { return paint_water(u, v, time()); });
  ram_.write(water_texture_, std::as_bytes(std::span(water)));

  commands_.clear();
  swim();
  set_up_screen();

  set(reg::kCbBlend0Control, {0});
  use_sprites();
  draw_sprite(backdrop_, water_material_);

  set(reg::kCbBlend0Control, {reg::kBlendOver});
  draw_kelp(0);
  use_sprites();
  for (std::uint32_t fish = 0; fish < kFish; ++fish)
    draw_sprite(school_ + sizeof(Float4) * fish, fish_materials_[fish]);
  draw_kelp(1);

  ++frame_;
  return commands_;
}

}  // namespace example
