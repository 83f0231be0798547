#include <charconv>
#include <nlohmann/json.hpp>
#include <spirv-tools/libspirv.hpp>

#include "cli/commands.hpp"
#include "cli/reflection.hpp"
#include "explain_page.hpp"
#include "isa/arch.hpp"
#include "isa/disassembler.hpp"
#include "runner/failure.hpp"
#include "runner/guest_blocks.hpp"

namespace relane::cli {
namespace {

using PageData = nlohmann::ordered_json;

/// Calls made through a register show only in the IR, whose lines end in "@0xOFFSET".
std::vector<u32> offsets_in(std::string_view ir) {
  constexpr std::string_view kMark = " @0x";
  std::vector<u32> offsets;
  for (size_t at = ir.find(kMark); at != ir.npos; at = ir.find(kMark, at + 1)) {
    std::from_chars(&ir[at] + kMark.size(), ir.data() + ir.size(), offsets.emplace_back(), 16);
  }
  return offsets;
}

PageData describe_blocks(const container::Program& program, std::span<const u32> more_roots) {
  PageData blocks = PageData::array();
  for (const runner::GuestBlock& block : runner::find_guest_blocks(program, more_roots)) {
    PageData lines;
    for (const isa::Instruction& instruction : block.instructions) {
      lines.push_back({{"offset", instruction.offset}, {"text", isa::disassemble(instruction)}});
    }
    blocks.push_back({{"lines", lines}, {"successors", block.successors}});
  }
  return blocks;
}

std::string spirv_listing(const std::vector<u32>& words) {
  std::string text;
  const u32 style = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_NO_HEADER;
  if (!spvtools::SpirvTools(SPV_ENV_VULKAN_1_2).Disassemble(words, &text, style)) {
    runner::give_up(ErrorKind::Internal, "the module does not disassemble");
  }
  return text;
}

/// The page's script puts the data into the document as text. Without a '<', no name in the data
/// can end the element that holds it.
std::string fill_page(const PageData& data) {
  std::string escaped;
  for (const char letter : json_text(data, false)) {
    escaped += letter == '<' ? std::string("\\u003c") : std::string(1, letter);
  }
  constexpr std::string_view kPlaceholder = "{{data}}";
  std::string page(kExplainPage);
  return page.replace(page.find(kPlaceholder), kPlaceholder.size(), escaped);
}

}  // namespace

Status explain(Session& session, const ExplainCommand& command) {
  const Input input(command.file, command.input);
  const container::Program program = input.program();
  PageData data = {{"file", command.file.filename().string()},
                   {"name", program.name},
                   {"arch", isa::arch_name(program.arch)},
                   {"stage", stage_name(program.stage)},
                   {"wave", program.wave_size},
                   {"passes", PageData::array()}};

  std::vector<u32> lifted_offsets;
  runner::CompileOptions options = command.compiler;
  options.guest_offsets = true;
  options.ir_listener = [&](std::string_view pass, std::string_view text) {
    if (data["passes"].empty()) lifted_offsets = offsets_in(text);
    data["passes"].push_back({{"name", pass}, {"text", text}});
  };
  const Result<runner::CompiledShader> shader = runner::catching(
      [&] { return input.compile(program, command.host.host, command.host.layout, options); });
  if (shader) {
    data["module"] = reflect(program, *shader);
    data["spirv"] = spirv_listing(shader->module.spirv);
  } else {
    data["refusal"] = reflect(shader.error());
    session.note(fmt::format("The page shows why this is refused: {}", describe(shader.error())));
  }
  data["blocks"] = describe_blocks(program, lifted_offsets);
  runner::write_file(command.output, fill_page(data));
  return Status::Done;
}

}  // namespace relane::cli
