#include <gmock/gmock.h>

#include <set>

#include "model/architecture.hpp"
#include "model/geometry.hpp"
#include "model/measurement.hpp"
#include "model/signature.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

using testing::HasSubstr;

std::string class_of(const Shape& shape) { return to_string(size_class(shape.data())); }

Report tuned_report() {
  const Trial baseline{.flags = "-ftz=false -block=256", .status = Status::ok, .time_us = 200.0};
  const Trial wrong{
      .flags = "-ftz=true -block=256", .status = Status::wrong, .note = "differs\nat 3"};
  const Trial winner{
      .flags = "-ftz=false -block=512", .status = Status::ok, .time_us = 125.0, .error = 2e-8};
  return {.kernel = "wave",
          .device = "GPU",
          .arch = "sm_90",
          .problem = "2^25 threads",
          .outcome = Outcome::tuned,
          .seconds = 0.9,
          .timed = 3,
          .baseline = baseline,
          .winner = winner,
          .trials = {baseline, wrong, winner}};
}

TEST(Architecture, IsReadInEachSpelling) {
  for (const char* name : {"sm_90", "sm_90a", "compute_90", "9.0", "90"}) {
    EXPECT_EQ(parse_capability(name), 90) << name;
  }
  for (const char* name : {"", "sm_", "hopper", "sm_9", "sm_-90"}) {
    EXPECT_THROW((void)parse_capability(name), SettingError) << name;
  }
}

TEST(Architecture, UnlistedOneHasTheLimitsOfTheOneBefore) {
  EXPECT_EQ(known_architecture(90).max_block_shared_bytes, 227U * 1024);
  EXPECT_EQ(known_architecture(89).max_threads, 1536);
  EXPECT_EQ(known_architecture(89).name(), "sm_89");
}

TEST(Geometry, GridCoversTheThreadsAndSharedMemoryFollowsTheBlock) {
  const Shape shape = threads(65, 8, 3).shared_bytes(16).shared_bytes_per_thread(4);
  const Geometry geometry = geometry_for(shape.data(), Dim(32, 8));
  EXPECT_EQ(to_string(geometry.grid), "3x1x3");
  EXPECT_EQ(geometry.shared_bytes, 16U + 4 * 256);
  EXPECT_EQ(to_string(geometry_for(grid(7, 96).data(), 96).grid), "7");
}

TEST(Geometry, ShapeThatNoGpuCanLaunchIsRefused) {
  for (const Shape& shape :
       {threads(-1), grid(1, 0), grid(1, 1025), grid(1, Dim(64, 32)), grid(1, Dim(1, 1, 65)),
        grid(1, 64).block_limits(32, 64), threads(1).block_limits(65, 127),
        threads(1).block_limits(1, 16), threads(1).shared_bytes(SIZE_MAX)}) {
    EXPECT_THROW(check_shape(shape.data(), "k"), ArgumentError) << class_of(shape);
  }
  EXPECT_NO_THROW(check_shape(threads(0).block_limits(33, 64).data(), "k"));
}

TEST(SizeClass, EndsAtEachPowerOfTwo) {
  EXPECT_EQ(class_of(threads(513)), "2^10 threads");
  EXPECT_EQ(class_of(threads(1024)), "2^10 threads");
  EXPECT_EQ(class_of(threads(1025)), "2^11 threads");
}

TEST(SizeClass, DifferentClassesHaveDifferentTexts) {
  std::set<std::string> texts;
  for (const Shape& shape :
       {threads(1), threads(2), threads(1, 2), threads(1, 1, 2), grid(2, 32), grid(2, 33),
        grid(2, Dim(1, 32)), threads(2).key(1), threads(2).key(0, 1), threads(2).key(1, 1),
        threads(2).shared_bytes(1), threads(2).shared_bytes_per_thread(1),
        threads(2).block_limits(32, 64), threads(2).block_limits(64, 64)}) {
    EXPECT_TRUE(texts.insert(class_of(shape)).second) << class_of(shape);
  }
}

TEST(Quantile, InterpolatesBetweenSortedValues) {
  EXPECT_EQ(median({4, 1, 3, 2}), 2.5);
  EXPECT_EQ(quantile({4, 1, 3}, 1), 4);
  EXPECT_EQ(quantile({7}, 0.25), 7);
}

TEST(Runs, CoverEveryByteOfAHugeMixedArrayInFewRuns) {
  const Signature signature{.types = {{},
                                      {.kind = TypeKind::floating, .size = 4},
                                      {.kind = TypeKind::record, .size = 8, .members = {{0, 1}}},
                                      {.kind = TypeKind::record, .size = 8 << 20, .target = 2}}};
  const auto runs = signature.runs(3);
  EXPECT_LT(runs.size(), 300U);
  std::uint64_t end = 0;
  for (const auto& run : runs) {
    EXPECT_EQ(run.offset, end);
    end += run.count * run.size;
  }
  EXPECT_EQ(end, 8U << 20U);
}

TEST(Report, LineEndsWithThePin) {
  EXPECT_EQ(to_string(tuned_report()),
            "tuned on GPU (sm_90), 2^25 threads: 125.0 us, 1.60x baseline, error 2e-8, "
            "3 variants in 0.9 s | wave: -ftz=false -block=512");
}

TEST(Report, UntunedLineSaysWhyOnOneLine) {
  const Report report{.kernel = "k", .reason = "no\nroom"};
  EXPECT_THAT(to_string(report), testing::StartsWith("baseline on "));
  EXPECT_THAT(to_string(report), HasSubstr(": no room | k: "));
}

TEST(Report, ShortTableKeepsTheWinnerAndTheBaseline) {
  const std::string table = to_table(tuned_report(), 1);
  const auto lines = split(trim(table), '\n');
  ASSERT_EQ(lines.size(), 4U);
  EXPECT_TRUE(matches_glob("winner*1.60x*  -block=512", lines[1])) << table;
  EXPECT_TRUE(lines[2].ends_with("(baseline)")) << table;
  EXPECT_EQ(lines[3], "and 1 more");
}

TEST(Report, JsonHasNullForWhatWasNotMeasuredAndSurvivesLatin1) {
  Report report = tuned_report();
  report.source = "caf\xe9.cu";
  const std::string json = to_json(report);
  EXPECT_THAT(json, HasSubstr(R"("status":"wrong","time_us":null)"));
  EXPECT_THAT(json, HasSubstr("\"source\":\"caf\xef\xbf\xbd.cu\""));
}

}  // namespace
}  // namespace hone::test
