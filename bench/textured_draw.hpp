// A PS4's registers and memory for a two-stage draw with eight textures and six buffers.
#pragma once

#include <cstring>
#include <vector>

#include "isa/descriptors/image.hpp"
#include "isa/descriptors/sampler.hpp"
#include "relane/guest_program.hpp"

namespace relane::bench {

class TexturedDraw final : public GuestMemory {
 public:
  static constexpr u32 kVertexCode = 0x1000, kPixelCode = 0x2000;
  /// Three attributes and constants for the vertex shader, then two more of constants.
  static constexpr u32 kBuffers = 0x3000, kBufferCount = 6;
  static constexpr u32 kImages = 0x3100, kImageCount = 8;
  static constexpr u32 kSampler = 0x3200;
  static constexpr u32 kTable = 0x4000, kTableEntries = 1024;
  static constexpr u32 kData = 0x1'0000, kBytes = 0x10'0000;

  /// With `has_table`, the pixel shader picks its last texture from a table.
  explicit TexturedDraw(bool has_table = false) {
    write(kVertexCode, vertex_shader());
    write(kPixelCode, pixel_shader(has_table));
    for (u32 i = 0; i < kBufferCount; ++i) set_buffer(i, kData + 0x1000 * i, 64);
    for (u32 i = 0; i < kImageCount; ++i) set_image(kImages + 32 * i, kData + 0x100 * i);
    for (u32 i = 0; i < kTableEntries; ++i) set_image(kTable + 32 * i, kData + 0x100 * i);
    write(kSampler, isa::encode_sampler({.linear_mag = true, .linear_min = true}));
    set(Register{0x2c48}, kVertexCode >> 8);
    set(Register{0x2c08}, kPixelCode >> 8);
    for (const u32 user_data : {0x2c4cU, 0x2c0cU}) set(Register{user_data}, kBuffers);
    set(Register{0x2c0e}, kTable);
    for (const Register rsrc1 : {Register::SpiShaderPgmRsrc1Vs, Register::SpiShaderPgmRsrc1Ps})
      set(rsrc1, 0x2c'0087);
    set(Register::SpiShaderPgmRsrc2Vs, 2 << 1);
    set(Register::SpiShaderPgmRsrc2Ps, 4 << 1);
    set(Register::VgtPrimitiveType, 4);
    set(Register::VgtMaxVtxIndx, ~0U);
    set(Register::PaClVteCntl, 0x43f);
    set(Register::PaClClipCntl, 1 << 19 | 1 << 24);
    set(Register::PaSuVtxCntl, 1);
    set(Register::SpiShaderPosFormat, 4);
    set(Register::SpiPsInputEna, 2);
    set(Register::SpiPsInputAddr, 2);
    set(Register::SpiPsInControl, 1);
    set(Register::SpiShaderColFormat, 9);
    set(Register::CbShaderMask, 15);
    set(Register::CbColor0Info, 10 << 2);
  }

  RegisterFile registers() const { return RegisterFile::whole(registers_); }
  void set(Register address, u32 value) { registers_[static_cast<u32>(address)] = value; }

  void set_buffer(u32 index, u32 address, u32 records) {
    const u32 stride = index < 3 ? 16 : 0;
    write(kBuffers + 16 * index, std::array{address, stride << 16, records, 0x7'7facU});
  }
  /// A null one, if `texels` is zero.
  void set_image(u32 at, u32 texels, u32 width = 8) {
    const isa::ImageDescriptor image{
        .address = texels,
        .type = isa::ImageType::D2,
        .format = {isa::DataFormat::D8_8_8_8, isa::NumberFormat::Unorm},
        .extent = {width, 8, 1}};
    write(at, texels != 0 ? isa::encode_image(image, Arch::Ps4) : ImageWords{});
  }

  template <typename Words>
  void write(u32 address, const Words& words) {
    std::memcpy(&bytes_[address], words.data(), words.size() * sizeof(u32));
    for (u32 i = 0; i < words.size(); ++i) ++versions_[(address + 4 * i) >> kPageBits];
  }

  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override {
    if (address > kBytes || out.size() > kBytes - address) return ReadStatus::Unmapped;
    std::memcpy(out.data(), &bytes_[address], out.size());
    bytes_read += out.size();
    return ReadStatus::Ok;
  }
  /// As an emulator that tracks writes to its pages would answer.
  u64 version(u64 address, u64 size) const noexcept override {
    if (!tracks_writes || address + size > kBytes) return 0;
    u64 sum = 1;
    for (u64 page = address >> kPageBits; page << kPageBits < address + size; ++page)
      sum += versions_[page];
    return sum;
  }

  bool tracks_writes = true;
  mutable u64 bytes_read = 0;

 private:
  static constexpr u32 kPageBits = 12;
  static constexpr u32 kLoad4 = 2, kLoad8 = 3, kBufferLoad4 = 10;

  static constexpr u32 scalar_load(u32 op, u32 to, u32 from, u32 byte_offset) {
    return 0xc000'0100 | op << 22 | to << 15 | from / 2 << 9 | byte_offset / 4;
  }
  /// v_add_f32 of four registers. Sources from 256 on are VGPRs.
  static void add4(std::vector<u32>& code, u32 to, u32 from) {
    for (u32 i = 0; i < 4; ++i)
      code.push_back(3U << 25 | (to + i) << 17 | (to + i) << 9 | (from + i));
  }
  /// Adds a buffer's first four constants, often enough to give the shader a usual length.
  static void add_constants(std::vector<u32>& code, u32 buffer, u32 to) {
    code.push_back(scalar_load(kLoad4, 8, 0, 16 * buffer));
    code.push_back(scalar_load(kBufferLoad4, 12, 8, 0));
    for (u32 i = 0; i < 32; ++i) add4(code, to, 12);
  }

  static std::vector<u32> vertex_shader() {
    std::vector<u32> code;
    for (u32 i = 0; i < 3; ++i) {
      code.push_back(scalar_load(kLoad4, 8, 0, 16 * i));
      // buffer_load_format_xyzw v[4 + 4i...], v0, s[8:11], 0 idxen
      code.insert(code.end(), {0xe00c'2000, 0x8002'0000 | (4 + 4 * i) << 8});
    }
    add4(code, 8, 256 + 12);
    add_constants(code, 3, 4);
    code.insert(code.end(), {0xf800'08cf, 0x0706'0504,  // exp pos0 v4, v5, v6, v7 done
                             0xf800'020f, 0x0b0a'0908,  // exp param0 v8, v9, v10, v11
                             0xbf81'0000});
    return code;
  }

  static std::vector<u32> pixel_shader(bool has_table) {
    // s_mov_b32 m0, s4; and attribute 0's x and y into v2 and v3.
    std::vector<u32> code{0xbefc'0304, 0xc808'0000, 0xc809'0001, 0xc80c'0100, 0xc80d'0101};
    code.push_back(scalar_load(kLoad4, 24, 0, kSampler - kBuffers));
    for (u32 i = 0; i < kImageCount; ++i) {
      if (has_table && i + 1 == kImageCount) {
        code.insert(code.end(), {0x7e0a'0502,          // v_readfirstlane_b32 s5, v2
                                 0x8705'ff05, 0x7fe0,  // s_and_b32 s5, s5, 1023 * 32
                                 0xc0c8'0205});        // s_load_dwordx8 s[16:23], s[2:3], s5
      } else {
        code.push_back(scalar_load(kLoad8, 16, 0, kImages - kBuffers + 32 * i));
      }
      // image_sample v[4:7] or v[8:11], v[2:3], s[16:23], s[24:27] dmask:0xf
      code.insert(code.end(), {0xf080'0f00, i == 0 ? 0x00c4'0402U : 0x00c4'0802U});
      if (i != 0) add4(code, 4, 256 + 8);
    }
    add_constants(code, 4, 4);
    add_constants(code, 5, 4);
    code.insert(code.end(), {0xf800'180f, 0x0706'0504, 0xbf81'0000});  // exp mrt0 done vm
    return code;
  }

  std::vector<u32> registers_ = std::vector<u32>(0xd000);
  std::vector<std::byte> bytes_{kBytes};
  std::vector<u32> versions_ = std::vector<u32>(kBytes >> kPageBits);
};

}  // namespace relane::bench
