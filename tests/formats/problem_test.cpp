#include <gmock/gmock.h>

#include <cstring>

#include "common/environment.hpp"
#include "formats/sample.hpp"
#include "support/text.hpp"
#include "tools/cli/formats/problem_data.hpp"
#include "tools/cli/formats/problem_launch.hpp"
#include "tools/cli/formats/problem_space.hpp"

namespace hone::test {
namespace {

using namespace cli;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::HasSubstr;
using ::testing::Lt;
using ::testing::ThrowsMessage;

const std::string one_block = R"("GlobalSize": {"X": "1"}, "LocalSize": {"X": "32"})";

Problem read(const Sample& sample) { return read_problem(sample.text(), ""); }

Problem space(const std::vector<std::string>& parameters, std::vector<std::string> conditions,
              const std::string& launch = one_block) {
  std::ranges::transform(conditions, conditions.begin(), condition);
  return read({.parameters = join(parameters, ","),
               .conditions = join(conditions, ","),
               .launch = launch,
               .arguments = ""});
}

std::string baseline_of(const Problem& problem) {
  std::string text;
  for (const expr::Value& value : find_baseline(problem)) {
    text += source_text(value) + ' ';
  }
  return text;
}

std::string launch_of(const std::string& launch) {
  const Problem problem = space({parameter("B", "[48]"), parameter("T", "[2]")}, {}, launch);
  const auto shape = shape_of(problem, find_baseline(problem)).data();
  return cat(to_text(shape.extent), " of ", to_text(shape.block));
}

template <class T>
std::vector<T> data(const std::string& keys, const std::filesystem::path& directory = "") {
  const Sample sample{.arguments = R"({"MemoryType": "Vector", )" + keys + "}"};
  const auto bytes = data_of(read_problem(sample.text(), directory).arguments.at(0), 0, 0);
  std::vector<T> values(bytes.size() / sizeof(T));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

auto refuses(const std::string& message) { return ThrowsMessage<FormatError>(HasSubstr(message)); }

TEST(Problem, TheCountIsThatOfAPlainLoop) {
  std::uint64_t expected = 0;
  for (int a = 1; a < 20; ++a) {
    for (int b = 1; b < 20; ++b) {
      for (int c = 0; c < 5; ++c) {
        expected += a * b >= 32 && a * b <= 99 && (c == 0 || b % c == 0) ? 3 * 2 : 0;
      }
    }
  }
  EXPECT_EQ(
      count_configurations(space(
          {parameter("c", "range(5)"), parameter("free", "[1, 2, 3, 3]"),
           parameter("a", "range(1, 20)"), parameter("t", "['x', 'y', 'z']", R"("Type": "string")"),
           parameter("b", "range(1, 20)")},
          {"c == 0 or b % c == 0", "32 <= a * b <= 99", "t != 'y'"})),
      expected);
  EXPECT_EQ(count_configurations(space({parameter("a", "[1]")}, {"1 > 2"})), 0);
}

TEST(Problem, AHugeSpaceIsCountedInPartsOrNotAtAll) {
  const std::vector parameters{parameter("a", "range(1000)"), parameter("b", "range(1000)"),
                               parameter("c", "range(1000)")};
  EXPECT_EQ(count_configurations(space(parameters, {"a < 500", "c % 2"}), 20000), 250'000'000);
  const Problem tied = space(parameters, {"a + b + c > 2990"});
  EXPECT_EQ(count_configurations(tied, 20000), std::nullopt);
  EXPECT_THAT([&] { (void)find_baseline(tied, 20000); }, refuses("give each parameter a Default"));
}

TEST(Problem, AConditionMayFailOnlyWhereAnotherRulesTheValuesOut) {
  const std::vector parameters{parameter("a", "[0, 2]"), parameter("b", "[0, 1]")};
  EXPECT_EQ(count_configurations(space(parameters, {"4 % a == 0", "a * b > 0"})), 1);
  EXPECT_THAT(
      [&] {
        (void)count_configurations(space(parameters, {"4 % a == 0", "a + b > 0"}));
      },
      refuses("Conditions[0].Expression: division by zero with a=0"));
}

TEST(Problem, TheBaselineHasTheDefaultsWhereItCan) {
  const std::vector parameters{parameter("a", "[1, 2, 3]", R"("Default": 2)"),
                               parameter("b", "[0, 1]", R"("Default": [1])"),
                               parameter("c", "[0.5, 1.0]", R"("Default": 1)"),
                               parameter("d", "[False, True]", R"("Default": true)"),
                               parameter("e", "[7, 8]", R"("Default": 9)")};
  EXPECT_EQ(baseline_of(space(parameters, {})), "2 1 1.0 true 7 ");
  EXPECT_EQ(baseline_of(space(parameters, {"a > 2 or b == 0"})), "2 0 1.0 true 7 ");
  EXPECT_THAT(space(parameters, {}).warnings, ElementsAre(HasSubstr("the Default of e is 9")));
  EXPECT_THAT([&] { baseline_of(space(parameters, {"a > 3"})); },
              refuses("no configuration keeps"));
}

TEST(Problem, TheBaselineCanBeLaunched) {
  const std::string launch = R"("GlobalSize": {"X": "1"}, "LocalSize": {"X": "a", "Y": "a"})";
  EXPECT_EQ(baseline_of(space({parameter("a", "[64, 0, 16]")}, {}, launch)), "16 ");
  EXPECT_THAT([&] { baseline_of(space({parameter("a", "[64]")}, {}, launch)); },
              refuses("a block of 64x64x1 is too large"));
}

TEST(Problem, TheGridComesFromProblemSizeOrElseGlobalSize) {
  const std::string sizes =
      R"("LocalSize": {"X": "B", "Y": 2}, "GlobalSize": {"X": "200 // T", "Y": "6"})";
  EXPECT_EQ(launch_of(sizes), "100x6x1 of 48x2x1");
  EXPECT_EQ(launch_of(sizes + R"(, "GlobalSizeType": "OpenCL")"), "3x3x1 of 48x2x1");
  EXPECT_EQ(launch_of(sizes + R"(, "ProblemSize": [1000, "T * 5", 3])"), "21x5x3 of 48x2x1");
  EXPECT_EQ(launch_of(sizes + R"(, "ProblemSize": 1000, "GridDivX": ["B", "T"])"),
            "11x1x1 of 48x2x1");
}

TEST(Problem, LocalArgumentsAddToSharedMemory) {
  const Problem problem =
      read({.launch = one_block + R"(, "SharedMemory": "block_size_x")",
            .arguments = R"({"Type": "float2", "MemoryType": "Local", "Size": 4})"});
  EXPECT_EQ(shape_of(problem, find_baseline(problem)).data().shared_bytes, 128 + 32);
  EXPECT_TRUE(problem.arguments.empty());
}

TEST(Problem, EachFillTypeGivesItsData) {
  EXPECT_THAT(data<double>(R"("Type": "double", "Size": 3, "FillValue": 0.1)"),
              ElementsAre(0.1, 0.1, 0.1));
  EXPECT_EQ(data<float>(R"("Type": "float4", "Size": "max(block_size_x) + 1")").size(), 4 * 257);
  EXPECT_THAT(
      data<std::int16_t>(
          R"("Type": "int16", "Size": 3, "FillType": "Generator", "DataSource": "i * i - 1")"),
      ElementsAre(-1, 0, 3));
  const std::string random =
      R"("Type": "float", "Size": 99, "FillType": "Random", "FillValue": 0.25)";
  EXPECT_THAT(data<float>(random), Each(AllOf(Ge(0), Lt(0.25))));
  EXPECT_NE(data<float>(random + R"(, "RandomSeed": 1)"),
            data<float>(random + R"(, "RandomSeed": 2)"));
  EXPECT_THAT([] { data<char>(R"("Type": "uint8", "Size": 1, "FillValue": 256)"); },
              refuses("Arguments[0]: "));
}

TEST(Problem, ARawFileIsBesideTheProblemAndHasTheStatedSize) {
  const TempDir dir;
  dir.write("x.bin", "\1\2\3\4");
  const std::string file = R"("Type": "uint16", "FillType": "BinaryRaw", "DataSource": "x.bin")";
  EXPECT_THAT(data<std::uint16_t>(file, dir.path()), ElementsAre(0x201, 0x403));
  EXPECT_THAT([&] { data<char>(file + R"(, "Size": 3)", dir.path()); },
              refuses("it has 4 bytes, but Size and Type make 6"));
  EXPECT_THAT([&] { data<char>(file + R"(, "Size": 1)", dir.path()); },
              refuses("longer than 2 bytes"));
}

TEST(Problem, ATimeBudgetIsKeptAndTheRestIsAWarning) {
  const Problem problem = read({.more = R"("Search": {"Name": "Random"}, "Budget": [
      {"Type": "ConfigurationCount", "BudgetValue": 9},
      {"Type": "TuningDuration", "BudgetValue": 1.5}])"});
  EXPECT_EQ(problem.budget, std::chrono::milliseconds(1500));
  EXPECT_THAT(problem.warnings, ElementsAre(HasSubstr("ConfigurationCount"), HasSubstr("Search")));
}

TEST(Problem, AFileFromWindowsIsTheSameProblem) {
  std::string wide = "\xff\xfe";
  for (const char c : Sample{}.text()) {
    wide += c == '\n' ? std::string("\r\0\n\0", 4) : std::string{c, '\0'};
  }
  EXPECT_EQ(count_configurations(read_problem(wide, "")), 3);
  EXPECT_EQ(count_configurations(read_problem("\xef\xbb\xbf" + Sample{}.text(), "")), 3);
}

TEST(Problem, WhatCannotBeHonouredIsRefusedByName) {
  const std::string vector = R"({"Type": "float", "MemoryType": "Vector", )";
  const std::vector<std::pair<Sample, std::string>> cases{
      {{.kernel = R"("Language": "OpenCL")"}, "Language is OpenCL, but hone tunes only CUDA"},
      {{.kernel = R"("Language": "CUDA")"}, "KernelSpecification.KernelName is missing"},
      {{.parameters = parameter("a", "[]")}, "TuningParameters[0].Values has 0 values"},
      {{.parameters = parameter("a", "[0.5]")}, "has 0.5, but the Type is int"},
      {{.parameters = parameter("a", "[[1]]")}, "has a list"},
      {{.parameters = parameter("a b", "[1]")}, "must be an identifier"},
      {{.parameters = parameter("a", "[1]") + "," + parameter("a", "[2]")}, "[1].Name is 'a'"},
      {{.conditions = condition("tile > 1")}, "Expression: column 1: 'tile' is an unknown name"},
      {{.launch = R"("LocalSize": {"X": "1"})"}, "GlobalSize.X is missing"},
      {{.arguments = vector + R"("Size": 1, "FillType": "Script"})"}, "FillType is 'Script'"},
      {{.arguments = vector + R"("Size": 1, "MemType": "Texture"})"}, "MemType is 'Texture'"},
      {{.arguments = vector + R"("Size": "block_size_x"})"}, "but is a list"},
      {{.arguments = vector + R"("Size": "2 ** 60"})"}, "Size is more than 1 TiB"},
      {{.more = "oops"}, "it is not valid JSON: parse error at line"}};
  for (const auto& one : cases) {
    EXPECT_THAT([&] { read(one.first); }, refuses(one.second));
  }
}

}  // namespace
}  // namespace hone::test
