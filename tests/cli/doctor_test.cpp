#include "cli/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;

using Doctor = CommandTest;

TEST_F(Doctor, ShowsTheSettingsInForce) {
  const ScopedVariable budget("HONE_BUDGET", "1.5s");
  const ScopedVariable precision("HONE_PRECISION", "exact");
  const Json settings = hone("doctor --json").json().at("settings");
  EXPECT_EQ(settings.at("HONE_BUDGET"), "1500ms");
  EXPECT_EQ(settings.at("HONE_PRECISION"), "exact");
  EXPECT_EQ(settings.at("HONE_LOG"), "info");
  EXPECT_EQ(settings.value("HONE_CACHE_DIR", ""), (dir.path() / "cache").string());
}

TEST_F(Doctor, NoGpuIsAFailureWithAdvice) {
  const ScopedVariable no_gpu("STANDIN_NO_DEVICE", "1");
  const Exit text = hone("doctor");
  EXPECT_THAT(text, fails(1, "failed check"));
  EXPECT_THAT(text.out, AllOf(HasSubstr("FAILED"), ContainsRegex("nvrtc +ok"),
                              ContainsRegex("assembler +ok"), HasSubstr("What to do")));

  const Json json = hone("doctor --json").json();
  EXPECT_EQ(json.at("ok"), false);
  EXPECT_TRUE(json.contains("error") && json.contains("checks"));
}

TEST_F(Doctor, EachBadVariableIsAFindingAndTheRestIsStillChecked) {
  const ScopedVariable mode("HONE_MODE", "fast");
  const ScopedVariable jobs("HONE_JOBS", "many");
  const Exit exit = hone("doctor");
  EXPECT_THAT(exit, fails(1, "failed check: setting"));
  EXPECT_THAT(exit.out, AllOf(ContainsRegex("FAILED +HONE_MODE"),
                              ContainsRegex("FAILED +HONE_JOBS"), ContainsRegex("gpu +ok")));
}

TEST_F(Doctor, AnUnknownVariableIsOnlyAWarning) {
  const ScopedVariable slip("HONE_BUGDET", "1s");
  EXPECT_THAT(hone("doctor"), AllOf(prints("warning"), prints("HONE_BUGDET")));
}

}  // namespace
}  // namespace hone::test
