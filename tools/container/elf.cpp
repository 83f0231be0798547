#include "container/elf.hpp"

#include <algorithm>
#include <cstring>

#include "isa/launch/launch.hpp"
#include "support/error.hpp"

namespace relane::container {
namespace {

struct FileHeader {
  std::array<u8, 16> identity;
  u16 type;
  u16 machine;
  u32 version;
  u64 entry;
  u64 program_headers;
  u64 section_headers;
  u32 flags;
  u16 header_size;
  u16 program_header_size;
  u16 program_header_count;
  u16 section_header_size;
  u16 section_count;
  u16 names_section;
};

enum class SectionType : u32 {
  Symbols = 2,
  RelocationsWithAddends = 4,
  Note = 7,
  Zeroes = 8,
  Relocations = 9,
  DynamicSymbols = 11,
};

struct SectionHeader {
  u32 name;
  SectionType type;
  u64 flags;
  u64 address;
  u64 offset;
  u64 size;
  u32 link;
  u32 info;
  u64 alignment;
  u64 entry_size;

  bool loaded() const { return test_bit(flags, 1); }
  bool executable() const { return test_bit(flags, 2); }
};

struct SymbolEntry {
  u32 name;
  u8 info;
  u8 other;
  u16 section;
  u64 value;
  u64 size;
};

enum class RelocationType : u32 {
  None = 0,
  Abs64 = 3,
  Rel32 = 4,
  Rel64 = 5,
  Rel32Lo = 10,
  Rel32Hi = 11,
  Relative64 = 13,
};

struct RelocationEntry {
  u64 offset;
  RelocationType type;
  u32 symbol;
};

constexpr u16 kAmdgpuMachine = 224;
constexpr u16 kRelocatableFile = 1;
constexpr u32 kMetadataNote = 32;
constexpr u32 kMaxSections = 4096;
constexpr u32 kMaxNameBytes = 4096;

tl::unexpected<Error> broken_elf(std::string_view why) {
  return fail(ErrorKind::InvalidInput, "the ELF file is broken: {}", why);
}

class ElfLoader {
 public:
  explicit ElfLoader(Bytes file) : file_(file), header_(load_le<FileHeader>(file, 0)) {}

  Result<Elf> load() {
    if (const auto read = read_sections(); !read) return pass_on(read);
    if (const auto built = build_image(); !built) return pass_on(built);
    for (const SectionHeader& section : sections_) {
      if (section.type == SectionType::Note) find_metadata(contents(section));
      if (string_at(header_.names_section, section.name) == ".AMDGPU.config") {
        elf_.config = contents(section);
      }
      if (const auto applied = relocate(section); !applied && !elf_.unrelocated) {
        elf_.unrelocated = applied.error();
      }
    }
    read_symbols();
    elf_.os_abi = header_.identity[7];
    elf_.abi_version = header_.identity[8];
    elf_.flags = header_.flags;
    return std::move(elf_);
  }

 private:
  bool relocatable() const { return header_.type == kRelocatableFile; }

  Bytes contents(const SectionHeader& section) const {
    if (section.type == SectionType::Zeroes) return {};
    return file_.subspan(section.offset, section.size);
  }

  std::string_view string_at(u32 section, u32 offset) const {
    if (section >= sections_.size()) return {};
    const std::string_view table = as_text(contents(sections_[section]));
    const std::string_view rest = table.substr(std::min<u64>(offset, table.size()), kMaxNameBytes);
    return rest.substr(0, rest.find('\0'));
  }

  Result<void> read_sections() {
    if (file_.size() < sizeof header_) return broken_elf("it ends within its header");
    if (header_.machine != kAmdgpuMachine || header_.identity[4] != 2) {
      return fail(ErrorKind::InvalidInput,
                  "the ELF file holds code for machine {}, not for a 64-bit AMD GPU ({})",
                  header_.machine, kAmdgpuMachine);
    }
    if (header_.section_count == 0 || header_.section_count > kMaxSections ||
        header_.section_header_size != sizeof(SectionHeader)) {
      return broken_elf("its section table is missing or malformed");
    }
    if (!holds(file_, header_.section_headers, header_.section_count * sizeof(SectionHeader))) {
      return broken_elf("it ends before its section table does");
    }
    u64 total = 0;
    for (u64 i = 0; i < header_.section_count; ++i) {
      const auto section =
          load_le<SectionHeader>(file_, header_.section_headers + i * sizeof(SectionHeader));
      sections_.push_back(section);
      if (section.type == SectionType::Zeroes) continue;
      if (!holds(file_, section.offset, section.size)) {
        return broken_elf(fmt::format("section {} lies outside it", i));
      }
      total += section.size;
    }
    if (total > file_.size()) return broken_elf("its sections overlap");
    return {};
  }

