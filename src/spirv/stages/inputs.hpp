#pragma once

#include <array>

#include "ir/liveness.hpp"
#include "spirv/emitter.hpp"

namespace relane::spirv {

/// A pixel shader's interpolated inputs, and the system values of every graphics stage.
///
/// A Vulkan input has one interpolation. One that the guest reads in several ways, or with weights
/// of its own, is declared per vertex and interpolated by hand, which needs Barycentrics.
class StageInputs {
 public:
  StageInputs(Emitter& e, const ir::Liveness& live);

  void emit(ir::Value value);

 private:
  struct Input {
    /// A bit for each ir::Interpolation and each ir::SampleAt that is used.
    u32 interpolations = 0;
    u32 places = 0;
    Id variable = 0;
  };

  void note(ir::Op op, ir::Varying varying);
  Input& weights_for(ir::Varying varying);
  bool is_per_vertex(const Input& input) const;
  bool has_own_place(const Input& input) const;
  Id declare(Input& input, u32 location);
  void decorate_place(const Input& input);

  Id load(const Input& input, Id pointer, ir::SampleAt at);
  Id load_input(ir::Varying varying);
  Id load_vertex(ir::Varying varying, u32 vertex);
  Id load_weight(ir::Varying varying, u32 vertex);
  Id step(Id from, Id weight, ir::Varying varying, u32 vertex);
  Id load_position(u32 component, bool centre);
  Id load_system(ir::SystemValue which);
  Id element(Id variable, Words indices);

  Emitter& e_;
  std::array<Input, 32> inputs_{};
  /// With and without perspective.
  std::array<Input, 2> weights_{};
};

}  // namespace relane::spirv
