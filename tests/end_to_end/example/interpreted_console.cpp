#include "end_to_end/example/interpreted_console.hpp"

#include "interp/dispatch.hpp"
#include "relane/guest_program.hpp"
#include "runner/draw_job.hpp"
#include "runner/failure.hpp"

namespace relane::test {

using example::Ram;
using runner::must;

runner::Job job_of(const Ram& ram) {
  const std::span<const std::byte> bytes = ram.view(Ram::kBase, Ram::kBytes);
  runner::Job job;
  job.map(Ram::kBase, {bytes.begin(), bytes.end()});
  return job;
}

runner::Job InterpretedConsole::run(std::span<const example::Command> commands) {
  runner::Job job = job_of(ram_);
  for (const example::Command& command : commands)
    std::visit([&](const auto& each) { execute(each, job); }, command);
  ram_.write(Ram::kBase, job.memory.from(Ram::kBase));
  return job;
}

void InterpretedConsole::execute(const example::SetRegister& command, runner::Job& /*job*/) {
  registers_.at(command.address) = command.value;
}

void InterpretedConsole::execute(const example::Dispatch& command, runner::Job& job) {
  const GuestProgram program = must(
      find_program(Arch::Ps4, CommandKind::Dispatch, RegisterFile::whole(registers_), job.memory));
  const Draw& draw = program.draws.at(0);
  must(interp::run_dispatch(program.parts.at(0),
                            {draw.user_data, draw.code_address, {command.groups, 1, 1}},
                            job.memory));
}

void InterpretedConsole::execute(const example::Draw& command, runner::Job& job) {
  using namespace example::reg;
  const GuestProgram program =
      must(find_program(Arch::Ps4, CommandKind::Draw, RegisterFile::whole(registers_), job.memory));
  std::vector<interp::BoundShader> parts;
  for (size_t part = 0; part < program.parts.size(); ++part) {
    const Draw& draw = program.draws[part];
    parts.push_back({program.parts[part], draw.user_data, draw.code_address});
  }

  interp::Target target{u64{registers_[kCbColor0Base]} << 8,
                        {isa::DataFormat::D16_16_16_16, isa::NumberFormat::Unorm}};
  if (registers_[kCbBlend0Control] == kBlendOver) {
    const interp::BlendEquation over{.target = interp::BlendFactor::InverseSourceAlpha};
    target.blend = {over, over};
  }
  const u32 width = registers_[kPaScScreenScissorBr] & 0xffff;
  const u32 height = registers_[kPaScScreenScissorBr] >> 16;
  job.draw = std::make_shared<runner::DrawJob>(
      runner::DrawJob{{.topology = static_cast<isa::PrimitiveType>(registers_[kVgtPrimitiveType]),
                       .count = command.count,
                       .index_address = command.indices,
                       .index_bits = command.indices != 0 ? 16U : 0,
                       .width = width,
                       .height = height,
                       .viewports = {{0, 0, static_cast<float>(width), static_cast<float>(height)}},
                       .targets = {target}}});
  must(interp::run_draw({parts, *job.draw}, job.memory));
}

}  // namespace relane::test
