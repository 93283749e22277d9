#include <cstdlib>

#include "cli/stored.hpp"
#include "support/hardships.hpp"
#include "tools/cli/text.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

using Files = StoredTest;

const std::string own_source = "__global__ void mine(float* x) { *x = 1; }\n";

TEST_F(Files, NoCommandReplacesASource) {
  keep("wave");
  dir.write("mine.cu", own_source);
  // The inputs that are not there show that the refusal comes before the work.
  for (const std::string words :
       {"cache export", "report absent.json -o", "report absent.json --csv -o",
        "tune absent.cu k --threads 1 --t4", "tune absent.json --t4"}) {
    EXPECT_THAT(hone(words + " mine.cu"), fails(1, "cannot write mine.cu: it exists, and is not"));
    EXPECT_THAT(hone(words + " none/a"), fails(1, "Make the directory none"));
  }
  const ScopedVariable log("HONE_LOG_FILE", "mine.cu");
  EXPECT_THAT(hone("cache list"), fails(1, "mine.cu is a source"));
  EXPECT_EQ(text_of("mine.cu"), own_source);
}

TEST_F(Files, EachReplacesItsOwnKindAndNoOthers) {
  keep("wave");
  const std::vector<std::pair<std::string, std::string>> writers{
      {"cache export ", "export"},
      {"report -o ", "page"},
      {"report --csv -o ", "table"},
      {"tune \"$KERNELS/increment.cu\" increment --threads 64 random:64 64 --t4 ", "results"}};
  for (const auto& [words, name] : writers) {
    dir.write(name, "");
    ASSERT_EQ(hone(words + name).status, 0) << words;
    ASSERT_NE(text_of(name), "");
  }
  for (const auto& [words, own] : writers) {
    for (const auto& [other_words, name] : writers) {
      EXPECT_EQ(hone(words + name).status, name == own ? 0 : 1) << words << name;
    }
  }
}

TEST_F(Files, LookalikesAreNotReplaced) {
  keep("wave");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"cache export", "hone export notes\n"},
      {"report -o", "<!DOCTYPE html>\n<title>My hone report</title>"},
      {"report --csv -o", "id,kernel,time\n"},
      {"tune a.json --t4", R"({"schema_version": "1.0.0", "metadata": {}, "results": []})"}};
  for (const auto& [words, text] : cases) {
    dir.write("theirs", text);
    EXPECT_THAT(hone(words + " theirs"), fails(1, "it exists, and is not"));
    EXPECT_EQ(text_of("theirs"), text);
  }
}

TEST_F(Files, FailedExportLeavesTheLastGoodOne) {
  keep("wave");
  ASSERT_THAT(hone("cache export all.hone"), prints("Exported 1 choice"));
  const std::string good = text_of("all.hone");
  keep("heat");
  const Exit exit = [&] {
    const FullDisk full(good.size());
    return hone("cache export all.hone");
  }();
  EXPECT_THAT(exit, fails(1, "cannot write all.hone"));
  EXPECT_EQ(text_of("all.hone"), good);
  dir.write("all.hone", good.substr(0, 60));
  EXPECT_THAT(hone("cache export all.hone"), prints("Exported 2 choices"));
}

TEST_F(Files, StdoutTakesTheFileAndNothingElse) {
  keep("wave");
  ASSERT_EQ(hone("cache export all.hone").status, 0);
  const Exit exported = hone("cache export /dev/stdout");
  EXPECT_EQ(exported.out, text_of("all.hone"));
  EXPECT_EQ(exported.err, "Exported 1 choice to /dev/stdout\n");
  EXPECT_THAT(hone("report -o /dev/stdout").out, AllOf(StartsWith("<!DOC"), EndsWith("</html>\n")));
  const Exit tuned =
      hone("tune \"$KERNELS/increment.cu\" increment --threads 64 random:64 64 --t4 /dev/stdout");
  EXPECT_EQ(Json::parse(tuned.out).at("metadata").at("kernel"), "increment");
  EXPECT_THAT(hone("cache export /dev/stdout --json"), fails(2, "both need stdout"));
  EXPECT_EQ(hone("report -o /dev/null --json").json().at("tunings").size(), 2U);
}