  /// A relocatable file's sections have no addresses yet, so they follow each other.
  Result<void> build_image() {
    constexpr u64 kSectionAlignment = 256;
    u64 end = 0;
    for (SectionHeader& section : sections_) {
      if (!section.loaded()) continue;
      if (relocatable()) {
        section.address =
            align_up(end, std::clamp<u64>(section.alignment, kSectionAlignment, 4096));
      }
      if (section.size > isa::kMaxCodeBytes ||
          section.address > isa::kMaxCodeBytes - section.size) {
        return fail(ErrorKind::LimitExceeded, "the ELF file loads more than {} bytes",
                    isa::kMaxCodeBytes);
      }
      end = std::max(end, section.address + section.size);
    }
    elf_.image.resize(end);
    for (const SectionHeader& section : sections_) {
      const Bytes bytes = contents(section);
      if (!section.loaded() || bytes.empty()) continue;
      std::memcpy(elf_.image.data() + section.address, bytes.data(), bytes.size());
      if (!section.executable()) continue;
      if (section.address % 4 != 0) return broken_elf("its code is not aligned");
      elf_.text.push_back({static_cast<u32>(section.address), static_cast<u32>(bytes.size())});
    }
    return {};
  }

  void find_metadata(Bytes notes) {
    for (u64 at = 0; holds(notes, at, 12);) {
      const auto [name_size, size, type] = load_le<std::array<u32, 3>>(notes, at);
      const u64 data = at + 12 + align_up<u64>(name_size, 4);
      if (!holds(notes, data, size)) return;
      if (type == kMetadataNote) elf_.metadata = notes.subspan(data, size);
      at = data + align_up<u64>(size, 4);
    }
  }

  ElfSymbol symbol_at(const SectionHeader& table, u64 index) const {
    const auto entry = load_le<SymbolEntry>(contents(table), index * sizeof(SymbolEntry));
    const u32 type = entry.info & 0xf;
    ElfSymbol symbol{.name = string_at(table.link, entry.name),
                     .kind = static_cast<ElfSymbol::Kind>(type <= 2 ? type : 0),
                     .global = entry.info >> 4 != 0};
    if (entry.section < sections_.size() && sections_[entry.section].loaded()) {
      const u64 offset = entry.value + (relocatable() ? sections_[entry.section].address : 0);
      if (offset <= elf_.image.size()) symbol.offset = static_cast<u32>(offset);
    }
    return symbol;
  }

  /// A stripped file still has its dynamic symbols.
  void read_symbols() {
    for (const SectionType type : {SectionType::Symbols, SectionType::DynamicSymbols}) {
      for (const SectionHeader& table : sections_) {
        if (table.type != type) continue;
        for (u64 i = 1; i < table.size / sizeof(SymbolEntry); ++i) {
          elf_.symbols.push_back(symbol_at(table, i));
        }
        return;
      }
    }
  }

  Result<void> relocate(const SectionHeader& table) {
    const bool has_addends = table.type == SectionType::RelocationsWithAddends;
    if (!has_addends && table.type != SectionType::Relocations) return {};
    if (table.link >= sections_.size() || table.info >= sections_.size()) {
      return broken_elf("its relocations name a section that it lacks");
    }
    if (table.info != 0 && !sections_[table.info].loaded()) return {};  // Debug information.
    const Bytes entries = contents(table);
    const u64 stride = sizeof(RelocationEntry) + (has_addends ? 8 : 0);
    for (u64 at = 0; holds(entries, at, stride); at += stride) {
      auto entry = load_le<RelocationEntry>(entries, at);
      if (relocatable()) entry.offset += sections_[table.info].address;
      const bool is_wide =
          entry.type == RelocationType::Abs64 || entry.type == RelocationType::Relative64;
      const i64 in_place =
          is_wide ? load_le<i64>(elf_.image, entry.offset) : load_le<i32>(elf_.image, entry.offset);
      const i64 addend = has_addends ? load_le<i64>(entries, at + sizeof entry) : in_place;
      const auto applied = apply(entry, symbol_at(sections_[table.link], entry.symbol), addend);
      if (!applied) return applied;
    }
    return {};
  }

  Result<void> apply(const RelocationEntry& entry, const ElfSymbol& symbol, i64 addend) {
    using enum RelocationType;
    if (entry.type == None) return {};
    if (entry.symbol != 0 && !symbol.offset) {
      return fail(ErrorKind::Unsupported, "the code uses '{}', which the file doesn't define",
                  symbol.name);
    }
    const bool is_pointer = entry.type == Relative64 || (entry.type == Abs64 && symbol.offset);
    if (!is_pointer && entry.type != Rel32 && entry.type != Rel64 && entry.type != Rel32Lo &&
        entry.type != Rel32Hi) {
      return fail(ErrorKind::Unsupported,
                  "relocation type {} at {:#x} depends on the load address; compile with "
                  "-fvisibility=hidden",
                  static_cast<u32>(entry.type), entry.offset);
    }
    u64 value =
        symbol.offset.value_or(0) + static_cast<u64>(addend) - (is_pointer ? 0 : entry.offset);
    if (entry.type == Rel32Hi) value >>= 32;
    const u32 size = is_pointer || entry.type == Rel64 ? 8 : 4;
    if (!holds(elf_.image, entry.offset, size)) return broken_elf("a relocation lies outside it");
    std::memcpy(elf_.image.data() + entry.offset, &value, size);
    if (is_pointer) elf_.pointers.push_back(static_cast<u32>(entry.offset));
    return {};
  }

  Bytes file_;
  FileHeader header_;
  std::vector<SectionHeader> sections_;
  Elf elf_;
};

}  // namespace

Result<Elf> load_elf(Bytes file) { return ElfLoader(file).load(); }

}  // namespace relane::container
