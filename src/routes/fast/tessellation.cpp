// A workgroup of one patch is the host's control shader. Where LS is merged, it runs there too.
#include "routes/fast/fast_route.hpp"
#include "routes/fast/patch_order.hpp"
#include "routes/inlining.hpp"
#include "support/error.hpp"

namespace relane::routes {
namespace {

using ir::Op;
using ir::SystemValue;
using ir::Value;

/// What Feature::TessellationShaders promises, less room for the factors.
constexpr u32 kMostPatchLocations = 30;
constexpr u32 kMostPatchComponents = 4088;

/// The slots in which a generated vertex shader tells a merged LS its vertex.
constexpr ir::Link kVertexIndexLink{0};
constexpr ir::Link kInstanceLink{1};

HostShader pass_on_ids(u32 part) {
  ir::Builder b({.form = ir::Form::Lane,
                 .grouping = ir::Grouping::Lane,
                 .stage = ir::HostStage::Vertex,
                 .feeds_stages = true,
                 .primitives = {.vertex_slots = 2}});
  const Value instance = b.sub(system_value(b, SystemValue::InstanceIndex),
                               system_value(b, SystemValue::BaseInstance));
  b.op_imm(Op::StoreLinked, kVertexIndexLink.pack(), ir::Builder::kTrue,
           system_value(b, SystemValue::VertexIndex));
  b.op_imm(Op::StoreLinked, kInstanceLink.pack(), ir::Builder::kTrue, instance);
  return {b.finish(), part};
}

/// With a patch to itself, a domain shader's place in the workgroup is known.
ir::Function as_evaluation_shader(const ir::Function& function,
                                  const isa::TessellationState& state) {
  constexpr ir::TessSpacing kSpacings[] = {ir::TessSpacing::Equal, ir::TessSpacing::Equal,
                                           ir::TessSpacing::FractionalOdd,
                                           ir::TessSpacing::FractionalEven};
  ir::Builder b(function.header, function.size());
  b.header().stage = ir::HostStage::TessEval;
  b.header().primitives = {.output_corners = isa::corners_of(state.shape()),
                           .domain = static_cast<ir::TessDomain>(state.domain),
                           .spacing = kSpacings[static_cast<u8>(state.spacing)],
                           .clockwise = state.output == isa::TessellatorOutput::Clockwise};
  Systems systems;
  systems[SystemValue::PatchInGroup] = b.constant(0);
  systems[SystemValue::PatchId] = system_value(b, SystemValue::PrimitiveId);
  inline_function(b, function, [&](Value, const ir::Inst& inst) {
    return systems.of(inst) ? std::optional(systems.of(inst)) : std::nullopt;
  });
  return b.finish_pass(function);
}

class TessellationLinker {
 public:
  TessellationLinker(const Parts& parts, HostShader* ls, HostShader& hs, HostShader& domain)
      : parts_(parts),
        state_(*parts.state().tessellation),
        ls_(ls),
        hs_(hs),
        domain_(domain),
        of_hs_(hs.function, parts.threads_for_patch()),
        of_domain_(domain.function, 1) {
    if (ls != nullptr) of_ls_.emplace(ls->function, state_.input_points);
  }

  Result<void> run() {
    if (auto found = find_varyings(); !found) return found;
    if (auto numbered = number_slots(); !numbered) return numbered;
    if (auto checked = in_part(hs_.part, check_hull_accesses()); !checked) return checked;
    auto barriers = in_part(hs_.part, find_needed_barriers(of_hs_));
    if (!barriers) return pass_on(barriers);
    barriers_ = std::move(*barriers);
    if (ls_ != nullptr) {
      ls_->function = rewrite(*of_ls_, {.vertex_slots = inputs_.vertex});
      if (find_system_value(ls_->function, SystemValue::ControlPointInGroup))
        return not_fast("LS uses its place in the patch for more than an address", ls_->part);
    }
    hs_.function =
        rewrite(of_hs_, {.vertex_slots = outputs_.vertex, .patch_slots = outputs_.patch});
    domain_.function = rewrite(of_domain_, domain_.function.header.primitives);
    return {};
  }

 private:
  Result<void> find_varyings() {
    Result<void> found;
    if (ls_ != nullptr) found = in_part(ls_->part, lds_.add_stores(*of_ls_, Writer::VertexStage));
    for (Varyings* each : {&lds_, &off_chip_}) {
      if (found) found = in_part(hs_.part, each->add_stores(of_hs_, Writer::ControlStage));
      if (found) found = in_part(domain_.part, each->note_loads(of_domain_, Writer::ControlStage));
    }
    if (found) found = in_part(hs_.part, lds_.note_loads(of_hs_));
    if (!found || lds_.end() <= parts_.hull_lds_bytes) return found;
    return tl::unexpected(
        Error{.kind = ErrorKind::InvalidInput,
              .message = fmt::format(
                  "one patch takes {} bytes of LDS, and SPI_SHADER_PGM_RSRC2_{}.LDS_SIZE gives {}",
                  lds_.end(), ls_ != nullptr ? "LS" : "HS", parts_.hull_lds_bytes),
              .part = hs_.part});
  }

  Result<void> number_slots() {
    lds_.number(Writer::VertexStage, inputs_);
    for (Varyings* each : {&off_chip_, &lds_}) each->number(Writer::ControlStage, outputs_);
    const u32 vertex_slots = align_up(outputs_.vertex, 4U);
    const u32 patch_slots = align_up(outputs_.patch, 4U);
    for (Varyings* each : {&off_chip_, &lds_}) each->start_patch_slots_at(vertex_slots);
    if (std::max(inputs_.vertex, vertex_slots + patch_slots) > 4 * kMostPatchLocations ||
        vertex_slots * parts_.threads_for_patch() + patch_slots > kMostPatchComponents) {
      return not_fast("a patch has more data than the host's stages pass on", hs_.part);
    }
    return {};
  }

