#include "front/find_program.hpp"

#include <algorithm>
#include <tuple>

#include "front/hasher.hpp"
#include "isa/launch/given_registers.hpp"
#include "isa/launch/register_names.hpp"
#include "support/error.hpp"

namespace relane {
namespace front {
namespace {

/// Which of the guest's channels each channel in memory takes, by CB_COLOR_INFO.
TargetSwizzle swizzle_of(const isa::GivenRegisters& registers, u32 target) {
  using namespace isa::fields::CB_COLOR_INFO;
  // By the number of channels, and then by COMP_SWAP.
  constexpr TargetSwizzle kSwaps[4][4] = {{{}, {{1, 0, 2, 3}}, {{2, 1, 0, 3}}, {{3, 1, 2, 3}}},
                                          {{}, {{0, 3, 2, 3}}, {{1, 0, 2, 3}}, {{3, 0, 2, 3}}},
                                          {{}, {{0, 1, 3, 3}}, {{2, 1, 0, 3}}, {{3, 1, 0, 3}}},
                                          {{}, {{2, 1, 0, 3}}, {{3, 2, 1, 0}}, {{3, 0, 1, 2}}}};
  // By FORMAT.
  constexpr std::array<u8, 32> kChannels{4, 1, 1, 2, 1, 2, 3, 3, 4, 4, 4, 2, 4, 4, 4, 4,
                                         3, 4, 4, 4, 2, 2, 2, 4, 3, 4, 4, 4, 4, 4, 4, 4};
  const u32 swap = registers.get(COMP_SWAP.of(cb_color_info(target)));
  if (swap == 0) return {};
  return kSwaps[kChannels[registers.get(FORMAT.of(cb_color_info(target)))] - 1][swap];
}

std::vector<RegisterValue> values_in(Arch arch, const RegisterFile& file, const StageSlots& slots) {
  std::vector<RegisterValue> values;
  if (slots.indirect() != 0) values.push_back({Register::DrawIndirect, slots.indirect()});
  for (const Register address : isa::registers_of(arch)) {
    for (const u32 value : register_in(file, address)) values.push_back({address, value});
  }
  return values;
}

/// Where a merged stage's second half is. Code without a jump has no use for that, and so does not
/// depend on where it lies.
bool is_second_half_address(RegisterValue each) {
  using enum Register;
  return each.address == SpiShaderPgmLoGs || each.address == SpiShaderPgmHiGs ||
         each.address == SpiShaderPgmLoHs || each.address == SpiShaderPgmHiHs;
}

/// Reads what lifting will, beyond the launch.
void read_late_registers(const Shader& shader, const isa::Launch& launch, u64 attributes) {
  for (u32 attribute = 0; attribute < isa::kAttributeCount; ++attribute) {
    // Each channel's each half. Lifting reports what is refused here.
    for (u32 half = 0; half < 8 && test_bit(attributes, attribute); ++half)
      std::ignore = isa::find_attribute(shader, attribute, half / 2, half % 2 != 0);
  }
  if (launch.graphics.vertex.ngg && launch.graphics.geometry.has_shader)
    isa::GivenRegisters(shader).get(isa::fields::GE_NGG_SUBGRP_CNTL::PRIM_AMP_FACTOR);
}

class ProgramFinder {
 public:
  ProgramFinder(Arch arch, FloatPolicy floats, const StageSlots& slots, const RegisterFile& file,
                const GuestMemory& memory)
      : settings_{.arch = arch, .float_policy = floats},
        file_(file),
        memory_(memory),
        values_(values_in(arch, file, slots)),
        without_addresses_(values_) {
    std::erase_if(without_addresses_, is_second_half_address);
  }

  FoundProgram run(const StageSlots& slots) && {
    for (const StageSlot& slot : slots.all()) {
      if (auto added = add_part(slot); !added) {
        found_.failure = std::move(added.error());
        found_.failure->part = static_cast<u32>(parts_.size());
        break;
      }
    }
    for (const auto& [address, mask] : log_.masks()) {
      const u32 value =
          address == Register::DrawIndirect ? slots.indirect() : register_or(file_, address, 0);
      found_.read_bits.push_back({address, mask, value & mask});
    }
    if (!found_.failure) store();
    return std::move(found_);
  }

