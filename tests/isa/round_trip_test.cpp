// llvm-mc is the judge of encodings: what it assembles, we disassemble to text that it assembles
// to the same bytes.

#include <gtest/gtest.h>

#include <fstream>
#include <set>
#include <sstream>
#include <string>

#include "harness/assemble.hpp"
#include "isa/decoder.hpp"
#include "isa/disassembler.hpp"
#include "support/bytes.hpp"

namespace relane::isa {
namespace {

std::string read_listing(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(RELANE_TESTS_DIR "/isa/" + name).rdbuf();
  return text.str();
}

std::vector<std::string> instruction_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty() && line[0] != ';') lines.push_back(line);
  }
  return lines;
}

std::vector<Instruction> decode_all(Bytes code, Dialect dialect) {
  std::vector<Instruction> decoded;
  for (u32 offset = 0; offset < code.size(); offset = decoded.back().next_offset()) {
    const auto instruction = decode(code, offset, dialect);
    if (!instruction) {
      ADD_FAILURE() << describe(instruction.error());
      break;
    }
    decoded.push_back(*instruction);
  }
  return decoded;
}

class OpcodeList : public testing::TestWithParam<Arch> {};

TEST_P(OpcodeList, EveryMnemonicKeepsItsNameAndBytes) {
  const Arch arch = GetParam();
  const std::string source = read_listing("opcodes/" + std::string(arch_name(arch)) + ".s");
  const std::vector<std::string> lines = instruction_lines(source);
  const std::vector<std::byte> code = test::assemble(source, arch);
  const std::vector<Instruction> decoded = decode_all(code, {arch, 64});
  ASSERT_EQ(decoded.size(), lines.size());

  std::string text;
  std::set<Opcode> seen;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string line = disassemble(decoded[i]);
    EXPECT_EQ(line.substr(0, line.find(' ')), lines[i].substr(0, lines[i].find(' ')));
    seen.insert(decoded[i].opcode);
    text += line + '\n';
  }
  EXPECT_TRUE(test::assemble(text, arch) == code);
  for (u32 i = 0; i < kOpcodeCount; ++i) {
    const auto opcode = static_cast<Opcode>(i);
    EXPECT_EQ(exists_on(opcode, arch), seen.contains(opcode)) << mnemonic(opcode);
  }
}

INSTANTIATE_TEST_SUITE_P(Isa, OpcodeList,
                         testing::Values(Arch::Gfx700, Arch::Gfx1013, Arch::Gfx1030),
                         [](const auto& test) { return std::string(arch_name(test.param)); });

}  // namespace
}  // namespace relane::isa
