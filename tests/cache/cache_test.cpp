#include "cache/cache.hpp"

#include <gmock/gmock.h>

#include <set>
#include <thread>

#include "cache/fixture.hpp"
#include "cache/keys.hpp"
#include "common/environment.hpp"
#include "support/hash.hpp"
#include "support/io/files.hpp"

namespace hone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(CacheTest, ChoiceComesBackWhole) {
  Choice kept = choice_for("caf\xe9", 1234);
  kept.report.trials = {
      {.flags = "-ftz=true", .status = Status::wrong, .error = 0.1, .block = Dim(32, 8)}};
  kept.general.build = {
      .image = {0, 255, 0}, .traits = {.max_threads = 96}, .globals = {{"g", "_Z1g", 8, true}}};
  open({"new/deep"}).keep(key, kept);
  const Choice found = open({"new/deep"}).find<Choice>(key).value();
  EXPECT_EQ(to_json(found.report), to_json(kept.report));
  EXPECT_EQ(found.report.kernel, "caf\xe9");
  EXPECT_EQ(found.general.build.image, kept.general.build.image);
  EXPECT_EQ(found.general.build.traits.max_threads, 96);
  EXPECT_TRUE(found.general.build.is_stateful());
  EXPECT_EQ(found.created, 1234);
}

TEST_F(CacheTest, KindsOfRecordShareNoKeyAndAMissIsSilent) {
  const Cache cache = open({"a"});
  cache.keep(key, Build{.symbol = "k"});
  cache.keep(key, Signature{.parameters = {{"n"}}});
  EXPECT_EQ(cache.find<Build>(key).value().symbol, "k");
  EXPECT_EQ(cache.find<Signature>(key).value().text("k"), "k(void)");
  EXPECT_EQ(kernel_in(cache), "a miss");
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(CacheTest, AnyChangedByteOrTruncationIsAMissWithAWarning) {
  const Cache cache = open({"a"});
  cache.keep(key, choice_for("k"));
  const std::string path = cache.entries().at(0).path;
  const std::string whole = read_text(path);
  for (std::size_t at = 0; at < whole.size(); at += at < 64 ? 1 : 37) {
    std::string changed = whole;
    changed[at] ^= 1;
    for (const std::string& damaged : {changed, whole.substr(0, at)}) {
      warnings.clear();
      replace_file(path, damaged);
      ASSERT_EQ(kernel_in(cache), "a miss") << at;
      ASSERT_THAT(warnings, ElementsAre(HasSubstr(path)));
    }
  }
  cache.keep(key, choice_for("mended"));
  EXPECT_EQ(kernel_in(cache), "mended");
}

TEST_F(CacheTest, SoundFileThatHoldsNoRecordIsAMiss) {
  Store({directory.path() / "a"}, log, {}, UINT64_MAX).write("choices", key, "not a record");
  EXPECT_EQ(kernel_in(open({"a"})), "a miss");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("passed over")));
}

TEST_F(CacheTest, ReadOnlyLayerIsReadButNeverChanged) {
  open({"shipped"}).keep(key, choice_for("shipped"));
  const Cache cache = open({"own", "absent", "shipped"});
  EXPECT_TRUE(cache.entries().at(0).read_only);
  EXPECT_FALSE(cache.remove_choice(key));
  cache.keep(key, choice_for("own"));
  EXPECT_EQ(kernel_in(cache), "own");
  ASSERT_EQ(cache.entries().size(), 1U);
  replace_file(cache.entries()[0].path, "damaged");
  EXPECT_EQ(kernel_in(cache), "shipped");
  EXPECT_EQ(cache.clear().choices, 1U);
  EXPECT_EQ(kernel_in(cache), "shipped");
  EXPECT_FALSE(exists(directory.path() / "absent"));
}

TEST_F(CacheTest, UnwritableDirectoryWarnsOnce) {
  // Not even root can make a directory inside a file.
  directory.write("file", "");
  const Cache cache = open({"file/cache"});
  cache.keep(key, choice_for("k"));
  cache.keep(key, Build{});
  EXPECT_EQ(kernel_in(cache), "a miss");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("HONE_CACHE_DIR")));
  EXPECT_THAT(cache.write_failure(), HasSubstr("file/cache"));
  EXPECT_EQ(open({"fine"}).write_failure(), "");
}