TEST_F(Files, EmbedReplacesOnlyWhatItMade) {
  dir.write("mine.cu", own_source);
  const auto embeds = [&](const std::string& outputs) {
    const std::string line = cat("cd ", cli::shell_word(dir.path()), " && ",
                                 cli::shell_word(build_path("lib/hone/hone-embed")),
                                 " mine.cu mine ", outputs, " 2>err");
    return std::system(line.c_str()) == 0;  // NOLINT(bugprone-command-processor)
  };
  EXPECT_FALSE(embeds("mine.cu a.d"));
  EXPECT_THAT(text_of("err"), HasSubstr("is not a header of hone_embed"));
  EXPECT_FALSE(embeds("a.hpp mine.cu"));
  EXPECT_EQ(text_of("mine.cu"), own_source);
  EXPECT_FALSE(exists(dir.path() / "a.d") || exists(dir.path() / "a.hpp"));
  dir.write("a.d", "/old/tree/hone/embedded/mine.cu.hpp: /old/mine.cu\n");
  EXPECT_TRUE(embeds("a.hpp a.d"));
  EXPECT_TRUE(embeds("a.hpp a.d"));
  EXPECT_THAT(text_of("a.d"), StartsWith("a.hpp: "));
}

TEST_F(Files, UnreadableLayerSaysSoAndStopsAnExport) {
  keep("wave");
  keep("heat", simple_tuning(), "shipped");
  const std::string root = dir.path();
  const ScopedVariable layers("HONE_CACHE_DIR", root + "/cache:" + root + "/shipped");
  as_ordinary_user(dir, [&] {
    for (const std::string& closed : std::vector<std::string>{
             "shipped", "shipped/v1/choices", "shipped/v1/choices/" + hash_of("heat"), "cache"}) {
      const std::string message =
          cat("cannot read the cache ", root, '/', closed.substr(0, closed.find('/')));
      set_mode(closed, 0);
      const Exit listed = hone("cache list");
      EXPECT_THAT(listed, prints("1 choice in"));
      EXPECT_THAT(listed.err, HasSubstr(message));
      EXPECT_THAT(hone("cache export all.hone"), fails(1, message));
      set_mode(closed, 0700);
    }
    set_mode("shipped", 0777);
    EXPECT_THAT(hone("cache export all.hone"), fails(1, "shipped is refused"));
    set_mode("shipped", 0);
    EXPECT_THAT(hone("doctor").out, HasSubstr("cannot read the cache"));
  });
}

TEST_F(Files, LayerThatIsAFileSaysSo) {
  const ScopedVariable layers("HONE_CACHE_DIR",
                              cat((dir.path() / "cache").string(), ':', dir.write("a.hone", "x")));
  EXPECT_THAT(hone("cache list").err, HasSubstr("a.hone: Not a directory"));
}

TEST_F(Files, ClearThatCannotRemoveFails) {
  keep("wave");
  keep_untuned("blur", "blur");
  as_ordinary_user(dir, [&] {
    set_mode("cache/v1/choices", 0500);
    EXPECT_THAT(hone("cache clear wave"), fails(1, hash_of("wave") + ": Permission denied"));
    EXPECT_THAT(hone("cache clear"), fails(1, "cannot remove"));
    EXPECT_EQ(hone("cache list --json").json().at("untuned").size(), 0U);
    set_mode("cache/v1/choices", 0);
    EXPECT_THAT(hone("cache clear"), fails(1, "cannot read the cache"));
    set_mode("cache/v1/choices", 0777);
    EXPECT_THAT(hone("cache clear"), fails(1, "is refused"));
    set_mode("cache/v1/choices", 0700);
    EXPECT_THAT(hone("cache clear"), prints("Removed 1 choice "));
  });
}

TEST_F(Files, ClearTakesAKernelsUntunedRecordsWithOrWithoutAChoice) {
  keep("wave");
  keep_untuned("wave", "wave");
  keep_untuned("wave", "another size");
  keep_untuned("blur", "blur");
  keep_untuned("heat", "heat");
  const auto untuned = [&] { return hone("cache list --json").json().at("untuned"); };
  EXPECT_EQ(untuned().size(), 3U);
  EXPECT_THAT(hone("cache list"), prints("blur at 2^8 threads has only its baseline: it uses"));
  EXPECT_THAT(hone("cache show blur"), prints("it uses textures"));
  EXPECT_THAT(hone("cache clear wave"), prints("Removed 1 choice and 2 untuned records"));
  EXPECT_THAT(hone("cache clear blur blur"), prints("Removed 0 choices and 1 untuned record "));
  ASSERT_EQ(untuned().size(), 1U);
  EXPECT_EQ(untuned().at(0).at("kernel"), "heat");
  EXPECT_EQ(hone("cache clear --json").json().at("untuned"), 1);
}

}  // namespace
}  // namespace hone::test
