#include <cmath>

#include "cli/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;

class Replay : public CommandTest {
 protected:
  [[nodiscard]] Exit replay(const std::string& csv, const std::string& options = "--json") const {
    dir.write("space.csv", csv);
    return hone("replay space.csv " + options);
  }
};

/// 1260 configurations, of which 60 fail. The optimum is 1 ms, at 13, 6 and `shared`.
std::string generated() {
  std::string csv = "x,y,memory,time_ms,compile_ms\n";
  for (int x = 1; x <= 20; ++x) {
    for (int y = 1; y <= 21; ++y) {
      for (const std::string memory : {"global", "shared", "texture"}) {
        const double time = (memory == "shared" ? 1 : 1.5) + std::hypot(x - 13, y - 6) / 10;
        csv += std::to_string(x) + "," + std::to_string(y) + "," + memory + "," +
               (y == 21 ? "" : std::to_string(time)) + ",100\n";
      }
    }
  }
  return csv;
}

std::string utf16(const std::string& ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char c : ascii) {
    bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  }
  return bytes;
}

TEST_F(Replay, FindsTheOptimumInASmallShareOfTheSpace) {
  const Json result = replay(generated(), "--evaluations 60 --seed 3 --json").json();
  EXPECT_EQ(result["evaluations"], 60);
  EXPECT_EQ(result["configurations"], 1260);
  EXPECT_EQ(result["best_ms"], 1);
  EXPECT_EQ(result["optimum_ms"], 1);
  EXPECT_EQ(result["best"], (Json{{"x", "13"}, {"y", "6"}, {"memory", "shared"}}));
  EXPECT_GT(result["search_seconds"], 0);
}

TEST_F(Replay, TheSeedDecidesTheSearch) {
  const auto best = [&](const std::string& seed) {
    return replay(generated(), "--evaluations 3 --json --seed " + seed).json()["best"];
  };
  EXPECT_EQ(best("1"), best("1"));
  EXPECT_NE(best("1"), best("2"));
}

TEST_F(Replay, ATimeThatWasNotAskedForMakesNoDifference) {
  const auto with = [&](const std::string& time) {
    std::string csv = generated();
    const std::string row = "\n5,14,texture,";
    const std::size_t at = csv.find(row) + row.size();
    csv.replace(at, csv.find(',', at) - at, time);
    return replay(csv, "--evaluations 30 --json").json();
  };
  const Json hidden = with("0.001");
  const Json plain = with("9");
  EXPECT_EQ(hidden["optimum_ms"], 0.001);
  EXPECT_EQ(hidden["best"], plain["best"]);
  EXPECT_EQ(hidden["best_at"], plain["best_at"]);
}

TEST_F(Replay, CountsFailuresAndEndsWithTheSpace) {
  EXPECT_THAT(replay(generated(), "--evaluations 5000"),
              AllOf(prints("1260 of 1260 configurations, 60 failed"), prints("score      1.000"),
                    prints("x=13 y=6 memory=shared")));
}

TEST_F(Replay, HasNoBestIfAllThatItTriedFailed) {
  std::string csv = "x,time_ms\n0,1\n";
  for (int x = 1; x < 1000; ++x) {
    csv += std::to_string(x) + ",\n";
  }
  const Json result = replay(csv, "--evaluations 2 --json").json();
  EXPECT_EQ(result["failures"], 2);
  EXPECT_TRUE(result["best_ms"].is_null());
  EXPECT_EQ(result["score"], 0);
}

TEST_F(Replay, ReadsWhatSpreadsheetsSave) {
  const std::string plain = "tile,time_ms\n8,2.5\n16,1.25\n32,\n";
  for (const std::string& csv : std::vector<std::string>{
           plain, "\xef\xbb\xbf" + plain, utf16(plain, false), utf16(plain, true),
           "tile,time_ms\r\n8,2.5\r\n\r\n16,1.25\r\n,\r\n32,", "tile,time_ms\r8,2.5\r16,1.25\r32\r",
           "sep=;\ntile;time_ms\n8;2,5\n16;1,25\n32;\n", "tile\ttime_ms\n8\t2,5\n16\t1,25\n32\tNaN",
           "\"tile\",\"time_ms\",note\n\"8\",\"2.5\",\"a,\n\"\"b\"\"\"\n 16 , 1.25 ,\n32,\"\",\n",
           "A title\n\n,tile,Time_ms,\n0,8,2.5,\n1,16,125e-2,\n2,32,,\n"}) {
    const Json result = replay(csv).json();
    EXPECT_EQ(result["evaluations"], 3) << csv;
    EXPECT_EQ(result["best_ms"], 1.25) << csv;
    EXPECT_EQ(result["best"], (Json{{"tile", "16"}})) << csv;
  }
}

TEST_F(Replay, SaysWhatIsWrongWithAFileAndWhere) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "space.csv: it is empty"},
      {std::string("PK\3\4\0\0", 6), "it holds zero bytes"},
      {"x,time\n1,2\n", "no line names a column time_ms"},
      {"time_ms\n1\n", "line 1: the header must name the parameters"},
      {"x,x,time_ms\n1,1,1\n", "line 1: two columns are named x"},
      {"x,time_ms\n", "line 1: no rows follow"},
      {"x,time_ms\n1,\n", "no row has a time_ms"},
      {"x,time_ms\n1,2\n\n2,fast\n", "line 4: time_ms is 'fast'"},
      {"x,time_ms\n1,-2\n", "line 2: time_ms is '-2'"},
      {"x,time_ms\n1,2,5\n", "line 2: it has 3 fields, but the header has 2"},
      {"x,y,time_ms\n1\n", "line 2: it has 1 field"},
      {"x,time_ms\n1,2\n\"2,3\n", "line 3: a quote is opened and never closed"},
      {"x,time_ms\n1,2\n1.0,3\n", "line 3: it repeats the configuration of line 2"},
      {"x;time_ms\n1;2.5\n2;1,234\n", "line 3: time_ms is '1,234', but line 2 has '2.5'"}};
  for (const auto& [csv, message] : cases) {
    EXPECT_THAT(replay(csv, ""), fails(1, message));
  }
  EXPECT_THAT(hone("replay absent.csv"), fails(1, "absent.csv: cannot read it: No such file"));
  EXPECT_THAT(hone("replay ."), fails(1, "Is a directory"));
}

TEST_F(Replay, BadOptionsAreWrongUsage) {
  EXPECT_THAT(hone("replay"), fails(2, "SPACE is required"));
  EXPECT_THAT(hone("replay a.csv --evaluations 0"), fails(2, "--evaluations"));
  EXPECT_THAT(hone("replay a.csv --seed x"), fails(2, "--seed"));
}

}  // namespace
}  // namespace hone::test
