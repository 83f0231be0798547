// The one table. Each row draws a form's bytes in order, a character for each bit, highest first.
// Digits are fixed, and a letter is a bit of the Field with that value; a field's later bytes hold
// its higher bits. Within a part and an opcode, shorter forms come first.
#include "usc/forms.hpp"

#include <algorithm>

namespace relane::usc {
namespace {

/// A run of one field's bits.
struct Piece {
  Field field{};
  u8 position = 0;
  u8 width = 0;
  u8 shift = 0;
};

struct Form {
  Part part;
  Opcode opcode;
  std::string_view name;
  u32 size = 0;
  u64 fixed_mask = 0;
  u64 fixed_bits = 0;
  std::array<Piece, 20> pieces{};
  u32 piece_count = 0;

  consteval Form(Part in, Opcode code, std::string_view text, std::string_view drawing)
      : part(in), opcode(code), name(text) {
    for (std::size_t at = 0; at < drawing.size(); at += 9, ++size) {
      for (u32 bit = 0; bit < 8; ++bit) add(drawing.at(at + 7 - bit), size * 8 + bit);
    }
  }
  consteval Form(Part in, std::string_view drawing) : Form(in, Opcode::None, "", drawing) {}

  constexpr std::span<const Piece> used_pieces() const { return {pieces.data(), piece_count}; }

  constexpr u32 width_of(Field field) const {
    u32 width = 0;
    for (const Piece& piece : used_pieces()) width += piece.field == field ? piece.width : 0;
    return width;
  }

