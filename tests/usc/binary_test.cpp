#include "usc/binary.hpp"

#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include "usc/samples.hpp"

namespace relane::usc {
namespace {

/// The groups of a listing. Mesa writes r[2] for one register of an array; the bytes just say r2.
std::vector<std::string> listed_groups(const std::string& listing) {
  std::vector<std::string> groups;
  std::istringstream lines(listing);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('\t')) continue;
    line = line.substr(0, line.find("  //"));
    if (const size_t at = line.find("=r["); at != std::string::npos && line[at + 4] == ']') {
      line.erase(at + 4, 1).erase(at + 2, 1);
    }
    groups.push_back(line);
  }
  return groups;
}

TEST(UscBinary, MesasBytesDecodeToMesasListings) {
  for (const std::string name : kSampleNames) {
    const Result<DecodedProgram> program = decode(sample_bytes(name));
    ASSERT_TRUE(program) << describe(program.error());
    ASSERT_FALSE(program->groups.empty());
    EXPECT_EQ(listed_groups(disassemble(*program)), listed_groups(sample_text(name + ".txt")));
  }
}

TEST(UscBinary, MesasBytesEncodeBackUnchanged) {
  for (const std::string name : kSampleNames) {
    const DecodedProgram program = decode(sample_bytes(name)).value();
    std::vector<std::byte> bytes;
    for (const Group& group : program.groups) ASSERT_TRUE(encode(group, bytes));
    EXPECT_EQ(bytes, sample_bytes(name)) << name;
  }
}

TEST(UscBinary, TruncatedCodeIsAnErrorWithItsOffset) {
  std::vector<std::byte> bytes = sample_bytes("scale.vert");
  bytes.resize(15);
  const Result<DecodedProgram> program = decode(bytes);
  ASSERT_FALSE(program);
  EXPECT_EQ(describe(program.error()), "the code ends inside a USC group (at offset 0xa)");
}

TEST(UscBinary, AnOperandThatNoFormHoldsIsAnError) {
  Group group = decode(sample_bytes("scale.vert")).value().groups[8];
  group.sources[1] = Register{Bank::Shared, 0};  // s1 has two bits for its bank.
  std::vector<std::byte> bytes;
  EXPECT_FALSE(encode(group, bytes));
  EXPECT_TRUE(bytes.empty());
}

TEST(UscBinary, WhateverDecodesKeepsItsMeaningThroughTheEncoder) {
  std::mt19937 random(1);
  const std::vector<std::byte> sample = sample_bytes("varying.frag");
  const std::vector<u32> offsets = decode(sample).value().offsets;
  u32 accepted = 0;
  for (u32 trial = 0; trial < 4000; ++trial) {
    const size_t index = random() % (offsets.size() - 1);
    std::vector<std::byte> bytes(sample.begin() + offsets[index],
                                 sample.begin() + offsets[index + 1]);
    for (u32 i = 0; i < 2; ++i) bytes[random() % bytes.size()] ^= std::byte(1 << random() % 8);
    const Result<DecodedProgram> program = decode(bytes);
    if (!program) continue;
    ++accepted;
    const Group& group = program->groups[0];
    std::vector<std::byte> again;
    ASSERT_TRUE(encode(group, again)) << disassemble(group);
    ASSERT_EQ(disassemble(decode(again).value().groups[0]), disassemble(group));
  }
  EXPECT_GT(accepted, 500U);
}

TEST(UscBinary, ConstantRegistersAreFoundByValue) {
  EXPECT_EQ(find_constant(0x3f000000), (Register{Bank::Special, 75}));  // As in varying.frag.
  EXPECT_EQ(find_constant(0x3e800000), (Register{Bank::Special, 76}));
  EXPECT_EQ(find_constant(0x3f400000), std::nullopt);
  EXPECT_EQ(constant_value(kAllOnes), ~0U);
  EXPECT_EQ(constant_value(kSignBit), 0x80000000);
  EXPECT_EQ(constant_value(pixel_output(0)), std::nullopt);
}

}  // namespace
}  // namespace relane::usc