  /// Which factor a store writes, counted from the ring's start. It is the same in every thread.
  std::optional<u32> factor_dword(Value store) const {
    const std::vector<ThreadAddress>& threads = of_hs_.accesses().at(store.id);
    const std::optional<u32> address = threads[0].address;
    const bool is_fixed = std::ranges::all_of(
        threads, [&](const ThreadAddress& each) { return each.address == address; });
    const ir::Inst& inst = hs_.function[store];
    if (!address || !is_fixed || *address % 4 != 0 || inst.op != Op::Store ||
        ir::Access::unpack(inst.imm).bytes_log2 != 2)
      return std::nullopt;
    return *address / 4;
  }

  Result<void> check_hull_accesses() const {
    for (const auto& [id, threads] : of_hs_.accesses()) {
      const ir::Inst& inst = hs_.function[Value{id}];
      const Channel channel = *channel_of(inst);
      if ((channel == Channel::Factors && !factor_dword(Value{id})) ||
          (channel == Channel::OffChip && inst.op == Op::Load)) {
        return tl::unexpected(Error{ErrorKind::Unsupported,
                                    "the hull shader indexes its factors or reads a ring back",
                                    hs_.function.offsets[id]});
      }
    }
    if (!of_ls_) return {};
    for (const auto& [id, threads] : of_ls_->accesses()) {
      if (ls_->function[Value{id}].op == Op::Load)
        return fail(ErrorKind::Unsupported, "LS reads LDS");
    }
    return {};
  }

  /// What is not above zero, or is no number, stays so: it culls the patch.
  Value limited_factor(ir::Builder& b, Value factor) const {
    if (state_.least_factor <= 1 && state_.most_factor >= 64) return factor;
    const Value limited =
        b.op(Op::FMin, b.op(Op::FMax, factor, b.f32(std::max(state_.least_factor, 1.0F))),
             b.f32(std::max(state_.most_factor, 1.0F)));
    return b.select(b.op(Op::FLt, b.f32(0), factor), limited, factor);
  }

  void store_factor(ir::Builder& b, Value old, const ir::Inst& inst) const {
    if (!of_hs_.accesses().contains(old.id)) return;
    u32 index = *factor_dword(old) - state_.first_factor_dword;
    if (index >= state_.factors()) return;
    if (state_.domain == isa::Domain::Isolines) index ^= 1;
    const bool is_outer = index < state_.outer_factors();
    const ir::Output output{is_outer ? ir::OutputKind::TessOuter : ir::OutputKind::TessInner, 0,
                            static_cast<u8>(is_outer ? index : index - state_.outer_factors())};
    b.op_imm(Op::StoreOutput, output.pack(), inst.args[0], limited_factor(b, inst.args[2]));
  }

  ir::Function rewrite(const ChannelAddresses& addresses, ir::PrimitiveModes modes) const {
    const ir::Function& function = addresses.function();
    ir::Builder b(function.header, function.size());
    b.header().primitives = modes;
    b.header().feeds_stages = &addresses != &of_domain_;
    Systems systems;
    const bool is_hull = &addresses == &of_hs_;
    if (is_hull && ls_ == nullptr) {
      const Value vertex =
          b.op(Op::MinU, b.op(Op::LocalIndex), b.constant(state_.input_points - 1));
      systems[SystemValue::VertexIndex] = b.op_imm(Op::LoadLinked, kVertexIndexLink.pack(), vertex);
      systems[SystemValue::InstanceIndex] = b.op_imm(Op::LoadLinked, kInstanceLink.pack(), vertex);
      systems[SystemValue::BaseInstance] = b.constant(0);
    }
    const auto replace = [&](Value old, const ir::Inst& inst) -> std::optional<Value> {
      if (const Value value = systems.of(inst)) return value;
      if (channel_of(inst) == Channel::Factors && is_hull) {
        store_factor(b, old, inst);
        return Value{};
      }
      return (channel_of(inst) == Channel::Lds ? lds_ : off_chip_).rewrite(b, addresses, old, inst);
    };
    inline_function(b, function, replace, [&](Value old) {
      if (is_hull && barriers_.contains(old.id)) b.op_imm(Op::Barrier, ir::kOrdersSharedOnly);
    });
    return b.finish_pass(function);
  }

  const Parts& parts_;
  const isa::TessellationState& state_;
  HostShader* ls_;
  HostShader& hs_;
  HostShader& domain_;
  std::optional<ChannelAddresses> of_ls_;
  ChannelAddresses of_hs_;
  ChannelAddresses of_domain_;
  Varyings lds_{Channel::Lds};
  Varyings off_chip_{Channel::OffChip};
  SlotCounts inputs_;
  std::set<u32> barriers_;
  SlotCounts outputs_;
};

}  // namespace

Result<void> link_tessellation(const Parts& parts, Halves& halves, HostShader& domain,
                               std::vector<HostShader>& shaders) {
  const bool is_merged = parts.vertex == parts.hull;
  auto vertex = is_merged ? pass_on_ids(parts.hull->index) : halves.ls();
  if (!vertex) return pass_on(vertex);
  auto hull = halves.hs_for_patch();
  if (!hull) return pass_on(hull);
  if (hull->dependence) return in_part<void>(hull->part, tl::unexpected(*hull->dependence));
  domain.function = as_evaluation_shader(domain.function, *parts.state().tessellation);
  auto linked = TessellationLinker(parts, is_merged ? nullptr : &*vertex, *hull, domain).run();
  if (!linked) return linked;
  shaders.push_back(std::move(*vertex));
  shaders.push_back(std::move(*hull));
  return {};
}

}  // namespace relane::routes
