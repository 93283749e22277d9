#include "cli/fixture.hpp"
#include "cli/npy_writer.hpp"
#include "hone/hone.hpp"

namespace hone::test {
namespace {

class Command : public CommandTest {
 protected:
  void SetUp() override {
    if (!has_device()) {
      GTEST_SKIP() << "no GPU";
    }
  }
};

TEST_F(Command, DoctorFindsAllThatIsNeeded) {
  const Exit exit = hone("doctor --json");
  EXPECT_EQ(exit.status, 0) << exit;
  EXPECT_EQ(exit.json().at("ok"), true);
}

TEST_F(Command, AChoiceServesTheNextRunAndTheLibrary) {
  const std::string words =
      "tune \"$KERNELS/divide.cu\" divide --threads 2^14 --json -- zeros:2^14 random:2^14 "
      "random:2^14 2^14";
  const Json first = hone(words).json();
  const Json& winner = first.at("winner");
  EXPECT_EQ(first.at("from_cache"), false);
  EXPECT_GT(first.at("seconds"), 0);
  EXPECT_GT(winner.at("time_us"), 0);
  EXPECT_LE(winner.at("time_us"), first.at("baseline").at("time_us"));
  EXPECT_EQ(winner.at("error"), 0);
  EXPECT_GT(first.at("trials").size(), 1U);

  const Json second = hone(words).json();
  EXPECT_EQ(second.at("from_cache"), true);
  EXPECT_EQ(second.at("winner"), winner);

  const int n = 1 << 14;
  const Buffer<float> out(n);
  const Buffer<float> in(n);
  const Report report =
      Program::from_file(source_path("tests/standin/kernels/divide.cu"), {.service = Service()})
          .kernel("divide")
          .tune(threads(n), out, in, in, n);
  EXPECT_TRUE(report.from_cache());
  EXPECT_EQ(report.winner.flags, winner.value("flags", ""));
  EXPECT_EQ(report.device, first.value("device", ""));
}

TEST_F(Command, EveryKindOfArgumentReachesTheKernel) {
  dir.write("expects.cu", read_text(source_path("tests/cli/kernels/expects.cu")));
  dir.write("points.npy", npy_vector<double>("<f8", {1, 2, 3, 4}));
  const auto tune = [&](const std::string& real) {
    return hone(
        "tune expects.cu expects --threads 64 --retune --global taps=7,8,-9 -- zeros:64 "
        "file:points.npy random:64:-3:-2 null true -128 18446744073709551615 " +
        real);
  };
  EXPECT_THAT(tune("-0.1"), prints("To pin the winner"));
  EXPECT_THAT(tune("-0.2"), fails(1, "was not tuned"));
}

}  // namespace
}  // namespace hone::test
