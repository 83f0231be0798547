// What a shader takes from its stage and gives back. Varyings are iterated before anything else
// runs, and outputs are written after it.
#pragma once

#include <map>

#include "ir/stage.hpp"
#include "usc/selector.hpp"

namespace relane::usc {

class StageSelector {
 public:
  explicit StageSelector(Selector& selector) : s_(selector) {}

  void begin();
  /// False if the instruction is not an input, an output or a discard.
  bool select(ir::Value value);
  void end();

 private:
  struct PendingOutput {
    std::array<std::optional<Register>, 8> words;
    /// Written under a condition, so each word is a variable.
    bool conditional = false;
    bool integer = false;
  };
  using OutputName = std::pair<ir::OutputKind, u32>;

  // stage_inputs.cpp
  void load_attributes();
  void iterate_position();
  void iterate_varyings();
  Register iterate(Register planes, u32 count, ir::SampleAt at, std::optional<Register> w_plane);
  bool select_input(ir::Value value);
  std::optional<Register> system_value(ir::SystemValue which);

  // stage_outputs.cpp
  void prepare_outputs();
  void store_output(const ir::Inst& inst);
  void write_vertex_outputs(u32 number, std::span<const Register> words);
  void end_vertex();
  void apply_sample_mask(const PendingOutput& mask);
  void write_colour(Content content, u32 location, const PendingOutput& pending);
  void end_fragment();

  Selector& s_;
  /// In the order of their registers.
  std::map<OutputName, PendingOutput> outputs_;
  /// The shader asks to run for each sample. A sample mask makes it do so without knowing.
  bool sees_samples_ = false;
  std::map<ir::SystemValue, Register> iterated_;
};

}  // namespace relane::usc