  consteval void add(char letter, u32 position) {
    if (letter == '0' || letter == '1') {
      fixed_mask |= u64{1} << position;
      fixed_bits |= u64{letter == '1'} << position;
      return;
    }
    const auto field = static_cast<Field>(letter);
    if (piece_count != 0) {
      Piece& last = pieces[piece_count - 1];
      if (last.field == field && last.position + last.width == position) {
        ++last.width;
        return;
      }
    }
    pieces.at(piece_count) = {field, static_cast<u8>(position), 1,
                              static_cast<u8>(width_of(field))};
    ++piece_count;
  }
};

// clang-format off
constexpr Form kForms[] = {
  {Part::MainHeader,    "ddddllll 0pppowwc"},
  {Part::MainHeader,    "ddddllll 1pppowwc e000arrc"},
  {Part::BitwiseHeader, "ddddllll 1pppowwc e100arrc"},
  {Part::ControlHeader, Opcode::Branch,        "", "ddddllll 1000owwc 0110000c"},
  {Part::ControlHeader, Opcode::MaskStart,     "", "ddddllll 1000owwc 0110011c"},
  {Part::ControlHeader, Opcode::Wait,          "", "ddddllll 1000owwc e110101c"},
  {Part::ControlHeader, Opcode::Mutex,         "", "ddddllll 1000owwc 0110110c"},
  {Part::ControlHeader, Opcode::Nop,           "", "ddddllll 1000owwc e110111c"},
  {Part::ControlHeader, Opcode::DirectIterate, "", "ddddllll 1000owwc 0111100c"},

  {Part::Arithmetic, Opcode::FAdd,    "fadd",     "000sAabf"},
  {Part::Arithmetic, Opcode::FMul,    "fmul",     "010sAabf"},
  {Part::Arithmetic, Opcode::FMad,    "fmad",     "1100AaCs"},
  {Part::Arithmetic, Opcode::FMad,    "fmad",     "1101AaCs 0000bBfc"},
  {Part::Arithmetic, Opcode::FRcp,    "frcp",     "10000000"},
  {Part::Arithmetic, Opcode::FRcp,    "frcp",     "10010000 000000Aa"},
  {Part::Arithmetic, Opcode::FRsq,    "frsq",     "10000001"},
  {Part::Arithmetic, Opcode::FRsq,    "frsq",     "10010001 000000Aa"},
  {Part::Arithmetic, Opcode::FLog,    "flog",     "10000010"},
  {Part::Arithmetic, Opcode::FLog,    "flog",     "10010010 000000Aa"},
  {Part::Arithmetic, Opcode::FExp,    "fexp",     "10000011"},
  {Part::Arithmetic, Opcode::FExp,    "fexp",     "10010011 000000Aa"},
  {Part::Arithmetic, Opcode::DerivativeX,     "fdsx",  "10001000"},
  {Part::Arithmetic, Opcode::DerivativeY,     "fdsy",  "10001001"},
  {Part::Arithmetic, Opcode::FineDerivativeX, "fdsxf", "10001010"},
  {Part::Arithmetic, Opcode::FineDerivativeY, "fdsyf", "10001011"},
  {Part::Arithmetic, Opcode::Bypass,  "mbyp",     "10000111"},
  {Part::Arithmetic, Opcode::Bypass,  "mbyp",     "10010111 000000Aa"},
  {Part::Arithmetic, Opcode::Unpack,  "unpck",    "10011100 EESFFFFF"},
  {Part::Arithmetic, Opcode::Add6432, "add64_32", "1110SC00"},
  {Part::Arithmetic, Opcode::Add6432, "add64_32", "1111SC00 0kBA0abc"},
  {Part::Arithmetic, Opcode::IMad32,  "imadd32",  "1110SC10"},
  {Part::Arithmetic, Opcode::IMad32,  "imadd32",  "1111SC10 0kBA0abc"},
  {Part::Arithmetic, Opcode::IMad64,  "imadd64",  "1110SC11"},
  {Part::Arithmetic, Opcode::IMad64,  "imadd64",  "1111SC11 0kBA0abc"},

  {Part::Pack, Opcode::Pack, "pck",  "10011100 0zSFFFFF"},
  {Part::Test, Opcode::Test, "tst",  "1110tttP"},
  {Part::Test, Opcode::Test, "tst",  "1111tttP TTTLEE0t"},
  {Part::Move, Opcode::Move, "movc", "1101MMmm 00kkkkyL"},

  {Part::BackEnd, Opcode::WriteVertex,         "uvsw.write",              "00001000 vvvvvvvv"},
  {Part::BackEnd, Opcode::EmitVertex,          "uvsw.emit",               "00000001"},
  {Part::BackEnd, Opcode::EndTask,             "uvsw.endtask",            "00000100"},
  {Part::BackEnd, Opcode::EmitAndEndTask,      "uvsw.emit.endtask",       "00000101"},
  {Part::BackEnd, Opcode::WriteEmitAndEndTask, "uvsw.write.emit.endtask", "00001110 vvvvvvvv"},
  {Part::BackEnd, Opcode::SaveCoverage,        "savmsk.vm",               "00100000"},
  {Part::BackEnd, Opcode::DepthFeedback,       "depthf",                  "10000000"},
  {Part::BackEnd, Opcode::AlphaFeedback,       "alphaf",                  "10000010"},
  {Part::BackEnd, Opcode::Iterate,      "fitr",   "101pd0oo 000snnnn"},
  {Part::BackEnd, Opcode::IssueFence,   "idf",    "1110d000 00000xxx"},
  {Part::BackEnd, Opcode::Load,         "ld",     "1111d001 xxxnnnhh 00000HHn"},
  {Part::BackEnd, Opcode::LoadCounted,  "ld",     "1110d001 xxxNNNhh"},
  {Part::BackEnd, Opcode::LoadCounted,  "ld",     "1111d001 xxxNNNhh 00001HH0"},
  {Part::BackEnd, Opcode::Store,        "st",     "1111d010 xxxnnnhh 0DDDZZ0n"},
  {Part::BackEnd, Opcode::Store,        "st",     "1111d010 xxxnnnhh 1DDDZZ0n 001HH000"},
  {Part::BackEnd, Opcode::StoreCounted, "st",     "1110d010 xxxNNNhh 0DDDZZ00"},
  {Part::BackEnd, Opcode::StoreCounted, "st",     "1110d010 xxxNNNhh 1DDDZZ00 001HH000"},
  {Part::BackEnd, Opcode::Atomic,       "atomic", "1110d101 tttt0xxx 00000DDD"},
  {Part::BackEnd, Opcode::Sample,       "smp",    "111Fd100 0DD0nnll"},
  {Part::BackEnd, Opcode::Sample,       "smp",    "111Fd100 0DD1nnll OObbOOOO"},
  {Part::BackEnd, Opcode::Sample,       "smp",    "111Fd100 1DD1nnll OObbOOOO 00000hhw"},

  {Part::Bitwise0, Opcode::BitBypass,    "byp",     "gxn0hhn0"},
  {Part::Bitwise0, Opcode::BitMask,      "msk",     "gxn0hhn1"},
  {Part::Bitwise0, Opcode::BitImmediate, "byp",     "gxn1hhn1 iiiiiiii iiiiiiii iiiiiiii iiiiiiii"},
  {Part::Bitwise0, Opcode::BitShort,     "byp",     "gxn1hhn0 iiiiiiii iiiiiiii"},
  {Part::Bitwise1, Opcode::Logic,        "logical", "01b0alll"},
  {Part::Bitwise2, Opcode::Shift,        "shift",   "00PxzHHH"},

  {Part::Control, Opcode::Branch,        "br",     "0000uu00 iiiiiii0 iiiiiiii iiiiiiii iiiiiiii"},
  {Part::Control, Opcode::MaskStart,     "cndst",  "0jjWW000"},
  {Part::Control, Opcode::MaskElse,      "cndef",  "0jjWW001"},
  {Part::Control, Opcode::MaskSet,       "cndsm",  "0jjWW010"},
  {Part::Control, Opcode::MaskLoop,      "cndlt",  "0jjWW011"},
  {Part::Control, Opcode::MaskEnd,       "cndend", "0jjWW100"},
  {Part::Control, Opcode::Wait,          "wdf",    ""},
  {Part::Control, Opcode::Mutex,         "mutex",  "kk00vvvv"},
  {Part::Control, Opcode::Nop,           "nop",    "00000000"},
  {Part::Control, Opcode::DirectIterate, "ditr",   "rrrrrrrr qqqqqq0p wwwwwwoo nnnn0000 000000ds"},

  {Part::OneSource,    "0Aaaaaaa"},
  {Part::OneSource,    "1Aaaaaaa 00mmAAaa 00000aaa"},
  {Part::TwoSources,   "1Aaaaaaa 10Bbbbbb"},
  {Part::TwoSources,   "1Aaaaaaa 11Bbbbbb 0mmABabb"},
  {Part::TwoSources,   "1Aaaaaaa 11Bbbbbb 1mmABabb aaamA0ab"},
  {Part::ThreeSources, "1Aaaaaaa 01Bbbbbb 0mmABabb CCcccccc"},
  {Part::ThreeSources, "1Aaaaaaa 01Bbbbbb 1mmABabb CCcccccc CccmA0ab"},
  {Part::ThreeSources, "1Aaaaaaa 01Bbbbbb 1mmABabb CCcccccc CccmA1ab 00cccaaa"},
  {Part::Routing,      "BBAAccba"},
  {Part::OneResult,    "0Aaaaaaa"},
  {Part::OneResult,    "1Aaaaaaa 0aaaAAaa"},
  {Part::TwoResults,   "Aaaaaaaa 0Bbbbbbb"},
  {Part::TwoResults,   "Aaaaaaaa 1Bbbbbbb 0BBbbAAa"},
  {Part::TwoResults,   "Aaaaaaaa 1Bbbbbbb 1BBbbAAa 00bbbaaa"},
};
// clang-format on
static_assert(std::is_sorted(std::begin(kForms), std::end(kForms),
                             [](const Form& a, const Form& b) { return a.part < b.part; }));

std::span<const Form> forms_of(Part part) {
  const Form* first = std::partition_point(std::begin(kForms), std::end(kForms),
                                           [part](const Form& form) { return form.part < part; });
  const Form* last = first;
  while (last != std::end(kForms) && last->part == part) ++last;
  return {first, last};
}

bool holds(const Form& form, const Fields& fields) {
  return std::all_of(fields.begin(), fields.end(), [&](const Fields::Entry& entry) {
    return entry.value <= low_mask(form.width_of(entry.field));
  });
}

}  // namespace

std::optional<Bytes> write_form(Part part, const Operation& operation) {
  for (const Form& form : forms_of(part)) {
    if (form.opcode != operation.opcode || !holds(form, operation)) continue;
    Bytes bytes{form.fixed_bits, form.size};
    for (const Piece& piece : form.used_pieces()) {
      bytes.bits |= u64{bit_field(operation.get(piece.field), piece.shift, piece.width)}
                    << piece.position;
    }
    return bytes;
  }
  return std::nullopt;
}

std::optional<Match> read_form(Part part, std::span<const std::byte> bytes,
                               std::optional<Opcode> wanted) {
  u64 bits = 0;
  for (u32 i = 0; i < sizeof bits && i < bytes.size(); ++i) {
    bits |= std::to_integer<u64>(bytes[i]) << (8 * i);
  }
  for (const Form& form : forms_of(part)) {
    if (wanted && form.opcode != *wanted) continue;
    if (form.size > bytes.size() || (bits & form.fixed_mask) != form.fixed_bits) continue;
    Operation operation(form.opcode);
    for (const Piece& piece : form.used_pieces()) {
      const u32 value = bit_field(bits, piece.position, piece.width) << piece.shift;
      operation.set(piece.field, operation.get(piece.field) | value);
    }
    return Match{operation, form.size};
  }
  return std::nullopt;
}

std::string_view mnemonic(Opcode opcode) {
  for (const Form& form : kForms) {
    if (form.opcode == opcode && !form.name.empty()) return form.name;
  }
  return {};
}

}  // namespace relane::usc
