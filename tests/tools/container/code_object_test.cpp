#include <fmt/core.h>
#include <gmock/gmock.h>

#include "container/container.hpp"
#include "harness/assemble.hpp"
#include "isa/decode/decoder.hpp"
#include "support/bytes.hpp"

namespace relane::container {
namespace {

using testing::HasSubstr;

constexpr std::string_view kTwoKernels = R"(
  @table = internal addrspace(4) constant [2 x i32] [i32 111, i32 222], align 4
  @tile = internal addrspace(3) global [8 x i32] undef
  define amdgpu_kernel void @look_up(ptr addrspace(1) %out, i32 %i) !reqd_work_group_size !1 {
    %from = getelementptr i32, ptr addrspace(4) @table, i32 %i
    %value = load i32, ptr addrspace(4) %from
    store volatile i32 %value, ptr addrspace(3) @tile
    store i32 %value, ptr addrspace(1) %out
    ret void
  }
  define amdgpu_kernel void @idle() { ret void }
  !1 = !{i32 8, i32 4, i32 2}
)";

std::vector<std::byte> build_object(std::string_view options, std::string_view source,
                                    bool linked = false) {
  return test::run_tool(fmt::format("llc-19 {} -filetype=obj $IN -o object && {} $OUT", options,
                                    linked ? "ld.lld-19 -shared object -o" : "mv object"),
                        source)
      .value();
}

std::vector<std::byte> build_kernels(u32 version, bool linked) {
  return build_object("-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030",
                      fmt::format("{}!llvm.module.flags = !{{!0}}\n"
                                  "!0 = !{{i32 1, !\"amdhsa_code_object_version\", i32 {}00}}",
                                  kTwoKernels, version),
                      linked);
}

/// Where the program's first `s_getpc_b64`, `s_add_u32` and `s_addc_u32` point.
u64 pc_relative_address(const StoredShader& program) {
  const auto at = [&](u32 offset) {
    return isa::decode(*program.code, offset, {program.arch, program.wave_size}).value();
  };
  isa::Instruction getpc = at(program.entry);
  while (getpc.opcode != isa::Opcode::s_getpc_b64) getpc = at(getpc.next_offset());
  const isa::Instruction low = at(getpc.next_offset());
  return getpc.next_offset() + join_halves(low.literal, at(low.next_offset()).literal);
}

TEST(CodeObject, GivesEachKernelItsStateArgumentsAndData) {
  for (const auto& [version, linked] : {std::pair{4U, true}, {5U, true}, {5U, false}}) {
    const Container container = load(build_kernels(version, linked)).value();
    const StoredShader program = select_shader(container, "look_up").value();
    EXPECT_EQ(program.arch, Arch::Gfx1030);
    EXPECT_EQ(program.wave_size, 32U);
    EXPECT_THAT(program.workgroup_size, testing::ElementsAre(8, 4, 2));
    EXPECT_EQ(program.lds_bytes, 32U);
    EXPECT_EQ(load_le<u64>(*program.code, pc_relative_address(program)), join_halves(111, 222));

    const Kernel& kernel = *program.kernel;
    EXPECT_EQ(kernel.abi_version, version);
    EXPECT_EQ(kernel.user_sgprs.private_segment_buffer, 0);
    EXPECT_EQ(kernel.user_sgprs.dispatch_pointer, 4);
    EXPECT_EQ(kernel.arguments.at(0).kind, "global_buffer");
    EXPECT_EQ(kernel.arguments.at(1).offset, 8U);
    EXPECT_EQ(kernel.arguments.at(2).kind,
              version == 4 ? "hidden_global_offset_x" : "hidden_block_count_x");
    EXPECT_THAT(summarise(container), HasSubstr("by_value, 4 bytes at 8, i"));
    EXPECT_THAT(list_code(container), HasSubstr("; idle:\n  s_endpgm"));
  }
}

TEST(CodeObject, ListsTheKernelsWhenTheNameIsWrongOrMissing) {
  const Container container = load(build_kernels(5, true)).value();
  for (const char* name : {"", "lookup"}) {
    EXPECT_THAT(select_shader(container, name).error().message,
                testing::AllOf(HasSubstr(" look_up"), HasSubstr(" idle")));
  }
}

TEST(CodeObject, RefusesOptionsThatContradictIt) {
  const std::vector<std::byte> file = build_kernels(5, true);
  EXPECT_THAT(load(file, {.arch = Arch::Ps4}).error().message, HasSubstr("for gfx1030, not ps4"));
  EXPECT_THAT(load(file, {.wave_size = 64}).error().message, HasSubstr("compiled for wave32"));
}

TEST(CodeObject, RefusesEveryTruncation) {
  const std::vector<std::byte> file = build_kernels(5, true);
  for (std::size_t size = 4; size < file.size(); size += 7) {
    EXPECT_THAT(load(Bytes(file).first(size)).error().message, HasSubstr("ELF file is broken"));
  }
}

TEST(CodeObject, ReadsTheShadersOfABareObject) {
  const Container container = load(build_object("-mtriple=amdgcn -mcpu=gfx700", R"(
    define amdgpu_cs void @first() { ret void }
    define amdgpu_ps void @second() { ret void })"))
                                  .value();
  EXPECT_EQ(select_shader(container, "first")->stage, Stage::Compute);
  EXPECT_EQ(select_shader(container, "second")->stage, Stage::Pixel);
  EXPECT_EQ(select_shader(container, "second")->entry, 256U);
}

TEST(CodeObject, DoesNotTakeABareWave32ShaderForWave64) {
  const std::string source = R"(
    define amdgpu_cs void @f(ptr addrspace(1) inreg %out, i32 %id) {
      %odd = trunc i32 %id to i1
      br i1 %odd, label %store, label %end
    store:
      store i32 %id, ptr addrspace(1) %out
      br label %end
    end:
      ret void
    })";
  const auto wave32 = build_object("-mtriple=amdgcn -mcpu=gfx1030", source);
  EXPECT_THAT(select_shader(load(wave32).value()).error().message, testing::HasSubstr("--wave"));
  EXPECT_TRUE(select_shader(load(wave32, {.wave_size = 32}).value()));
  const auto wave64 = build_object("-mtriple=amdgcn -mcpu=gfx1030 -mattr=+wavefrontsize64", source);
  EXPECT_TRUE(select_shader(load(wave64).value()));
}

TEST(CodeObject, ListsButWillNotRunCodeWithAnUndefinedSymbol) {
  const Container container = load(build_object("-mtriple=amdgcn-amd-amdhsa -mcpu=gfx700", R"(
    declare hidden void @elsewhere()
    define amdgpu_kernel void @caller() { call void @elsewhere() ret void })"))
                                  .value();
  EXPECT_THAT(list_code(container), HasSubstr("s_swappc_b64"));
  EXPECT_THAT(select_shader(container).error().message, HasSubstr("'elsewhere'"));
}

TEST(CodeObject, RefusesAnotherGpusCode) {
  const auto file = build_object("-mtriple=amdgcn-amd-amdhsa -mcpu=gfx900", kTwoKernels);
  EXPECT_EQ(load(file).error().kind, ErrorKind::Unsupported);
}

TEST(RawCode, DataAfterTheProgramIsListedButABadInstructionWithinItIsRefused) {
  const auto check = [](std::string_view text) {
    return check_code(wrap_code(test::assemble(text, Arch::Gfx700), Arch::Gfx700, 64));
  };
  EXPECT_TRUE(check("s_branch 1\n.long 0xffffffff\ns_endpgm\n.long 0xffffffff"));
  EXPECT_EQ(check("s_cbranch_scc0 1\ns_endpgm\n.long 0xffffffff").error().offset, 8U);
}

}  // namespace
}  // namespace relane::container
