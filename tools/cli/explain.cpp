#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <spirv-tools/libspirv.hpp>

#include "cli/commands.hpp"
#include "cli/reflection.hpp"
#include "container/printable.hpp"
#include "embedding/names.hpp"
#include "explain_page.hpp"
#include "isa/text/disassembler.hpp"
#include "isa/traits.hpp"
#include "runner/failure.hpp"
#include "runner/guest_blocks.hpp"

namespace relane::cli {
namespace {

using PageData = nlohmann::ordered_json;

// A small shader can swell past what a browser can show, so each listing stops at a limit.
constexpr size_t kMostGuestInstructions = 20'000;
constexpr size_t kMostBytesOfAPass = 1 << 20;
constexpr size_t kMostSpirvWords = 200'000;
/// Past this, even printing the IR takes too long.
constexpr size_t kMostSpirvWordsWithIr = 2'000'000;

std::string shortened_ir(std::string_view text) {
  if (text.size() <= kMostBytesOfAPass) return std::string(text);
  const size_t end = text.rfind('\n', kMostBytesOfAPass) + 1;
  return fmt::format("{}; {} more lines are left out\n", text.substr(0, end),
                     std::ranges::count(text.substr(end), '\n'));
}

/// Calls made through a register show only in the IR, whose lines end in "@0xOFFSET".
std::vector<u32> offsets_in(std::string_view ir) {
  constexpr std::string_view kMark = " @0x";
  std::vector<u32> offsets;
  for (size_t at = ir.find(kMark); at != ir.npos; at = ir.find(kMark, at + 1)) {
    std::from_chars(&ir[at] + kMark.size(), ir.data() + ir.size(), offsets.emplace_back(), 16);
  }
  return offsets;
}

PageData describe_blocks(const container::StoredShader& program, std::span<const u32> more_roots) {
  PageData blocks = PageData::array();
  size_t count = 0;
  for (const runner::GuestBlock& block :
       runner::find_guest_blocks(program, more_roots, kMostGuestInstructions)) {
    PageData lines;
    for (const isa::Instruction& instruction : block.instructions) {
      std::string text = isa::disassemble(instruction);
      if (++count == kMostGuestInstructions) text += "  ; any further instructions are left out";
      lines.push_back({{"offset", instruction.offset}, {"text", text}});
    }
    blocks.push_back({{"lines", lines}, {"successors", block.successors}});
  }
  return blocks;
}

std::string spirv_listing(const std::vector<u32>& words) {
  constexpr size_t kHeaderWords = 5;
  size_t shown = kHeaderWords;
  while (shown < std::min(words.size(), kMostSpirvWords)) shown += words[shown] >> 16;
  std::string text;
  const u32 style = SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_NO_HEADER;
  if (!spvtools::SpirvTools(SPV_ENV_VULKAN_1_2).Disassemble(words.data(), shown, &text, style)) {
    return "; the SPIRV-Tools that relane was built with cannot read this module";
  }
  if (shown < words.size())
    text += fmt::format("; {} more words are left out\n", words.size() - shown);
  return text;
}

/// The modules that run this stage's code, or all of them if that went into another stage's.
std::vector<size_t> modules_of(Stage stage, std::span<const container::StoredShader> parts,
                               const Program& program) {
  std::vector<size_t> own;
  std::vector<size_t> all;
  for (size_t index = 0; index < program.shaders.size(); ++index) {
    all.push_back(index);
    if (parts[program.shaders[index].part()].stage == stage) own.push_back(index);
  }
  return own.empty() ? all : own;
}

std::string spirv_listings(const runner::CompiledProgram& compiled, std::span<const size_t> shown) {
  std::string text;
  for (const size_t index : shown) {
    if (compiled.shaders.size() > 1) {
      text += fmt::format("; the {} module of the {} route\n", module_name(compiled.program, index),
                          route_name(compiled.program.route));
    }
    text += spirv_listing(compiled.shaders[index].module.spirv);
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
  const container::StoredShader program = input.program();
  PageData data = {{"file", command.file.filename().string()},
                   {"name", program.name},
                   {"arch", isa::arch_name(program.arch)},
                   {"stage", embedding::name_of(program.stage)},
                   {"wave", program.wave_size},
                   {"passes", PageData::array()}};

  std::vector<u32> lifted_offsets;
  runner::CompileOptions options = command.compiler;
  options.guest_offsets = true;
  const std::vector<container::StoredShader> parts = input.group_of(program);
  const auto compile_program = [&] {
    return runner::catching([&] { return input.compile(parts, command.host.target(), options); });
  };
  const auto is_huge = [](const runner::CompiledShader& shader) {
    return shader.module.spirv.size() > kMostSpirvWordsWithIr;
  };
  const Result<runner::CompiledProgram> compiled = compile_program();
  if (compiled ? std::ranges::any_of(compiled->shaders, is_huge)
               : compiled.error().kind == ErrorKind::LimitExceeded) {
    data["passes"].push_back({{"name", "none"}, {"text", "; the IR is too large to show"}});
  } else if (parts.size() > 1) {
    data["passes"].push_back(
        {{"name", "none"},
         {"text", "; the IR mixes several stages' offsets; compile --dump-ir prints it"}});
  } else {
    std::string before;
    options.ir_listener = [&](std::string_view pass, std::string_view text) {
      // Most passes have nothing to do in any one shader.
      if (text == before) return;
      before = text;
      if (data["passes"].empty()) lifted_offsets = offsets_in(text);
      data["passes"].push_back({{"name", pass}, {"text", shortened_ir(text)}});
    };
    compile_program();
  }
  if (compiled) {
    const std::vector<size_t> shown = modules_of(program.stage, parts, compiled->program);
    data["module"] = reflect(program, compiled->shaders[shown.front()]);
    data["spirv"] = spirv_listings(*compiled, shown);
  } else {
    data["refusal"] = reflect(compiled.error());
    session.note(fmt::format("The page shows why this is refused: {}",
                             container::printable(describe(compiled.error()))));
  }
  data["blocks"] = describe_blocks(program, lifted_offsets);
  runner::OutputFiles files(input.files());
  files.protect(command.host.files);
  files.add(command.output, fill_page(data));
  files.commit();
  return Status::Done;
}

}  // namespace relane::cli
