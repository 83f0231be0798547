#include "routes/exact/scans.hpp"

#include "ir/draw_value.hpp"
#include "ir/fault.hpp"

namespace relane::routes {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

constexpr u32 kScanThreads = 256;
/// Past this, counts of vertices and bytes would not fit in a word.
constexpr u32 kMostScanned = 1U << 28;

Builder start_scan() {
  return Builder({.form = ir::Form::Lane,
                  .wave_size = 1,
                  .workgroup_size = {kScanThreads, 1, 1},
                  .shared_bytes = 4 * kScanThreads});
}

Value add_counts(Builder& b, Value x, Value y) { return least(b, b.add(x, y), kMostScanned); }

/// Each thread takes a run of the items. `count_of(item, exists)` gives one's count, which is kept
/// at `address_of(item)` until its start replaces it. `placed(item, count, start)` then sees it,
/// with a count of zero if it does not exist. Returns the total.
template <typename AddressOf, typename CountOf>
Value scan(Builder& b, Value items, AddressOf address_of, CountOf count_of,
           const std::function<void(Value, Value, Value)>& placed = {}) {
  constexpr ir::Access kSums{.space = ir::Space::Shared, .align_log2 = 2};
  const Value thread = b.op(Op::LocalIndex);
  const Value run = scaled(b, items, {.divisor = kScanThreads});
  const Value first = b.mul(thread, run);
  const auto for_each_item = [&](Value start, auto visit) {
    return accumulate(b, run, start, [&](Value index, Value sum) {
      const Value item = b.add(first, index);
      const Value exists = b.below(item, items);
      return add_counts(b, sum, b.select(exists, visit(item, exists, sum), b.constant(0)));
    });
  };
  const Value own = for_each_item(b.constant(0), [&](Value item, Value exists, Value) {
    const Value count = count_of(item, exists);
    store_ring(b, exists, address_of(item), count);
    return count;
  });

  // Each round doubles how many threads' sums a thread has.
  Value through_own = own;
  const auto publish = [&] {
    ir::store(b, kSums, Builder::kTrue, b.shl(thread, 2), through_own);
    b.op_imm(Op::Barrier, ir::kOrdersSharedOnly);
  };
  const auto sum_of = [&](Value other) {
    return ir::load(b, kSums, ir::kB32, Builder::kTrue,
                    b.shl(b.bit_and(other, kScanThreads - 1), 2));
  };
  const auto sum_before = [&](u32 distance) {
    return b.select(b.below(thread, distance), b.constant(0), sum_of(b.add(thread, 0 - distance)));
  };
  for (u32 distance = 1; distance < kScanThreads; distance *= 2) {
    publish();
    through_own = add_counts(b, through_own, sum_before(distance));
    b.op_imm(Op::Barrier, ir::kOrdersSharedOnly);
  }
  publish();
  const Value total = sum_of(b.constant(kScanThreads - 1));
  for_each_item(sum_before(1), [&](Value item, Value exists, Value start) {
    const Value count = ir::load(b, kRingDword, ir::kB32, exists, address_of(item));
    store_ring(b, exists, address_of(item), start);
    if (placed) placed(item, b.select(exists, count, b.constant(0)), start);
    return count;
  });
  return total;
}

Value is_first_thread(Builder& b) { return b.eq(b.op(Op::LocalIndex), 0); }

/// As Sizes::of_pass has them.
void write_commands(Builder& b, u32 scan, Value total, std::span<const Command> commands) {
  b.begin_if(is_first_thread(b));
  store_ring(b, Builder::kTrue, b.constant(total_offset(scan)), total);
  for (const Command& command : commands) {
    Value size = scaled(b, total, command.scale);
    if (command.kind == PassKind::Dispatch) size = b.op(Op::MaxU, size, b.constant(1));
    std::array words{size, b.constant(1), b.constant(0), b.constant(0)};
    if (command.kind != PassKind::Draw) {
      words = {least(b, size, kGroupsInRow), scaled(b, size, {.divisor = kGroupsInRow}),
               b.constant(1), b.constant(0)};
    }
    for (u32 i = 0; i < words.size(); ++i)
      store_ring(b, Builder::kTrue, b.constant(command.offset + 4 * i), words[i]);
  }
  b.end_if();
}

/// As many of `total` as there are records for.
Value fit_in_records(Builder& b, const RingLayout& layout, Value total) {
  const Sizes& sizes = layout.sizes();
  const Value first = layout.record(b, b.constant(0));
  Value room = b.constant(kMostScanned - 1);
  Value needed = b.constant64(~u64{0});
  if (sizes.record_bytes != 0) {
    const Value dwords = excess(b, b.op_imm(Op::BufferSize, ir::kRingsBuffer), b.shr(first, 2));
    const Value records = least(b, divide(b, dwords, sizes.record_bytes / 4),
                                kMostScanned / sizes.records.divisor - 1);
    room = divide(b, b.mul(records, sizes.records.divisor), sizes.records.multiplier);
    const Value wanted = b.add(divide(b, total, sizes.records.divisor), 1);
    const Value each = b.constant64(u64{sizes.record_bytes} * sizes.records.multiplier);
    needed = b.add(b.mul(ir::zero_extend(b, wanted), each), ir::zero_extend(b, first));
  }
  ir::report_fault(b, FaultKind::RingsTooSmall, b.bit_and(is_first_thread(b), b.below(room, total)),
                   needed);
  return b.op(Op::MinU, total, room);
}

}  // namespace

