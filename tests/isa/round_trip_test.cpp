// llvm-mc is the judge of encodings: what it assembles, we disassemble to text that it assembles
// to the same bytes.

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <string>

#include "container/container.hpp"
#include "harness/assemble.hpp"
#include "harness/generation.hpp"
#include "isa/decode/decoder.hpp"
#include "isa/operand_numbers.hpp"
#include "isa/text/assemblable.hpp"
#include "isa/text/disassembler.hpp"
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
  for (u32 offset = 0; offset < code.size();) {
    if (test::is_gfx10(dialect.arch) && load_le<u32>(code, offset) == 0) {  // A linker's padding.
      offset += 4;
      continue;
    }
    const auto instruction = decode(code, offset, dialect);
    if (!instruction) {
      ADD_FAILURE() << describe(instruction.error());
      break;
    }
    decoded.push_back(*instruction);
    offset = instruction->next_offset();
  }
  return decoded;
}

void expect_listing_gives_back(const container::Container& container, Bytes code) {
  const std::vector<std::byte> again =
      test::assemble(container::list_code(container), container.arch, container.wave_size);
  const auto [here, there] = std::mismatch(code.begin(), code.end(), again.begin(), again.end());
  EXPECT_TRUE(here == code.end() && there == again.end())
      << "first difference at byte " << here - code.begin();
}

/// The instruction with a few bits flipped and, often, an unusual first source.
std::array<u32, 5> mutate(Bytes code, const Instruction& original, std::mt19937& random) {
  constexpr std::array<u32, 8> kSources{kSdwaOperand, kDppOperand,     kDpp8Operand,
                                        kVccLo,       kLiteralOperand, kFirstInlineFloat,
                                        kSccOperand,  kInlineZero};
  constexpr std::array<u32, 6> kLiterals{0, 65, 0xffffffff, 0x3c00, 0x3f800000, 0x12345678};
  std::array<u32, 5> words{load_le<u32>(code, original.offset)};
  if (original.size > 4) words[1] = load_le<u32>(code, original.offset + 4);
  words[2] = kLiterals[random() % kLiterals.size()];
  if (original.encoding >= Encoding::Vop2 && original.encoding <= Encoding::Vop3p && random() % 2) {
    u32& word = words[original.encoding >= Encoding::Vop3 ? 1 : 0];
    word = (word & ~low_mask(9)) | kSources[random() % kSources.size()];
  }
  for (u32 flips = 1 + random() % 5; flips > 0; --flips) words[random() % 2] ^= 1U << random() % 32;
  return words;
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
    EXPECT_TRUE(is_assemblable(decoded[i], arch)) << line;
    seen.insert(decoded[i].opcode);
    text += line + '\n';
  }
  EXPECT_TRUE(test::assemble(text, arch) == code);
  for (u32 i = 0; i < kOpcodeCount; ++i) {
    const auto opcode = static_cast<Opcode>(i);
    EXPECT_EQ(exists_on(opcode, arch), seen.contains(opcode)) << mnemonic(opcode);
  }
}

TEST_P(OpcodeList, MutatedInstructionsAndRandomWordsKeepTheirBytes) {
  const Dialect dialect{GetParam(), GetParam() == Arch::Gfx1013 ? 32U : 64U};
  const std::vector<std::byte> originals = test::assemble(
      read_listing("opcodes/" + std::string(arch_name(dialect.arch)) + ".s"), dialect.arch);
  std::mt19937 random(1);
  std::vector<std::byte> code;
  u32 as_text = 0;
  const std::vector<Instruction> decoded = decode_all(originals, dialect);
  for (u32 i = 0; i < 8 * decoded.size(); ++i) {
    const std::array<u32, 5> words = mutate(originals, decoded[i / 8], random);
    const Bytes bytes = std::as_bytes(std::span(words));
    if (const auto mutant = decode(bytes, 0, dialect)) {
      code.insert(code.end(), bytes.begin(), bytes.begin() + mutant->size);
      as_text += is_assemblable(*mutant, dialect.arch) ? 1 : 0;
    }
  }
  for (u32 i = 0; i < 16003; ++i) code.push_back(static_cast<std::byte>(random()));
  EXPECT_GT(as_text, 3 * decoded.size());
  expect_listing_gives_back(container::wrap_code(code, dialect.arch, dialect.wave_size), code);
}

INSTANTIATE_TEST_SUITE_P(Isa, OpcodeList,
                         testing::Values(Arch::Gfx700, Arch::Gfx1013, Arch::Gfx1030),
                         [](const auto& test) { return std::string(arch_name(test.param)); });

TEST(RoundTrip, ModifiersAndOperandsAreSpeltAsWritten) {
  for (const Arch arch : {Arch::Gfx700, Arch::Gfx1030}) {
    const std::string source = read_listing("forms/" + std::string(arch_name(arch)) + ".s");
    const std::vector<std::string> lines = instruction_lines(source);
    const std::vector<Instruction> decoded = decode_all(test::assemble(source, arch), {arch, 64});
    ASSERT_EQ(decoded.size(), lines.size());
    for (std::size_t i = 0; i < lines.size(); ++i) {
      EXPECT_EQ(disassemble(decoded[i]), lines[i]);
      EXPECT_TRUE(is_assemblable(decoded[i], arch)) << lines[i];
    }
  }
}

TEST(RoundTrip, AllOfRocrand) {
  const auto file = test::run_tool(
      "llvm-objcopy-19 -O binary --only-section=.hip_fatbin /usr/lib/*/librocrand.so.1 bundle && "
      "clang-offload-bundler-19 --unbundle --type=o --input=bundle --output=$OUT "
      "--targets=hipv4-amdgcn-amd-amdhsa--gfx1030",
      "");
  ASSERT_TRUE(file) << file.error().message;
  const auto rocrand = container::load(*file);
  ASSERT_TRUE(rocrand) << describe(rocrand.error());
  EXPECT_EQ(rocrand->shaders.size(), 80U);
  EXPECT_TRUE(container::check_code(*rocrand));
  const auto text =
      test::run_tool("llvm-objcopy-19 -O binary --only-section=.text $IN $OUT", as_text(*file));
  ASSERT_TRUE(text);
  expect_listing_gives_back(*rocrand, *text);

  // LLVM 19 can't spell two things here: a relocated literal whose value could have been inline,
  // and the zero that older versions left in v_cmpx's unused destination, where it puts EXEC.
  for (const Instruction& instruction : decode_all(*text, {rocrand->arch, rocrand->wave_size})) {
    const bool relocated = instruction.opcode == Opcode::s_addc_u32 && instruction.size == 8;
    const bool old_cmpx = instruction.encoding == Encoding::Vop3 &&
                          instruction.info().has(kWritesExec) &&
                          load_le<u8>(*text, instruction.offset) == 0;
    EXPECT_TRUE(relocated || old_cmpx || is_assemblable(instruction, rocrand->arch))
        << disassemble(instruction);
  }
}

}  // namespace
}  // namespace relane::isa
