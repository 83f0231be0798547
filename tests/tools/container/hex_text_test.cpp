#include <gmock/gmock.h>

#include "container/container.hpp"
#include "container/hex_text.hpp"
#include "support/bytes.hpp"

namespace relane::container {
namespace {

using namespace std::string_view_literals;

Result<Container> load_text(std::string_view text) {
  return load(bytes_of(text), {.arch = Arch::Gfx700});
}

TEST(HexText, ReadsCodeAsPeopleSaveIt) {
  constexpr std::string_view kCode = "\xff\x02\x00\x7e\x05\x00\x00\x00\x00\x00\x81\xbf"sv;
  for (
      const std::string_view text : {
          "7e0002ff 00000005 bf810000"sv,
          "\xef\xbb\xbf"
          "7E0002FF\r\n00000005\r\nBF810000\r\n\r\n"sv,
          "7e0002ff\r00000005 # five\rbf810000\x1a"sv,
          "0x7e0002ff, 0x5, 0XBF810000,"sv,
          "7e0002ff;00000005;bf810000"sv,
          "```hex\n7e0002ff 00000005 bf810000\n```\n"sv,
          "\"7e0002ff\"\t\"00000005\"\xc2\xa0\"bf810000\""sv,
          "ff 02 00 7e 05 00 00 00 00 00 81 bf"sv,
          "ff02007e05000000\n000081bf\n"sv,
          "[0xff,0x02,0x00,0x7e,0x5,0,0,0,0,0,0x81,0xbf]"sv,
          "\"\\xff\\x02\\x00\\x7e\\x05\\x00\\x00\\x00\\x00\\x00\\x81\\xbf\""sv,
          "0000: 7e0002ff 00000005 ; v_mov_b32 v0, 5\n0008: bf810000 // the end\n"sv,
          "7e0002ff 00000005 ; add\nbf810000 /* caf\xe9\n */"sv,
          "{0x7e0002ff, 0x5, 0xbf810000}"sv,
          "#include <stdint.h>\nstatic const uint32_t code[3] = {\n0x7e0002ffu, 5,\n0xbf810000U};"sv,
          "unsigned char a[] = {255, 2, 0, 0x7e, 5, 0, 0, 0, 0, 0, 129, 191};\nint a_len = 12;"sv,
          "\xff\xfe"
          "f\0f\0000\0002\0000\0000\0007\0e\0000\0005\0000\0000\0000\0000\0000\0000\0\n\0"
          "0\0000\0000\0000\0008\0001\0b\0f\0"sv,
      }) {
    const auto loaded = load_text(text);
    ASSERT_TRUE(loaded) << text << ": " << loaded.error().message;
    EXPECT_EQ(loaded->format, Format::HexText);
    EXPECT_EQ(as_text(*loaded->code), kCode) << text;
  }
}

std::string utf16_file(std::u16string_view text, bool big_endian) {
  std::string file;
  for (const char16_t unit : u"\ufeff" + std::u16string(text)) {
    file += static_cast<char>(big_endian ? unit >> 8 : unit);
    file += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return file;
}

TEST(HexText, ConvertsUtf16AndMarksWhatIsNotValid) {
  for (const bool big_endian : {false, true}) {
    const auto read = [&](std::u16string_view text, std::string_view tail = "") {
      return read_text(bytes_of(utf16_file(text, big_endian).append(tail)));
    };
    EXPECT_EQ(read(u""), "");
    EXPECT_EQ(read(u"bf810000 // caf\u00e9 \U0001f600"), "bf810000 // caf\u00e9 \U0001f600");
    EXPECT_EQ(read(u"bf81\xd800"
                   u"0000 \xdc00 and so on"),
              "bf81\ufffd0000 \ufffd and so on");
    EXPECT_EQ(read(u"bf81000", "0"), "bf81000\ufffd");
  }
}

TEST(HexText, NamesWhatIsWrongOrAmbiguous) {
  const std::pair<const char*, const char*> cases[] = {
      {"", "the file is empty"},
      {"// nothing\n", "holds no code"},
      {"7e000280\nbf81000g", "line 2: 'bf81000g' is not a hexadecimal number"},
      {"7e000280\n\nbf81000", "line 3: 'bf81000' has 7 digits"},
      {"8002 007e 0000 81bf", "neither a byte nor a 32-bit word"},
      {"7e000280 00 00 81 bf", "a byte among words"},
      {"80 02 00", "the 3 bytes end in the middle of a word"},
      {"8002007e 000081bf", "bytes seem reversed"},
      {"7e000280 ; bf810000", "may be code or a comment"},
      {"\x1b[1m7e000280 bf810000\x1b[0m", "line 1: '?' is not a hexadecimal number"},
      {"s_endpgm", "looks like assembly"},
      {"uint8_t a[] = {0x100, 0, 0, 0};", "is not a number of 8 bits"},
      {"int a[] = {0x7e000280", "no closing brace"},
      {"int a[] = {1};\nint b[] = {2};", "line 2: a second array"},
      {"7e000280 /* bf810000", "a comment never ends"},
      {"{\"version\": 1}", "JSON"},
  };
  for (const auto& [text, message] : cases) {
    const auto loaded = load_text(text);
    ASSERT_FALSE(loaded) << text;
    EXPECT_THAT(loaded.error().message, testing::HasSubstr(message));
  }
}

TEST(HexText, NeedsAnArchitecture) {
  EXPECT_THAT(load(bytes_of("bf810000")).error().message, testing::HasSubstr("--arch"));
}

}  // namespace
}  // namespace relane::container
