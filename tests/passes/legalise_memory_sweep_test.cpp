// Every size, alignment, offset and write mask, run against an array of bytes.
#include <gtest/gtest.h>

#include <bitset>
#include <cstring>
#include <memory>
#include <numeric>

#include "ir/fold/fold.hpp"
#include "ir/memory.hpp"
#include "passes/memory/legalise_memory.hpp"
#include "passes/memory/vulkan_memory.hpp"

namespace relane::passes {
namespace {

using ir::Op;
using ir::Space;
using ir::Value;

/// Only whole, aligned vectors of four dwords, as some constant caches have.
struct VectorsOnly final : MemoryTarget {
  AccessShape first_access(const AccessRequest& request) const override {
    const bool whole = request.bytes >= 16 && request.alignment.divisor() >= 16;
    return whole || !request.store ? AccessShape{4, 4, 16} : AccessShape{};
  }
};

/// Up to eight components of the size that was asked for, each naturally aligned.
struct NaturalComponents final : MemoryTarget {
  AccessShape first_access(const AccessRequest& request) const override {
    const u32 size = std::min(
        {request.component_bytes, request.alignment.divisor(), std::bit_floor(request.bytes)});
    return {size, std::min(request.bytes / size, 8U), size};
  }
};

struct TargetCase {
  const char* name;
  Space space;
  std::shared_ptr<MemoryTarget> target;
};

void PrintTo(const TargetCase& target, std::ostream* out) { *out << target.name; }

TargetCase vulkan_target(const char* name, Space space, std::initializer_list<Feature> without) {
  Host host;
  for (const Feature feature : without) host.features.remove(feature);
  return {name, space, std::make_shared<VulkanMemory>(host, Layout{})};
}

constexpr u32 kArenaBytes = 192;
constexpr u32 kFirstAddress = 32;
using Arena = std::array<u8, kArenaBytes>;

Arena numbered_bytes(u8 first) {
  Arena bytes;
  std::iota(bytes.begin(), bytes.end(), first);
  return bytes;
}

/// Runs straight-line code. UserData 0 is the address, and the others are data to store.
class ByteMachine {
 public:
  ByteMachine(const ir::Function& function, const MemoryTarget& target, u32 address)
      : function_(function), target_(target), address_(address), values_(function) {
    for (Value value{1}; value.id < function.size(); ++value.id)
      step(function[value], values_[value]);
  }

  Arena memory = numbered_bytes(1);
  /// The bytes that a load or a plain store reached.
  std::bitset<kArenaBytes> touched;
  std::vector<u64> results;
  u32 illegal_accesses = 0;

  /// There are bits above a narrow component, since a store has to ignore them.
  static u32 data_word(u32 index) { return 0xf3e2d1c0 + index * 0x01010101; }

 private:
  using Vector = std::array<u64, ir::kMaxComponents>;

