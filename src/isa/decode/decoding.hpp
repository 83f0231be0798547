#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <span>

#include "isa/instruction.hpp"
#include "isa/opcode_numbers.hpp"
#include "isa/operand_numbers.hpp"
#include "support/bytes.hpp"

// The state that the decoders of all the encodings share. Only they include this.
namespace relane::isa {

/// What an operand number names. It is laid out as an Operand begins, to be stored in one go.
struct OperandMeaning {
  OperandKind kind = OperandKind::None;
  Type type = Type::None;
  u8 index = 0;
  /// The most dwords that can start here.
  u8 size = 0;

  u32 kind_and_index() const { return std::bit_cast<u32>(*this) & 0x00ff00ff; }
};
static_assert(offsetof(Operand, size) == offsetof(OperandMeaning, size));

inline void write_operand(Operand& operand, u32 kind_and_index, Type type, u32 size) {
  const u32 head = kind_and_index | static_cast<u32>(type) << 8 | size << 24;
  std::memcpy(static_cast<void*>(&operand), &head, sizeof head);
}

using OperandTable = std::array<OperandMeaning, 512>;

extern const OperandTable kGfx7Operands;
extern const OperandTable kPs4ProOperands;
extern const OperandTable kGfx10Operands;

inline constexpr u64 kVop3ModifierBits = 0xf800'0000'0000'ff00;

/// What decoding takes from a Dialect, looked up once for a run of instructions.
struct DialectTables {
  explicit DialectTables(Dialect dialect)
      : numbers(number_table(dialect.arch)),
        traits(traits_of(dialect.arch)),
        gfx10(traits.generation == Generation::Gfx10),
        operands(gfx10                         ? kGfx10Operands
                 : traits.has_16_bit_encodings ? kPs4ProOperands
                                               : kGfx7Operands),
        mask_size(dialect.wave_size / 32),
        vop3_prefix(gfx10 ? 0b110101 : 0b110100),
        arch_number(is_known(dialect.arch) ? static_cast<u8>(dialect.arch) : 0) {}

  /// Makes `out` an instruction of which nothing else is known yet.
  [[gnu::always_inline]] void begin(Instruction& out, u32 offset) const {
    // An initialiser would be stored field by field. A half is cleared by three stores.
    constexpr size_t kHalf = 48;
    std::memset(static_cast<void*>(&out), 0, kHalf);
    std::memset(reinterpret_cast<std::byte*>(&out) + sizeof out - kHalf, 0, kHalf);
    static_assert(sizeof out <= 2 * kHalf);
    out.opcode = Instruction().opcode;
    out.encoding = Instruction().encoding;
    out.size = Instruction().size;
    out.offset = offset;
    out.arch_number = arch_number;
  }

  const NumberTable& numbers;
  const Traits& traits;
  bool gfx10;
  const OperandTable& operands;
  u32 mask_size;
  u32 vop3_prefix;
  u8 arch_number;
};

/// Decodes one instruction. A problem is noted and decoding goes on, harmlessly, so that the
/// common path has no early returns.
class Decoding {
 public:
  /// Of several, the first here is the one reported.
  enum class Problem : u8 {
    Truncated,
    Unsure,
    UnknownEncoding,
    UnknownOpcode,
    BadOperand,
    ReservedValue,
    TooFewAddresses,
  };

  /// `rest` starts at the instruction and holds at least its first word.
  Decoding(std::span<const std::byte> rest, const DialectTables& tables, Instruction& out)
      : out_(out),
        rest_(rest),
        numbers_(tables.numbers),
        traits_(tables.traits),
        gfx10_(tables.gfx10),
        operands_(tables.operands),
        mask_size_(tables.mask_size),
        vop3_prefix_(tables.vop3_prefix) {}

  /// Returns a bit for each Problem found.
  u32 run();

 private:
  // decoder.cpp
  void decode_long_encoding();
  // scalar.cpp
  void decode_scalar();
  void decode_sop2();
  void decode_sopk();
  void decode_sop1();
  void decode_sopc();
  void decode_sopp();
  void decode_smrd();
  void decode_smem();
  void set_scalar_memory_operands();
  // vector.cpp
  void decode_short_vector();
  void decode_vop2();
  void decode_vop1();
  void decode_vopc();
  void decode_short_sources(u32 source_count);
  void decode_sdwa(u32 source_count);
  void decode_dpp(u32 source_count);
  void decode_vop3();
  void decode_vop3_source(u32 index);
  void decode_vop3_modifiers();
  void decode_vop3_selects();
  void decode_vop3p();
  void decode_vintrp();
  void decode_vop3_interpolation();
  void set_vector_dst(u32 index);
  void check_register_files();
  void classify_arithmetic();
  // memory.cpp
  void decode_ds();
  void decode_mubuf();
  void decode_mtbuf();
  void decode_buffer_operands();
  void decode_flat();
  void decode_flat_address();
  void decode_mimg();
  void decode_image_address(u32 extra_words);
  void decode_export();
  void set_memory_data(u32 data_field, u32 dst_field, u32 dwords);
  void set_load_select();

