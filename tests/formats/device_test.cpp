#include "cli/fixture.hpp"
#include "formats/sample.hpp"

namespace hone::test {
namespace {

using ProblemOnDevice = CommandTest;

TEST_F(ProblemOnDevice, IsTunedCachedWrittenAndReplayed) {
  if (!has_device()) {
    GTEST_SKIP() << "no GPU";
  }
  const ScopedVariable flags("HONE_FLAGS", "-rest=baseline -Dblock_size_x=auto");
  Sample sample;
  sample.arguments += R"(, {"Name": "weights", "Type": "float", "MemoryType": "Symbol", "Size": 4,
                            "FillType": "Generator", "DataSource": "1 + i / 4"})";
  dir.write("p.json", sample.text());
  dir.write("weigh.cu", read_text(source_path("tests/standin/kernels/weigh.cu")));

  const Json tuned = hone("tune p.json --json --t4 t4.json").json();
  EXPECT_EQ(tuned.at("outcome"), "tuned");
  EXPECT_EQ(tuned.at("trials").size(), 3);
  EXPECT_EQ(hone("tune p.json --json").json().at("from_cache"), true);

  const Json replayed = hone("replay t4.json --json").json();
  EXPECT_EQ(replayed.at("configurations"), 3);
  EXPECT_EQ(replayed.at("failures"), 0);
  EXPECT_GT(replayed.at("best_ms"), 0);
}

}  // namespace
}  // namespace hone::test