  void step(const ir::Inst& inst, Vector& out) {
    const auto arg = [&](u32 i) { return values_[inst.args[i]][0]; };
    switch (inst.op) {
      case Op::Const: out[0] = inst.imm; return;
      case Op::UserData: out[0] = inst.imm == 0 ? address_ : data_word(inst.imm - 1); return;
      case Op::Span: return;
      case Op::BufferSize: out[0] = kArenaBytes / 4; return;
      case Op::Aligned: out[0] = arg(0); return;
      case Op::Select: out[0] = arg(arg(0) != 0 ? 1 : 2); return;
      case Op::Pack: out[0] = arg(0) | arg(1) << 32; return;
      case Op::Low: out[0] = low_half(arg(0)); return;
      case Op::High: out[0] = high_half(arg(0)); return;
      case Op::Component: out[0] = values_[inst.args[0]][inst.imm]; return;
      case Op::Compose: return compose(inst, out);
      case Op::ImageStore: results.push_back(arg(2)); return;
      case Op::Load:
      case Op::Store:
      case Op::Atomic:
        out.fill(0xdead'beef);
        if (arg(0) != 0) access(inst, out);
        return;
      default: break;
    }
    out[0] = function_[inst.args[0]].type == ir::kB64
                 ? ir::evaluate64(inst.op, arg(0), arg(1)).value()
                 : ir::evaluate(inst.op, {low_half(arg(0)), low_half(arg(1)), low_half(arg(2)),
                                          low_half(arg(3))})
                       .value();
    if (inst.type == ir::kBool) out[0] &= 1;
  }

  void compose(const ir::Inst& inst, Vector& out) {
    auto* next = out.data();
    for (const Value part : inst.args) {
      if (part) next = std::copy_n(values_[part].begin(), function_[part].type.count, next);
    }
  }

  void access(const ir::Inst& inst, Vector& out) {
    const auto access = ir::Access::unpack(inst.imm);
    const u32 size = 1U << access.bytes_log2;
    const u32 count = (inst.op == Op::Store ? function_[inst.args[2]].type : inst.type).count;
    const u32 address = low_half(values_[inst.args[1]][0]);
    ASSERT_LE(address + size * count, kArenaBytes);
    if (address % (1U << access.align_log2) != 0 || (inst.op == Op::Store && inst.args[3]))
      ++illegal_accesses;
    if (inst.op == Op::Atomic) {
      for (u32 i = 0; i < size; ++i) {
        const auto byte = static_cast<u8>(values_[inst.args[2]][0] >> (8 * i));
        u8& old = memory[address + i];
        const auto other = static_cast<u8>(values_[inst.args[3]][0] >> (8 * i));
        old = access.atomic == ir::AtomicOp::MaskOr ? (old & ~byte) | other
              : access.atomic == ir::AtomicOp::And  ? old & byte
                                                    : old | byte;
      }
      return;
    }

    const AccessShape shape =
        target_.first_access({access.space, inst.op == Op::Store, size * count, size,
                              ir::Alignment::of(0, access.align_log2)});
    if (shape.component_bytes != size || shape.components != count ||
        address % shape.alignment != 0) {
      ++illegal_accesses;
    }
    for (u32 i = 0; i < count; ++i) {
      u8* const bytes = &memory[address + i * size];
      if (inst.op == Op::Store) {
        std::memcpy(bytes, &values_[inst.args[2]][i], size);
      } else {
        out[i] = 0;
        std::memcpy(&out[i], bytes, size);
      }
    }
    for (u32 i = 0; i < size * count; ++i) touched[address + i] = true;
  }

  const ir::Function& function_;
  const MemoryTarget& target_;
  u32 address_;
  ir::ValueMap<Vector> values_;
};

struct Transfer {
  u32 bytes_log2;
  u32 components;
  ir::Alignment alignment;
  /// Zero for a load.
  u32 mask = 0;