 private:
  Result<void> add_part(const StageSlot& slot) {
    constexpr std::array<std::byte, 4> kSomeCode{};
    Shader shader = settings_;
    shader.stage = slot.stage;
    shader.code = kSomeCode;
    shader.registers = without_addresses_;
    shader.user_data = slot.user_data;
    const isa::GivenRegisters given(shader);
    const u32 targets = slot.stage == Stage::Pixel ? given.get(Register::CbShaderMask, ~0U) : 0;
    for (u32 target = 0; target < shader.target_swizzles.size(); ++target) {
      if (bit_field(targets, 4 * target, 4) != 0)
        shader.target_swizzles[target] = swizzle_of(given, target);
    }
    auto launch = isa::describe_launch(shader);
    if (!launch) return pass_on(launch);
    FoundCode& code = found_.code.emplace_back();
    auto measured = find_code(slot.code_address, shader, *launch, memory_, code);
    if ((!measured || code.jumps) && launch->first_user_sgpr != 0) {
      shader.registers = values_;
      launch = isa::describe_launch(shader);
      if (!launch) return pass_on(launch);
      measured = find_code(slot.code_address, shader, *launch, memory_, code = {});
    }
    if (!measured) return measured;
    shader.code = code.bytes;
    read_late_registers(shader, *launch, code.attributes);
    parts_.push_back(embedding::OwnedShader::copy_of(shader));
    return {};
  }

  void store() {
    Hasher hasher;
    hasher.add(settings_.arch, settings_.float_policy, static_cast<u32>(parts_.size()));
    hasher.add_list(found_.read_bits);
    embedding::RecordingMemory called(&memory_);
    for (size_t i = 0; i < parts_.size(); ++i) {
      embedding::OwnedShader& part = parts_[i];
      part.registers.clear();
      for (const RegisterBits& bits : found_.read_bits)
        part.registers.push_back({bits.address, bits.value});
      hasher.add(part.settings.stage);
      hasher.add_list(part.code);
      for (const lift::CalledCode& code : found_.code[i].called) {
        hasher.add(code.user_data ? *code.user_data : code.address);
        hasher.add_list(code.bytes);
        std::vector<std::byte> copy(code.bytes.size());
        called.read(code.address, copy);
      }
    }
    found_.identity = hasher.value();
    found_.stored = {.shader = std::move(parts_.front()),
                     .memory = called.finish().value_or(std::vector<embedding::Excerpt>()),
                     .is_program = true,
                     .later_parts = {parts_.begin() + 1, parts_.end()}};
  }

  isa::RegisterLog log_;
  Shader settings_;
  const RegisterFile& file_;
  const GuestMemory& memory_;
  std::vector<RegisterValue> values_;
  std::vector<RegisterValue> without_addresses_;
  std::vector<embedding::OwnedShader> parts_;
  FoundProgram found_;
};

}  // namespace

Result<void> check_arch(Arch arch) {
  if (isa::is_known(arch)) return {};
  return fail(ErrorKind::InvalidInput, "unknown architecture {}", static_cast<u32>(arch));
}

FoundProgram find_program(Arch arch, FloatPolicy floats, const StageSlots& slots,
                          const RegisterFile& file, const GuestMemory& memory) {
  return ProgramFinder(arch, floats, slots, file, memory).run(slots);
}

}  // namespace front

Result<GuestProgram> find_program(Arch arch, CommandKind kind, const RegisterFile& registers,
                                  const GuestMemory& memory, const Draw& command) {
  if (const auto known = front::check_arch(arch); !known) return pass_on(known);
  const front::StageSlots slots(arch, kind, registers, command);
  front::FoundProgram found = front::find_program(arch, {}, slots, registers, memory);
  if (found.failure) return tl::unexpected(*std::move(found.failure));

  const auto parts =
      std::make_shared<std::vector<embedding::OwnedShader>>(std::move(found.stored.later_parts));
  parts->insert(parts->begin(), std::move(found.stored.shader));
  GuestProgram program{
      .read_bits = std::move(found.read_bits), .identity = found.identity, .storage = parts};
  std::vector<RegisterValue> values = front::values_in(arch, registers, slots);
  std::erase_if(values, [&](RegisterValue each) {
    return front::is_second_half_address(each) &&
           std::ranges::count(program.read_bits, each.address, &RegisterBits::address) == 0;
  });
  for (embedding::OwnedShader& part : *parts) {
    part.registers = values;
    front::StageSlot slot = slots.all()[program.parts.size()];
    slot.user_data = part.user_data;
    program.parts.push_back(part.view());
    program.draws.push_back(front::draw_of(slot, command, part.registers));
  }
  return program;
}

}  // namespace relane