ir::Function scan_strips(const RingLayout& layout, std::span<const Command> commands) {
  const isa::Restart& restart = *layout.parts().state().restart;
  Builder b = start_scan();
  const auto slot_of = [&](Value item) { return strip_primitives_address(b, item); };
  const Value indices = ir::draw_field(b, ir::DrawField::Count);
  const Value mark = ir::draw_register(b, Register::VgtMultiPrimIbResetIndx, restart.index);
  const auto ends_strip = [&](Value position, Value) {
    const auto [value, mask] = index_at(b, layout, position);
    const Value matches = b.eq(value, restart.matches_all_bits ? mark : b.bit_and(mark, mask));
    return b.select(b.bit_and(matches, b.ne(mask, 0)), b.constant(1), b.constant(0));
  };
  const auto note_start = [&](Value position, Value count, Value before) {
    store_ring(b, b.ne(count, 0), strip_start_address(b, b.add(before, 1)), b.add(position, 1));
  };
  const Value strips = b.add(scan(b, indices, slot_of, ends_strip, note_start), 1);
  store_ring(b, is_first_thread(b), strip_start_address(b, b.constant(0)), b.constant(0));
  store_ring(b, is_first_thread(b), strip_start_address(b, strips), b.add(indices, 1));
  store_ring(b, is_first_thread(b), b.constant(kStripCountOffset), strips);
  b.op(Op::Barrier);

  const Value each = scan(b, strips, slot_of, [&](Value strip, Value exists) {
    const auto start_of = [&](Value number) {
      return ir::load(b, kRingDword, ir::kB32, exists, strip_start_address(b, number));
    };
    const Value end = b.add(start_of(b.add(strip, 1)), ~0U);
    return layout.primitives_in_strip(b, b.sub(end, start_of(strip)));
  });
  store_ring(b, is_first_thread(b), b.constant(kInInstanceOffset), each);
  write_commands(b, kStripScan, b.mul(each, ir::draw_field(b, ir::DrawField::Instances)), commands);
  return b.finish();
}

ir::Function scan_tessellation(const RingLayout& layout, std::span<const Command> commands) {
  const HullBlock& hull = layout.hull();
  const u32 alignment = layout.sizes().padding + 1;
  Builder b = start_scan();
  const auto start_address = [&](Value number) {
    return b.add(layout.block(b, number), hull.start());
  };
  const Value total =
      scan(b, layout.block_count(b), start_address, [&](Value number, Value exists) {
        const Value block = layout.block(b, number);
        const Value count = ir::load(b, kRingDword, ir::kB32, exists, b.add(block, hull.count));
        return scaled(b, count, {.divisor = alignment, .factor = alignment});
      });
  write_commands(b, kTessellationScan, fit_in_records(b, layout, total), commands);
  return b.finish();
}

ir::Function scan_stream(const RingLayout& layout, const Source& inputs, u32 stream,
                         std::span<const Command> commands) {
  Builder b = start_scan();
  const auto address_of = [&](Value thread) {
    return b.add(layout.geometry_thread(b, thread), layout.geometry().counts[stream]);
  };
  const Value threads = b.mul(inputs.count(b), layout.parts().state().geometry.instances);
  const Value total = scan(b, threads, address_of, [&](Value thread, Value exists) {
    return ir::load(b, kRingDword, ir::kB32, exists, address_of(thread));
  });
  write_commands(b, scan_of_stream(stream), total, commands);
  return b.finish();
}

}  // namespace relane::routes