  u32 size() const { return 1U << bytes_log2; }
};

ir::Function build_transfer(Space space, Transfer transfer) {
  ir::Builder b({});
  Value address = b.op_imm(Op::UserData, 0);
  if (ir::has_pointers(space)) address = ir::zero_extend(b, address);
  address = ir::advance(b, b.op_imm(Op::Aligned, transfer.alignment.bits, address),
                        transfer.alignment.offset);
  ir::Access access{.space = space};
  access.bytes_log2 = transfer.bytes_log2;
  const bool wide = transfer.size() == 8;

  if (transfer.mask == 0) {
    const ir::Type type = ir::vector_of(wide ? ir::kB64 : ir::kB32, transfer.components);
    const Value loaded = ir::load(b, access, type, ir::Builder::kTrue, address);
    // Any effect that the pass leaves alone will do to carry a result out.
    for (u32 i = 0; i < transfer.components; ++i) {
      b.op(Op::ImageStore, ir::Builder::kTrue, b.constant(0), b.component(loaded, i),
           b.constant(0));
    }
    return b.finish();
  }
  std::vector<Value> data;
  for (u32 i = 0; i < transfer.components; ++i) {
    const Value low = b.op_imm(Op::UserData, 1 + 2 * i);
    data.push_back(wide ? b.pack(low, b.op_imm(Op::UserData, 2 + 2 * i)) : low);
  }
  const bool whole = transfer.mask == low_mask(transfer.components);
  b.make({.op = Op::Store,
          .imm = access.pack(),
          .args = {ir::Builder::kTrue, address, b.compose(data),
                   whole ? Value{} : b.constant(transfer.mask)}});
  return b.finish();
}

bool ran_as_the_model(const ByteMachine& machine, Transfer transfer, u32 address) {
  Arena expected = numbered_bytes(1);
  std::vector<u64> results;
  std::bitset<kArenaBytes> allowed;
  for (u32 i = 0; i < transfer.components; ++i) {
    const u32 first = address + i * transfer.size();
    if (transfer.mask == 0) {
      std::memcpy(&results.emplace_back(), &expected[first], transfer.size());
      // A load may reach the rest of any aligned 16 bytes that it needs, and no further.
      for (u32 byte = first & ~15U; byte < align_up(first + transfer.size(), 16U); ++byte)
        allowed[byte] = true;
    } else if (test_bit(transfer.mask, i)) {
      const u64 data =
          join_halves(ByteMachine::data_word(2 * i), ByteMachine::data_word(2 * i + 1));
      std::memcpy(&expected[first], &data, transfer.size());
      for (u32 byte = 0; byte < transfer.size(); ++byte) allowed[first + byte] = true;
    }
  }
  return machine.illegal_accesses == 0 && machine.memory == expected &&
         machine.results == results && (machine.touched & ~allowed).none();
}

class Legaliser : public testing::TestWithParam<TargetCase> {
 protected:
  /// For every component size, every known alignment, and every address that has it.
  static void check(u32 components, u32 mask) {
    const auto& [name, space, target] = GetParam();
    for (u32 bytes_log2 = 0; bytes_log2 <= 3; ++bytes_log2) {
      for (u32 code = 1; code < 32; ++code) {
        const Transfer transfer{bytes_log2, components,
                                ir::Alignment::of(code, std::bit_width(code) - 1), mask};
        const ir::Function legal = legalise_memory(build_transfer(space, transfer), *target);
        const u32 multiple = transfer.alignment.multiple();
        for (u32 base = kFirstAddress; base < kFirstAddress + 16; base += multiple) {
          ASSERT_TRUE(ran_as_the_model(ByteMachine(legal, *target, base), transfer,
                                       base + transfer.alignment.offset))
              << components << " x " << transfer.size() << " bytes, mask " << mask << ", at "
              << base << " + " << u32{transfer.alignment.offset} << ", known modulo " << multiple;
        }
      }
    }
  }
};

TEST_P(Legaliser, Loads) {
  for (u32 components = 1; components <= ir::kMaxComponents; ++components) check(components, 0);
}

TEST_P(Legaliser, StoresWithEveryMaskOfFiveComponents) {
  for (u32 components = 1; components <= 5; ++components) {
    for (u32 mask = 1; mask <= low_mask(components); ++mask) check(components, mask);
  }
}

// Each run of a mask is split by itself. Its start only moves the alignment, which varies anyway.
TEST_P(Legaliser, StoresWithEveryLengthOfRun) {
  for (u32 length = 1; length <= ir::kMaxComponents; ++length) {
    check(length, low_mask(length));
    check(ir::kMaxComponents, low_mask(length) << (ir::kMaxComponents - length));
    if (length < ir::kMaxComponents) check(ir::kMaxComponents, 0xffff & ~(1U << length));
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, Legaliser,
                         testing::Values(vulkan_target("Desktop", Space::Storage, {}),
                                         vulkan_target("PointersToDwords", Space::Global,
                                                       {Feature::Storage8, Feature::Storage16}),
                                         TargetCase{"VectorsOnly", Space::Uniform,
                                                    std::make_shared<VectorsOnly>()},
                                         TargetCase{"NaturalComponents", Space::Shared,
                                                    std::make_shared<NaturalComponents>()}),
                         [](const auto& target) { return target.param.name; });

}  // namespace
}  // namespace relane::passes
