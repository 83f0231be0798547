// Answers that owe nothing to our reading of the manuals. llc compiles an operation for the guest,
// and what that code gives on Vulkan must be what C++ gives here or, for AMD's own intrinsics, what
// LLVM's constant folder does.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "end_to_end/alu/known_operations.hpp"
#include "end_to_end/alu/row_job.hpp"
#include "harness/assemble.hpp"
#include "harness/device.hpp"
#include "harness/generation.hpp"

namespace relane::test {
namespace {

constexpr u32 kColumnsEach = 2;

std::string type_name(Kind kind) {
  constexpr std::array kNames{"i64", "double", "i32", "float", "half", "i16"};
  return kNames[static_cast<u32>(kind)];
}

u32 bits_of(Kind kind) { return kind >= Kind::Half ? 16 : 32 * dwords_of(kind); }

u64 argument(const Row& row, Kind kind, u32 operand) {
  const u64 bits = operand_of(row, kind, operand);
  return kind >= Kind::Half ? bits & 0xffff : bits;
}

/// `i64 @fN(i64, i64, i64)`, on bits. The body also gets the row's first integer, as `%n`.
std::string define_operation(const KnownOperation& operation, size_t index) {
  std::string text = fmt::format(
      "define internal i64 @f{}(i64 %A, i64 %B, i64 %C, i32 %n) alwaysinline {{\n", index);
  for (const auto& [name, wide] : {std::pair{'a', 'A'}, {'b', 'B'}, {'c', 'C'}}) {
    text += fmt::format("%{0}.bits = {1} i64 %{2} to i{3}\n%{0} = bitcast i{3} %{0}.bits to {4}\n",
                        name, bits_of(operation.from) == 64 ? "bitcast" : "trunc", wide,
                        bits_of(operation.from), type_name(operation.from));
  }
  for (const char letter : operation.body) {
    text +=
        letter == '$' ? type_name(operation.from) : std::string(1, letter == ';' ? '\n' : letter);
  }
  return text +
         fmt::format(
             "\n%bits = bitcast {0} %r to i{1}\n%R = {2} i{1} %bits to i64\nret i64 %R\n}}\n",
             type_name(operation.to), bits_of(operation.to),
             bits_of(operation.to) == 64 ? "bitcast" : "zext");
}

/// A uniform kernel takes a row for each group, which makes llc choose scalar instructions.
std::string kernel_for(std::span<const KnownOperation> operations, bool uniform) {
  std::string body = fmt::format(
      "%first = mul i32 %group, {}\n%row = or i32 %first, {}\n"
      "%in = mul i32 %row, {}\n%out = mul i32 %row, {}\n",
      uniform ? 1 : 64, uniform ? "0" : "%thread", 4 * kRowDwords,
      operations.size() * 4 * kColumnsEach);
  for (u32 i = 0; i < kRowDwords; ++i) {
    body += fmt::format(
        "%at{0} = add i32 %in, {1}\n%w{0} = call i32 @llvm.amdgcn.{2}.buffer.load.i32(<4 x i32> "
        "%operands, "
        "i32 %at{0}, i32 0{3})\n%x{0} = zext i32 %w{0} to i64\n",
        i, 4 * i, uniform ? "s" : "raw", uniform ? "" : ", i32 0");
    if (i % 2 == 1)
      body += fmt::format("%h{0} = shl i64 %x{1}, 32\n%d{0} = or i64 %h{0}, %x{0}\n", i - 1, i);
  }
  std::string functions;
  for (size_t i = 0; i < operations.size(); ++i) {
    const Kind kind = operations[i].from;
    functions += define_operation(operations[i], i);
    body += fmt::format(
        "%r{0} = call i64 @f{0}(i64 %{1}{2}, i64 %{1}{3}, i64 %{1}{4}, i32 %w{5})\n"
        "%v{0} = bitcast i64 %r{0} to <2 x i32>\n%to{0} = add i32 %out, {6}\n"
        "call void @llvm.amdgcn.raw.buffer.store.v2i32(<2 x i32> %v{0}, <4 x i32> %results, i32 "
        "%to{0}, i32 0, i32 0)\n",
        i, dwords_of(kind) == 2 ? 'd' : 'x', place_of(kind, 0), place_of(kind, 1),
        place_of(kind, 2), place_of(Kind::Int, 1), i * 4 * kColumnsEach);
  }
  return functions +
         "define amdgpu_cs void @main(<4 x i32> inreg %operands, <4 x i32> inreg %results, "
         "i32 inreg %group, i32 %thread) \"amdgpu-ieee\"=\"true\" {\n" +
         body + "ret void\n}\n";
}

struct Answer {
  u32 row;
  u64 bits;
};

std::vector<Answer> computed_answers(const KnownOperation& operation,
                                     const std::vector<Row>& rows) {
  std::vector<Answer> answers;
  for (u32 index = 0; index < rows.size(); ++index) {
    const Row& row = rows[index];
    const auto answer =
        operation.compute(argument(row, operation.from, 0), argument(row, operation.from, 1),
                          argument(row, operation.from, 2), row[place_of(Kind::Int, 1)]);
    if (answer) answers.push_back({index, *answer});
  }
  return answers;
}

/// On a share of the rows, less those that LLVM leaves alone.
std::vector<Answer> folded_answers(const KnownOperation& operation, const std::vector<Row>& rows) {
  constexpr u32 kStride = 7;
  std::string module =
      define_operation(operation, 0) + "declare void @answer(i32, i64)\ndefine void @all() {\n";
  for (u32 index = 0; index < rows.size(); index += kStride) {
    const auto signed_argument = [&](u32 i) {
      return static_cast<i64>(argument(rows[index], operation.from, i));
    };
    module += fmt::format(
        "%r{0} = call i64 @f0(i64 {1}, i64 {2}, i64 {3}, i32 {4})\ncall void @answer(i32 {0}, i64 "
        "%r{0})\n",
        index, signed_argument(0), signed_argument(1), signed_argument(2),
        static_cast<i32>(rows[index][place_of(Kind::Int, 1)]));
  }
  const auto text = run_tool(
      "opt-19 -mtriple=amdgcn -mcpu=gfx1030 -passes=always-inline,instcombine -S $IN -o folded && "
      "sed -n 's/.*@answer(i32 \\([0-9]*\\), i64 \\(-\\?[0-9]*\\))/\\1 \\2/p' folded >$OUT",
      module + "ret void\n}\n");
  EXPECT_TRUE(text) << text.error().message;
  std::vector<Answer> answers;
  std::istringstream lines(
      text ? std::string(reinterpret_cast<const char*>(text->data()), text->size()) : "");
  for (i64 row = 0, bits = 0; lines >> row >> bits;)
    answers.push_back({static_cast<u32>(row), static_cast<u64>(bits)});
  return answers;
}

bool is_right(const KnownOperation& operation, u64 actual, u64 expected) {
  const Kind kind = operation.to;
  if (kind != Kind::Double && kind != Kind::Float && kind != Kind::Half) return actual == expected;
  return ulps_between(kind, actual, expected) <= operation.ulps;
}

void check_operations(std::span<const KnownOperation> operations, const Setting& setting,
                      bool uniform) {
  auto code = run_tool(
      fmt::format("opt-19 -passes=always-inline $IN | llc-19 -O2 -mtriple=amdgcn-- -mcpu={} "
                  "-mattr=+wavefrontsize{} -filetype=obj -o object && "
                  "llvm-objcopy-19 -O binary --only-section=.text object $OUT",
                  isa::traits_of(setting.target.arch).llvm_processor, setting.target.wave_size),
      kernel_for(operations, uniform));
  ASSERT_TRUE(code) << code.error().message;
  const auto columns = static_cast<u32>(kColumnsEach * operations.size());
  const auto results =
      only_prepares() ? std::vector<u32>()
                      : RowJob(setting, *std::move(code), uniform ? 1 : 64, columns).on_vulkan();
  if (is_excused(results)) {
    if (operations.size() == 1) return;
    // One refusal must not keep the rest from running.
    check_operations(operations.first(operations.size() / 2), setting, uniform);
    return check_operations(operations.subspan(operations.size() / 2), setting, uniform);
  }
  ASSERT_TRUE(results) << describe(results.error());

  const std::vector<Row>& rows = operand_rows();
  for (size_t i = 0; i < operations.size(); ++i) {
    const KnownOperation& operation = operations[i];
    const auto answers =
        operation.compute ? computed_answers(operation, rows) : folded_answers(operation, rows);
    EXPECT_GE(answers.size(), 64U) << operation.body;
    if (only_prepares()) continue;
    for (const auto& [row, expected] : answers) {
      const size_t first = size_t{row} * columns + kColumnsEach * i;
      const u64 actual = join_halves((*results)[first], (*results)[first + 1]);
      if (is_right(operation, actual, expected)) continue;
      ADD_FAILURE() << fmt::format(
          "`{}` on {} {:#x} {:#x} {:#x} and {:#x} gives {:#x}, not {:#x}", operation.body,
          type_name(operation.from), argument(rows[row], operation.from, 0),
          argument(rows[row], operation.from, 1), argument(rows[row], operation.from, 2),
          rows[row][place_of(Kind::Int, 1)], actual, expected);
      break;
    }
  }
}

std::vector<Setting> outside_settings() {
  std::vector<Setting> settings{
      {"gfx700", {Arch::Gfx700, 64}, FloatPolicy::Strict, kKernelMode},
      {"gfx1030", {Arch::Gfx1030, 32}, FloatPolicy::Strict, kKernelMode, {Feature::ExactDivide}}};
  if (!is_thorough()) return settings;
  settings.push_back({"gfx1013_without_features",
                      {Arch::Gfx1013, 64},
                      FloatPolicy::Strict,
                      kKernelMode,
                      {Feature::Int64, Feature::Float16, Feature::FusedMultiplyAdd,
                       Feature::ExactDivide, Feature::OrderedMinMax}});
  return settings;
}

/// Those with doubles, or those without, which any device can run.
std::vector<KnownOperation> by_width(std::vector<KnownOperation> operations, bool doubles) {
  std::erase_if(operations, [&](const KnownOperation& operation) {
    return (operation.from == Kind::Double || operation.to == Kind::Double) != doubles;
  });
  return operations;
}

class OutsideAnswers : public testing::TestWithParam<Setting> {
 protected:
  /// A quick run shares the operations out between its two targets.
  static void check(std::vector<KnownOperation> operations, bool uniform) {
    constexpr size_t kLargestBatch = 16;
    const bool gfx10 = is_gfx10(GetParam().target.arch);
    size_t index = 0;
    std::erase_if(operations, [&](const KnownOperation& operation) {
      if (operation.since > GetParam().target.arch) return true;
      return !is_thorough() && operation.since == Arch::Gfx700 && (++index % 2 == 0) == gfx10;
    });
    ASSERT_FALSE(operations.empty());
    for (size_t first = 0; first < operations.size(); first += kLargestBatch) {
      const size_t count = std::min(kLargestBatch, operations.size() - first);
      check_operations(std::span(operations).subspan(first, count), GetParam(), uniform);
    }
  }
};

TEST_P(OutsideAnswers, ScalarIntegers) { check(integer_operations(), true); }
TEST_P(OutsideAnswers, VectorIntegers) { check(integer_operations(), false); }
TEST_P(OutsideAnswers, Floats) { check(by_width(float_operations(), false), false); }
TEST_P(OutsideAnswers, Doubles) { check(by_width(float_operations(), true), false); }
TEST_P(OutsideAnswers, Intrinsics) { check(by_width(intrinsic_operations(), false), false); }
TEST_P(OutsideAnswers, DoubleIntrinsics) { check(by_width(intrinsic_operations(), true), false); }

INSTANTIATE_TEST_SUITE_P(Alu, OutsideAnswers, testing::ValuesIn(outside_settings()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace relane::test
