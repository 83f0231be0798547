// The names by which the IR's text spells immediates, flags and the header.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/function.hpp"

namespace relane::ir {

/// Some adjacent bits of a word, written `name=value`, or as `name` alone if it is one set bit.
struct TextField {
  struct Named {
    u32 value;
    std::string_view name;
  };

  std::string_view name;
  u32 mask = ~0U;
  std::vector<Named> values;
  /// It holds the logarithm of what is written.
  bool is_log2 = false;
  /// Written even when it is zero.
  bool always = false;

  /// Empty if it need not be written.
  std::string text_of(u32 word) const;
  /// The field's bits, in place. `text` is what follows the `=`, and is empty if there is none.
  std::optional<u32> parse(std::string_view text) const;
};

std::span<const TextField> fields_of(Immediate immediate);
std::span<const TextField> flag_fields();

/// The fields that need writing, with spaces between.
std::string text_of(std::span<const TextField> fields, u32 word);

/// Decimal, or hexadecimal after "0x".
std::optional<u32> parse_number(std::string_view word);
std::string number_text(u32 number);

/// Calls `visit(field, member)` for each member of a header that the text holds.
template <typename AnyHeader, typename Visit>
void visit_header(AnyHeader& header, Visit&& visit) {
  const auto named = [](std::string_view name, std::vector<TextField::Named> values) {
    return TextField{.name = name, .values = std::move(values), .always = true};
  };
  visit(named("form", {{0, "wave"}, {1, "lane"}, {2, "host"}}), header.form);
  visit(named("grouping", {{0, "lane"}, {1, "quad"}, {2, "workgroup"}}), header.grouping);
  visit(named("stage", {{0, "compute"},
                        {1, "vertex"},
                        {2, "fragment"},
                        {3, "tess-control"},
                        {4, "tess-eval"},
                        {5, "geometry"},
                        {6, "mesh"}}),
        header.stage);
  visit(named("wave", {}), header.wave_size);
  visit(named("x", {}), header.workgroup_size[0]);
  visit(named("y", {}), header.workgroup_size[1]);
  visit(named("z", {}), header.workgroup_size[2]);
  visit(TextField{"shared"}, header.shared_bytes);
  visit(TextField{"scratch"}, header.scratch_bytes);
  visit(TextField{"private-lds"}, header.private_lds_bytes);
  visit(TextField{"spilled-scratch"}, header.spilled_scratch_bytes);
  visit(TextField{"feeds-stages"}, header.feeds_stages);
  visit(TextField{"vertex-slots"}, header.primitives.vertex_slots);
  visit(TextField{"patch-slots"}, header.primitives.patch_slots);
  visit(TextField{"input-corners"}, header.primitives.input_corners);
  visit(TextField{"output-corners"}, header.primitives.output_corners);
  visit(TextField{"output-vertices"}, header.primitives.output_vertices);
  visit(TextField{"output-primitives"}, header.primitives.output_primitives);
  visit(TextField{"instances"}, header.primitives.instances);
  visit(TextField{"domain"}, header.primitives.domain);
  visit(TextField{"spacing"}, header.primitives.spacing);
  visit(TextField{"clockwise"}, header.primitives.clockwise);
  visit(TextField{"mode"}, header.mode);
  visit(TextField{"denormals", ~0U, {{1, "kept"}, {2, "results-flushed"}, {3, "flushed"}}},
        header.denormals32);
  visit(TextField{"denormals-by-hand", 1}, header.denormals_by_hand);
  visit(TextField{"pointers-meet", 1}, header.pointers_meet);
  visit(TextField{"unclipped", 1}, header.viewport.unclipped);
  visit(TextField{"depth-from-minus-w", 1}, header.viewport.depth_from_minus_w);
  visit(TextField{"whole-pixel-centres", 1}, header.viewport.whole_pixel_centres);
  visit(TextField{"early-tests", 1}, header.pixel.early_tests);
  visit(TextField{"prefers-early-tests", 1}, header.pixel.prefers_early_tests);
  visit(TextField{"per-sample", 1}, header.pixel.per_sample);
  visit(TextField{"leaves-truncation-to-host", 1}, header.pixel.leaves_truncation_to_host);
  visit(TextField{"needs-quad-derivatives", 1}, header.pixel.needs_quad_derivatives);
  visit(TextField{"depth", ~0U, {{1, "less"}, {2, "greater"}}}, header.pixel.depth_bound);
}

}  // namespace relane::ir
