#include "cli/usc_reports.hpp"

#include <algorithm>
#include <map>

#include "cli/reflection.hpp"
#include "embedding/names.hpp"

namespace relane::cli {
namespace {

nlohmann::ordered_json describe_placement(const usc::Placement& placement) {
  using usc::Content;
  // Each in the order of its enumeration.
  constexpr std::array kFiles{"vertex_input", "coefficient", "shared", "vertex_output",
                              "pixel_output"};
  constexpr std::array kContents{"attribute",
                                 "vertex_index",
                                 "instance_index",
                                 "base_vertex",
                                 "base_instance",
                                 "draw_index",
                                 "local_invocation_index",
                                 "workgroup_id",
                                 "workgroup_count",
                                 "depth_plane",
                                 "w_plane",
                                 "smooth_varying",
                                 "linear_varying",
                                 "flat_varying",
                                 "push_constants",
                                 "buffer",
                                 "position",
                                 "point_size",
                                 "varying",
                                 "colour",
                                 "image",
                                 "sampler",
                                 "combined_image_sampler",
                                 "point_sampler",
                                 "shared_memory",
                                 "barrier_counters",
                                 "scratch",
                                 "spill",
                                 "front_face_op",
                                 "sample_locations",
                                 "view_index",
                                 "point_coord_planes",
                                 "clip_distance_planes",
                                 "cull_distance_planes",
                                 "clip_distances",
                                 "cull_distances",
                                 "layer",
                                 "viewport",
                                 "second_colour",
                                 "preamble_results"};
  static_assert(kContents.size() == static_cast<u32>(Content::PreambleResults) + 1);
  const Content content = placement.content;
  nlohmann::ordered_json json = {{"file", kFiles[static_cast<u32>(placement.file)]},
                                 {"first", placement.first},
                                 {"count", placement.count},
                                 {"holds", kContents[static_cast<u32>(content)]}};
  const auto is_among = [&](Content first, Content last) {
    return content >= first && content <= last;
  };
  if (is_among(Content::SmoothVarying, Content::FlatVarying) || content == Content::Attribute ||
      is_among(Content::Varying, Content::Colour)) {
    json["location"] = placement.location;
    json["component"] = placement.component;
  } else if (is_among(Content::PointCoordPlanes, Content::CullDistancePlanes)) {
    json["component"] = placement.component;
  } else if (content == Content::Buffer ||
             is_among(Content::Image, Content::CombinedImageSampler)) {
    json["set"] = placement.set;
    json["binding"] = placement.binding;
    json["element"] = placement.element;
    if (placement.unsized) json["unsized"] = true;
  }
  return json;
}

nlohmann::ordered_json describe_statistics(const usc::Statistics& counts) {
  return {{"arithmetic", counts.arithmetic},
          {"bitwise", counts.bitwise},
          {"memory", counts.memory},
          {"texture", counts.texture},
          {"iteration", counts.iteration},
          {"output", counts.output},
          {"control", counts.control},
          {"spill_stores", counts.spill_stores},
          {"spill_loads", counts.spill_loads},
          {"shortest_path", counts.shortest_path},
          {"longest_path", counts.longest_path},
          {"loops", counts.loops}};
}

}  // namespace

nlohmann::ordered_json describe_usc(const usc::Program& program) {
  nlohmann::ordered_json json = {{"stage", embedding::name_of(program.stage)},
                                 {"bytes", program.code.size()},
                                 {"groups", program.groups},
                                 {"temporaries", program.temporaries},
                                 {"scratch_bytes", program.scratch_bytes},
                                 {"spill_bytes", program.spill_bytes},
                                 {"statistics", describe_statistics(program.statistics)}};
  if (const usc::Preamble& preamble = program.preamble; !preamble.code.empty()) {
    json["preamble"] = {{"bytes", preamble.code.size()},
                        {"groups", preamble.groups},
                        {"temporaries", preamble.temporaries}};
  }
  if (program.stage == Stage::Compute) json["workgroup_size"] = program.workgroup_size;
  if (program.stage == Stage::Pixel) {
    json["discards"] = program.discards;
    json["writes_depth"] = program.writes_depth;
    json["early_tests"] = program.early_tests;
    json["per_sample"] = program.per_sample;
  }
  json["layout"] = nlohmann::ordered_json::array();
  for (const usc::Placement& each : program.layout)
    json["layout"].push_back(describe_placement(each));
  for (const Binding& binding : program.bindings)
    json["bindings"].push_back(reflect_binding(binding));
  json["approximations"] = program.approximations;
  return json;
}

std::string tabulate(std::span<const UscOutcome> outcomes) {
  constexpr const char* kRow =
      "{:<7} {:>6} {:>6} {:>7} {:>6} {:>7} {:>5} {:>7} {:>6} {:>8} {:>7}  {}\n";
  std::string text = fmt::format(kRow, "stage", "groups", "alu", "texture", "memory", "control",
                                 "temps", "shareds", "spills", "shortest", "longest", "module");
  std::map<std::string, std::vector<std::string>> by_cause;
  for (const auto& [name, program, cause] : outcomes) {
    if (!program) {
      by_cause[cause].push_back(name);
      continue;
    }
    const usc::Statistics& counts = program->statistics;
    text += fmt::format(kRow, embedding::name_of(program->stage), program->groups,
                        counts.arithmetic + counts.bitwise, counts.texture, counts.memory,
                        counts.control, program->temporaries,
                        program->registers_in(usc::RegisterFile::Shared), counts.spill_stores,
                        counts.shortest_path, counts.longest_path, name);
  }
  for (const auto& [cause, names] : by_cause) {
    text += fmt::format("\n{} failed: {}\n", names.size(), cause);
    for (const std::string& name : names) text += fmt::format("    {}\n", name);
  }
  return text;
}

}  // namespace relane::cli