TEST_F(CacheTest, EntriesComeNewestFirstAndGoOneByOne) {
  const Cache cache = open({"a"});
  cache.keep(hash_of("old"), choice_for("old", 1));
  cache.keep(key, choice_for("new", 2));
  EXPECT_EQ(cache.entries().at(0).id, key);
  EXPECT_TRUE(cache.remove_choice(key));
  ASSERT_EQ(cache.entries().size(), 1U);
  EXPECT_EQ(cache.entries()[0].report.kernel, "old");
}

TEST_F(CacheTest, TilingAndAssumedShapeComeBack) {
  Choice kept = choice_for("k");
  kept.general.launch = {.block = 64, .tiling = Tiling{32, Dim(128, 2)}};
  kept.general.guard = {.block = Dim(64), .grid = Dim(10, 3)};
  const Cache cache = open({"a"});
  cache.keep(key, kept);
  const CompiledVariant found = cache.find<Choice>(key).value().general;
  EXPECT_EQ(found.guard, kept.general.guard);
  EXPECT_EQ(found.launch.tiling.value().block, Dim(32));
  EXPECT_EQ(found.launch.tiling.value().tile, Dim(128, 2));

  kept.general.launch.tiling->tile.y = 0;
  cache.keep(key, kept);
  EXPECT_EQ(kernel_in(cache), "a miss");
}

TEST_F(CacheTest, ClearTakesHalfWrittenFilesAndLeavesForeignOnes) {
  const Cache cache = open({"a"});
  cache.keep(key, choice_for("k"));
  cache.keep(key, Build{});
  const auto half_written = directory.write("a/v1/choices/" + key + ".tmp-abc123", "x");
  const std::vector foreign{directory.write("a/" + key, ""),
                            directory.write("a/v1/choices/notes", ""),
                            directory.write("a/v1/builds/" + key + ".bak", "")};
  EXPECT_EQ(cache.clear().choices, 1U);
  EXPECT_FALSE(cache.find<Build>(key));
  EXPECT_FALSE(is_file(half_written));
  EXPECT_TRUE(std::ranges::all_of(foreign, is_file));
}

TEST_F(CacheTest, ReaderNeverSeesAHalfWrittenFile) {
  const Cache cache = open({"a"});
  const Build build{.image = Bytes(100'000)};
  cache.keep(key, build);
  const auto rewrite = [&] {
    for (int i = 0; i < 20; ++i) {
      cache.keep(key, build);
    }
  };
  const std::jthread one(rewrite);
  const std::jthread other(rewrite);
  for (int i = 0; i < 20; ++i) {
    EXPECT_TRUE(cache.find<Build>(key));
  }
}

TEST(Keys, ChoiceDependsOnEachPartOfItsScopeButNoPath) {
  const Source source{.files = {{"here.cu", ""}}, .hash = "1"};
  const Recipe recipe{"k", {}};
  const std::map<std::string, std::string, std::less<>> none;
  const std::set keys{choice_key({source, recipe, none, 0, "GPU", "sm_90", "1"}),
                      choice_key({{.hash = "2"}, recipe, none, 0, "GPU", "sm_90", "1"}),
                      choice_key({source, {"j", {}}, none, 0, "GPU", "sm_90", "1"}),
                      choice_key({source, {"k", {"-DX"}}, none, 0, "GPU", "sm_90", "1"}),
                      choice_key({source, recipe, {{"ftz", "true"}}, 0, "GPU", "sm_90", "1"}),
                      choice_key({source, recipe, none, 1e-9, "GPU", "sm_90", "1"}),
                      choice_key({source, recipe, none, 0, "other", "sm_90", "1"}),
                      choice_key({source, recipe, none, 0, "GPU", "sm_80", "1"}),
                      choice_key({source, recipe, none, 0, "GPU", "sm_90", "2"})};
  EXPECT_EQ(keys.size(), 9U);
  const Source moved{.files = {{"there.cu", ""}}, .hash = "1"};
  EXPECT_TRUE(keys.contains(choice_key({moved, recipe, none, 0, "GPU", "sm_90", "1"})));
}

TEST(Keys, BuildDependsOnTheCompilerAndTheArchitecture) {
  const std::string key = build_key({}, {}, "sm_90", {.path = "/a", .identity = "13.0"});
  EXPECT_EQ(build_key({}, {}, "sm_90", {.path = "/b", .identity = "13.0"}), key);
  EXPECT_NE(build_key({}, {}, "sm_90", {.path = "/a", .identity = "13.1"}), key);
  EXPECT_NE(build_key({}, {}, "sm_80", {.path = "/a", .identity = "13.0"}), key);
}

}  // namespace
}  // namespace hone::test