  /// gfx7's encodings, with fields for 16-bit operations where they had room.
  bool is_extended_gfx7() const { return !gfx10_ && traits_.has_16_bit_encodings; }

  void note(Problem problem) { problems_ |= 1U << static_cast<u32>(problem); }

  /// The dword `offset` bytes into the instruction.
  u32 word_at(u32 offset) {
    if (rest_.size() < u64{offset} + 4) [[unlikely]] {
      note(Problem::Truncated);
      return 0;
    }
    return load_le<u32>(rest_.subspan(offset, 4), 0);
  }

  void fetch_second_word() {
    bits_ |= u64{word_at(4)} << 32;
    out_.size = 8;
  }

  u32 peek(u32 first, u32 width) const { return bit_field(bits_, first, width); }

  /// Reads a field and counts its bits as used.
  u32 take(u32 first, u32 width) {
    used_ |= u64{low_mask(width)} << first;
    return peek(first, width);
  }
  bool take_bit(u32 index) { return take(index, 1) != 0; }
  bool has_unread_bits(u64 mask = ~u64{0}) const { return (bits_ & ~used_ & mask) != 0; }

  template <Encoding kEncoding>
  bool identify(u32 number) {
    constexpr u32 kFirst = start_in_table(kEncoding);
    const Opcode opcode = numbers_[kFirst + number];
    out_.encoding = kEncoding;
    if (opcode == kNoOpcode) {
      note(Problem::UnknownOpcode);
      return false;
    }
    out_.opcode = opcode;
    info_ = &info_of(opcode);
    return true;
  }

  u32 size_of(Type type) const {
    if (type < Type::B64) [[likely]]
      return 1;
    if (type == Type::Mask) return mask_size_;
    if (type == Type::B128) return 4;
    return is_64_bit(type) ? 2 : 1;
  }

  void set_operand(Operand& operand, u32 number, Type type, u32 size) {
    if (size > operands_[number].size) [[unlikely]]
      note(Problem::BadOperand);
    write_operand(operand, operands_[number].kind_and_index(), type, size);
  }

  /// For a field that can't name a literal.
  void set_operand(Operand& operand, u32 number, Type type) {
    if (number == kLiteralOperand) note(Problem::BadOperand);
    set_operand(operand, number, type, size_of(type));
  }

  void set_source(Operand& operand, u32 number, Type type) {
    set_operand(operand, number, type, size_of(type));
    if (number == kLiteralOperand && !has_literal_) {
      out_.literal = word_at(out_.size);
      out_.size += 4;
      has_literal_ = true;
    }
  }

  void set_vgprs(Operand& operand, u32 index, u32 size) {
    set_operand(operand, kFirstVgprOperand + index, Type::B32, size);
  }

  /// For a field that must name real registers, as a descriptor's does.
  void set_sgprs(Operand& operand, u32 index, u32 size) {
    set_operand(operand, index, Type::B32, size);
    if (!operand.is_sgpr()) note(Problem::BadOperand);
  }

  /// Gives an accumulating operation its old `dst` after the other sources.
  void add_accumulator() {
    if (!info_->has(kAccumulates)) return;
    u32 unused_source = 0;
    while (out_.src[unused_source].present()) ++unused_source;
    const Operand& dst = out_.dst;
    out_.src[unused_source] = {
        .kind = dst.kind, .type = dst.type, .index = dst.index, .size = dst.size};
    if (is_packed(dst.type)) select_both_halves(out_.src[unused_source]);
  }

  static void select_both_halves(Operand& operand) {
    operand.select = Select::Word0;
    operand.select_hi = Select::Word1;
  }

  Instruction& out_;
  std::span<const std::byte> rest_;
  const NumberTable& numbers_;
  const Traits& traits_;
  bool gfx10_;
  const OperandTable& operands_;
  u32 mask_size_;
  u32 vop3_prefix_;
  bool has_literal_ = false;
  u32 problems_ = 0;
  const OpcodeInfo* info_ = nullptr;
  /// The first two words, without any literal.
  u64 bits_ = 0;
  u64 used_ = 0;
};

}  // namespace relane::isa
