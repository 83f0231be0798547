#include "routes/fast/varyings.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/work.hpp"

namespace relane::routes {
namespace {

using ir::Op;
using ir::Value;

/// Past this many varyings to pick among, in all loads together, memory is the better place.
constexpr u32 kMostPicks = 4096;

tl::unexpected<Error> no_varying(const ir::Function& function, Value access, const char* why) {
  return tl::unexpected(Error{ErrorKind::Unsupported, why, function.offsets[access.id]});
}

bool are_known(const std::vector<ThreadAddress>& threads) {
  return std::ranges::all_of(threads,
                             [](const ThreadAddress& each) { return each.address.has_value(); });
}

Result<void> check_whole_dwords(const ChannelAddresses& addresses, Value value) {
  const ir::Inst& inst = addresses.function()[value];
  const auto access = ir::Access::unpack(inst.imm);
  const auto& threads = addresses.accesses().at(value.id);
  const AddressSpread spread = addresses.spread_of(value);
  const bool is_aligned =
      are_known(threads)
          ? std::ranges::all_of(threads,
                                [](const ThreadAddress& each) { return *each.address % 4 == 0; })
          : (spread.least | spread.stride) % 4 == 0;
  if (inst.op != Op::Atomic && access.bytes_log2 == 2 && is_aligned) return {};
  return no_varying(addresses.function(), value, "stages pass data in other than whole dwords");
}

}  // namespace

Result<void> Varyings::add(const Varying& varying, Value store, const ir::Function& function) {
  const auto known = places_.find(varying.first);
  const bool is_new = known == places_.end();
  const u32 index = is_new ? static_cast<u32>(varyings_.size()) : known->second.varying;
  if (is_new) varyings_.push_back(varying);
  Varying& kept = varyings_[index];
  bool fits = kept.first == varying.first && kept.stride == varying.stride &&
              kept.writer == varying.writer && kept.per_patch == varying.per_patch;
  kept.vertices = std::max(kept.vertices, varying.vertices);
  for (u32 vertex = 0; vertex < varying.vertices && fits; ++vertex) {
    const u32 address = varying.first + vertex * varying.stride;
    const Place place = places_.try_emplace(address, Place{index, vertex}).first->second;
    fits = place.varying == index && place.vertex == vertex;
  }
  if (!fits)
    return no_varying(function, store, "different threads or stages may store to one dword");
  return {};
}

Result<void> Varyings::add_store(const ChannelAddresses& writer, Value store, Writer who) {
  const ir::Function& function = writer.function();
  const std::vector<ThreadAddress>& threads = writer.accesses().at(store.id);
  if (!are_known(threads))
    return no_varying(function, store, "where this stores depends on more than the thread");
  const ThreadAddress first = threads.front();
  const ThreadAddress last = threads.back();
  if (threads.size() == 1) {
    const auto known = places_.find(*first.address);
    const bool is_own = known != places_.end() && known->second.vertex == first.thread &&
                        varyings_[known->second.varying].writer == who;
    if (is_own) return {};
  }
  const u32 stride =
      threads.size() == 1 ? 0 : (*last.address - *first.address) / (last.thread - first.thread);
  const Varying varying{.first = *first.address - first.thread * stride,
                        .stride = stride,
                        .vertices = stride == 0 ? 1 : last.thread + 1,
                        .writer = who,
                        .per_patch = stride == 0 && who == Writer::ControlStage};
  const auto is_in_step = [&](const ThreadAddress& each) {
    return *each.address == varying.first + each.thread * stride;
  };
  const bool is_shared_by_vertices = stride == 0 && !varying.per_patch && last.thread != 0;
  if (!std::ranges::all_of(threads, is_in_step) || *last.address < *first.address ||
      *first.address < varying.first || is_shared_by_vertices) {
    return no_varying(function, store, "the threads do not store evenly apart");
  }
  return add(varying, store, function);
}

Result<void> Varyings::add_stores(const ChannelAddresses& writer, Writer who) {
  // A store by one thread may be to its own vertex, so it waits until those are known.
  for (const bool by_one : {false, true}) {
    for (const auto& [id, threads] : writer.accesses()) {
      const ir::Inst& inst = writer.function()[Value{id}];
      if (channel_of(inst) != channel_ || inst.op == Op::Load || (threads.size() == 1) != by_one)
        continue;
      if (auto whole = check_whole_dwords(writer, Value{id}); !whole) return whole;
      if (auto added = add_store(writer, Value{id}, who); !added) return added;
    }
  }
  return {};
}

Result<void> Varyings::add_stores_of_first(const ChannelAddresses& writer, u32 stride,
                                           u32 vertices) {
  for (const auto& [id, threads] : writer.accesses()) {
    const Value access{id};
    if (channel_of(writer.function()[access]) != channel_) continue;
    if (auto whole = check_whole_dwords(writer, access); !whole) return whole;
    if (writer.function()[access].op == Op::Load || !are_known(threads))
      return no_varying(writer.function(), access, "a vertex's outputs are read back or indexed");
    const Varying varying{.first = *threads[0].address, .stride = stride, .vertices = vertices};
    if (auto added = add(varying, access, writer.function()); !added) return added;
  }
  return {};
}

std::vector<u32> Varyings::candidates(const ChannelAddresses& reader, Value load) const {
  const std::vector<ThreadAddress>& threads = reader.accesses().at(load.id);
  std::vector<u32> found;
  if (are_known(threads)) {
    for (const ThreadAddress& each : threads) {
      if (const auto place = places_.find(*each.address); place != places_.end())
        found.push_back(place->second.varying);
    }
  } else {
    WorkBudget::spend(places_.size() / 4);
    const AddressSpread spread = reader.spread_of(load);
    for (const auto& [address, place] : places_) {
      if (spread.may_be(address)) found.push_back(place.varying);
    }
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Result<void> Varyings::note_loads(const ChannelAddresses& reader, std::optional<Writer> only) {
  const ir::Function& function = reader.function();
  for (const auto& [id, threads] : reader.accesses()) {
    const Value access{id};
    if (channel_of(function[access]) != channel_) continue;
    if (function[access].op != Op::Load) {
      if (!only) continue;
      return no_varying(function, access, "a stage stores where it should only load");
    }
    if (auto whole = check_whole_dwords(reader, access); !whole) return whole;
    const std::vector<u32> found = candidates(reader, access);
    for (const u32 index : found) {
      if (only && varyings_[index].writer != *only)
        return no_varying(function, access, "the domain shader may read what LS stored");
      varyings_[index].is_loaded = true;
    }
    picks_ += found.size() > 1 ? static_cast<u32>(found.size()) : 0;
    if (picks_ > kMostPicks) return no_varying(function, access, "too many loads are indexed");
  }
  return {};
}

void Varyings::number(Writer who, SlotCounts& counts) {
  for (Varying& varying : varyings_) {
    if (varying.writer == who && varying.is_loaded)
      varying.slot = (varying.per_patch ? counts.patch : counts.vertex)++;
  }
}

ir::Link Varyings::link_of(const Varying& varying) const {
  return {static_cast<u16>(varying.slot + (varying.per_patch ? first_patch_slot_ : 0)),
          static_cast<u16>(varying.per_patch)};
}

Value Varyings::load(ir::Builder& b, const ChannelAddresses& reader, Value old,
                     const ir::Inst& inst) const {
  const std::vector<ThreadAddress>& threads = reader.accesses().at(old.id);
  const bool in_control = b.header().stage == ir::HostStage::TessControl;
  // What nothing has stored is undefined, so the first candidate needs no test.
  Value result;
  for (const u32 index : candidates(reader, old)) {
    const Varying& varying = varyings_[index];
    const Value distance = b.add(inst.args[1], 0 - varying.first);
    const auto is_own = [&](const ThreadAddress& each) {
      return each.address == varying.first + each.thread * varying.stride &&
             each.thread < varying.vertices;
    };
    Value vertex = b.constant(0);
    if (varying.stride != 0) {
      const bool reads_own =
          in_control && threads.size() > 1 && std::ranges::all_of(threads, is_own);
      vertex =
          reads_own ? b.op(Op::LocalIndex) : b.op(Op::DivU, distance, b.constant(varying.stride));
      vertex = b.op(Op::MinU, vertex, b.constant(varying.vertices - 1));
    }
    const u32 link = link_of(varying).pack();
    const Value loaded = in_control && varying.writer == Writer::ControlStage
                             ? b.op_imm(Op::ReloadLinked, link, inst.args[0], vertex)
                             : b.op_imm(Op::LoadLinked, link, vertex);
    result =
        result ? b.select(b.eq(distance, b.mul(vertex, varying.stride)), loaded, result) : loaded;
  }
  return result ? result : b.constant(0);
}

std::optional<Value> Varyings::rewrite(ir::Builder& b, const ChannelAddresses& addresses, Value old,
                                       const ir::Inst& inst) const {
  if (channel_of(inst) != channel_) return std::nullopt;
  const auto threads = addresses.accesses().find(old.id);
  if (threads == addresses.accesses().end())
    return inst.op == Op::Store ? Value{} : b.undef(inst.type);
  if (inst.op == Op::Load) return load(b, addresses, old, inst);
  const Varying& varying = varyings_[places_.at(*threads->second[0].address).varying];
  if (varying.is_loaded)
    b.op_imm(Op::StoreLinked, link_of(varying).pack(), inst.args[0], inst.args[2]);
  return Value{};
}

}  // namespace relane::routes
