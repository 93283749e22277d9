#include "support/settings.hpp"

#include <gmock/gmock.h>

#include "common/environment.hpp"
#include "hone/error.hpp"

namespace hone::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Configuration with(const std::string& name, const std::string& value, const Settings& code = {}) {
  const ScopedVariable variable(name, value);
  return configure(code);
}

std::string refusal(const std::string& name, const std::string& value, const Settings& code = {}) {
  try {
    with(name, value, code);
    return "it was taken";
  } catch (const SettingError& error) {
    return error.what();
  }
}

TEST(Settings, EachVariableBeatsTheCode) {
  const Settings code{.mode = Mode::retune,
                      .precision = 1e-3,
                      .budget = 1s,
                      .cache_dirs = {"/code"},
                      .log = LogLevel::off,
                      .log_file = "/code",
                      .jobs = 1,
                      .max_memory = 1,
                      .nvrtc = "/code",
                      .worker = "/code"};
  const auto set = [&](const char* name, const char* to) { return with(name, to, code).settings; };
  EXPECT_EQ(set("HONE_MODE", " Cached ").mode, Mode::cached);
  EXPECT_EQ(set("HONE_PRECISION", "1e-7").precision, 1e-7);
  EXPECT_EQ(set("HONE_BUDGET", "500ms").budget, 500ms);
  EXPECT_THAT(set("HONE_CACHE_DIR", "/a:/b c").cache_dirs, ElementsAre("/a", "/b c"));
  EXPECT_EQ(set("HONE_LOG", "WARN").log, LogLevel::warning);
  EXPECT_EQ(set("HONE_LOG_FILE", "/log").log_file, "/log");
  EXPECT_EQ(set("HONE_LOG_FORMAT", "json").log_format, LogFormat::json);
  EXPECT_EQ(set("HONE_JOBS", "7").jobs, 7);
  EXPECT_EQ(set("HONE_MAX_MEMORY", "1.5 GiB").max_memory, 3U << 29U);
  EXPECT_EQ(set("HONE_NVRTC", "libnvrtc.so.12").nvrtc, "libnvrtc.so.12");
  EXPECT_EQ(set("HONE_WORKER", "/worker").worker, "/worker");
  EXPECT_THAT(with("HONE_ISOLATION", "process").warnings, ElementsAre());
}

TEST(Settings, EmptyVariableIsAsGoodAsUnset) {
  EXPECT_EQ(with("HONE_MODE", "", {.mode = Mode::retune}).settings.mode, Mode::retune);
}

TEST(Settings, FlagsOfCodeAndVariableAreBothKept) {
  const Configuration both = with("HONE_FLAGS", "-ftz=true", {.flags = "-DX=1"});
  EXPECT_EQ(both.code_flags, "-DX=1");
  EXPECT_EQ(both.variable_flags, "-ftz=true");
}

TEST(Settings, BadValueNamesTheVariableAndWhatItTakes) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"HONE_MODE", "fast"},        {"HONE_PRECISION", "1"},     {"HONE_PRECISION", "-1e-5"},
      {"HONE_PRECISION", "nan"},    {"HONE_PRECISION", "0,001"}, {"HONE_BUDGET", "10"},
      {"HONE_BUDGET", "0s"},        {"HONE_BUDGET", "1e30h"},    {"HONE_BUDGET", "s"},
      {"HONE_CACHE_DIR", "/a::/b"}, {"HONE_LOG", "1"},           {"HONE_LOG_FORMAT", "xml"},
      {"HONE_JOBS", "0"},           {"HONE_JOBS", "2.5"},        {"HONE_MAX_MEMORY", "50%"},
      {"HONE_MAX_MEMORY", "-1G"},   {"HONE_ISOLATION", "thread"}};
  for (const auto& [name, value] : cases) {
    EXPECT_THAT(refusal(name, value), StartsWith(name + ": found '" + value + "', but it takes "));
  }
}

TEST(Settings, BadValueInCodeNamesTheField) {
  EXPECT_THAT(refusal("HONE_LOG", "", {.precision = 2}), StartsWith("precision: "));
  EXPECT_THAT(refusal("HONE_LOG", "", {.budget = 0ms}), StartsWith("budget: "));
  EXPECT_THAT(refusal("HONE_LOG", "", {.cache_dirs = {""}}), StartsWith("cache_dirs: "));
  EXPECT_THAT(refusal("HONE_LOG", "", {.jobs = -1}), StartsWith("jobs: "));
}

TEST(Settings, UnknownNameWarnsAndListsTheKnown) {
  const auto warnings = with("HONE_BUDGT", "1s").warnings;
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_THAT(warnings[0], StartsWith("HONE_BUDGT is ignored"));
  EXPECT_THAT(warnings[0], HasSubstr("HONE_BUDGET"));
}

TEST(Settings, VariableBeatsAKernelsOptions) {
  EXPECT_EQ(configure({}).precision_for(1e-3), 1e-3);
  EXPECT_EQ(configure({}).budget_for(2s), 2s);
  EXPECT_EQ(with("HONE_PRECISION", "exact").precision_for(1e-3), exact);
  EXPECT_EQ(with("HONE_BUDGET", "exhaustive").budget_for(2s), exhaustive);
}

TEST(Settings, VariableNeverLoosensExact) {
  EXPECT_EQ(with("HONE_PRECISION", "1e-2").precision_for(exact), exact);
  EXPECT_EQ(with("HONE_PRECISION", "1e-2", {.precision = exact}).precision_for({}), exact);
}

TEST(Settings, BudgetTakesEachUnitAndNeverRoundsToZero) {
  EXPECT_EQ(parse_budget("0.5 s"), 500ms);
  EXPECT_EQ(parse_budget("2min"), 2min);
  EXPECT_EQ(parse_budget("1H"), 1h);
  EXPECT_EQ(parse_budget("0.01ms"), 1ms);
}

TEST(Settings, CacheIsUnderXdgElseHomeAndAlwaysAbsolute) {
  const ScopedVariable home("HOME", "/home/user");
  EXPECT_THAT(with("XDG_CACHE_HOME", "/xdg").settings.cache_dirs, ElementsAre("/xdg/hone"));
  EXPECT_THAT(with("XDG_CACHE_HOME", "relative").settings.cache_dirs,
              ElementsAre("/home/user/.cache/hone"));
  EXPECT_THAT(with("HONE_CACHE_DIR", "~/a:b").settings.cache_dirs,
              ElementsAre("/home/user/a", (std::filesystem::current_path() / "b").string()));
}

TEST(Settings, WorkersShedOnlyAToolsPreload) {
  const ScopedVariable own("LD_PRELOAD", "libjemalloc.so");
  const auto preloads = [] {
    return std::ranges::count(environment_for_workers(), "LD_PRELOAD=libjemalloc.so");
  };
  EXPECT_EQ(preloads(), 1);
  const ScopedVariable tool("NV_SANITIZER_INJECTION_PORT_BASE", "49152");
  EXPECT_EQ(preloads(), 0);
}

TEST(Settings, WorkersInheritAllButWhatWouldStallThem) {
  const ScopedVariable blocking("CUDA_LAUNCH_BLOCKING", "1");
  const ScopedVariable visible("CUDA_VISIBLE_DEVICES", "3");
  const auto entries = environment_for_workers();
  EXPECT_EQ(std::count(entries.begin(), entries.end(), "CUDA_VISIBLE_DEVICES=3"), 1);
  EXPECT_EQ(std::count(entries.begin(), entries.end(), "CUDA_LAUNCH_BLOCKING=1"), 0);
}

}  // namespace
}  // namespace hone::test
