// The bit layouts that the encoder and the decoder share.
#pragma once

#include <span>
#include <string_view>

#include "usc/isa.hpp"

namespace relane::usc {

/// The pieces that a group's bytes are made of.
enum class Part : u8 {
  MainHeader,
  BitwiseHeader,
  ControlHeader,
  Arithmetic,
  Pack,
  Test,
  Move,
  BackEnd,
  Bitwise0,
  Bitwise1,
  Bitwise2,
  Control,
  OneSource,
  TwoSources,
  ThreeSources,
  Routing,
  OneResult,
  TwoResults,
};

struct Bytes {
  u64 bits = 0;  ///< The first byte is the lowest.
  u32 size = 0;
};

/// The shortest form of `part` that holds the operation, if any does.
std::optional<Bytes> write_form(Part part, const Operation& operation);

struct Match {
  Operation operation;
  u32 size = 0;
};

/// The form of `part` that `bytes` start with. `wanted` narrows the search to one opcode.
std::optional<Match> read_form(Part part, std::span<const std::byte> bytes,
                               std::optional<Opcode> wanted = std::nullopt);

std::string_view mnemonic(Opcode opcode);

constexpr Part part_of(Unit unit, Phase phase) {
  constexpr std::array kMain{Part::Arithmetic, Part::Arithmetic, Part::Pack,
                             Part::Test,       Part::Move,       Part::BackEnd};
  constexpr std::array kBitwise{Part::Bitwise0, Part::Bitwise1, Part::Bitwise2};
  if (unit == Unit::Control) return Part::Control;
  return unit == Unit::Main ? kMain[phase] : kBitwise[phase % kBitwise.size()];
}

/// By a main header's `Phases`: bit 0 for phase 0, then phase 1, phase 2 and the back end.
inline constexpr std::array<u8, 8> kMainPhases{0b0001, 0b0100, 0b1000, 0b0011,
                                               0b0101, 0b0111, 0b1101, 0b1111};
/// By `Through`, the source that it names.
inline constexpr std::array<u8, 6> kThroughSources{0, 3, 4, 5, 1, 2};

struct OperandFields {
  Field bank;
  Field index;
};
inline constexpr std::array<OperandFields, 3> kOperandFields{
    {{Field::Bank0, Field::Index0}, {Field::Bank1, Field::Index1}, {Field::Bank2, Field::Index2}}};

/// A control group's header names its operation, but for which of the mask operations it is.
constexpr bool is_mask_operation(Opcode opcode) {
  return opcode >= Opcode::MaskStart && opcode <= Opcode::MaskEnd;
}

}  // namespace relane::usc
