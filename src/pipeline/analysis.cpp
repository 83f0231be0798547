#include "pipeline/analysis.hpp"

#include <utility>

#include "inspect/inspect.hpp"
#include "isa/decode/decoder.hpp"
#include "isa/text/disassembler.hpp"

namespace relane {

Lowering Analysis::Contents::lowering() const {
  if (!lowering_cause) return Lowering::PerLane;
  return function.header.grouping == ir::Grouping::Workgroup ? Lowering::WholeWave
                                                             : Lowering::NarrowWave;
}

u32 Analysis::vk_stage() const {
  // By ir::HostStage.
  constexpr u32 kStageBits[] = {0x20, 0x01, 0x10, 0x02, 0x04, 0x08, 0x80};
  return kStageBits[static_cast<u8>(contents_->function.header.stage)];
}

u32 Analysis::part() const { return contents_->part; }

Lowering Analysis::lowering() const { return contents_->lowering(); }

const std::optional<Error>& Analysis::lowering_cause() const { return contents_->lowering_cause; }

Error Analysis::Contents::with_instruction(Error error) const {
  using lift::CodeMap;
  if (error.offset == ir::kNoOffset) error.offset.reset();
  if (!error.offset || !error.instruction.empty()) return error;
  std::span<const std::byte> bytes = code;
  u32 offset = *error.offset - code_begin;
  if (*error.offset >= CodeMap::kFirstWindow) {
    const size_t window = (*error.offset - CodeMap::kFirstWindow) / CodeMap::kWindowBytes;
    if (window < called.size()) bytes = called[window].bytes;
    offset = *error.offset % CodeMap::kWindowBytes;
  }
  if (const auto instruction = isa::decode(bytes, offset, dialect)) {
    error.instruction = isa::disassemble(*instruction);
  }
  return error;
}

Error inspect::error_of(const Analysis& analysis, Fault fault) {
  const u32 offset = std::exchange(fault.offset, ir::kNoOffset);
  return Analysis::Contents::of(analysis).with_instruction(
      {ErrorKind::Unsupported, describe(fault), offset});
}

}  // namespace relane
