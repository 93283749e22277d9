#include <algorithm>

#include "cli/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

const std::string tune_scale = "tune \"$KERNELS/scale.cu\" scale ";
const std::string scale_arguments = " -- zeros:4096 random:4096 -2.5 4096";

class Tune : public CommandTest {
 protected:
  [[nodiscard]] Exit tune(const std::string& options = "") const {
    return hone(tune_scale + "--threads 2^12 " + options + scale_arguments);
  }

  [[nodiscard]] std::string launches() const { return read_text(dir.path() / "launches"); }

 private:
  ScopedVariable rules_{"STANDIN_RULES", "scale: block=128 -> time=50"};
  ScopedVariable log_{"STANDIN_LAUNCH_LOG", dir.path() / "launches"};
};

TEST_F(Tune, PrintsTheSpeedUpAndALineThatPinsTheWinner) {
  const Exit exit = tune();
  EXPECT_THAT(exit, AllOf(prints("scale(float* out, const float* in, float a, int n)"),
                          prints("Speed-up 2.00x"), prints("-block=128'\n")));
  EXPECT_EQ(exit.err, "");

  const std::size_t start = exit.out.find("HONE_FLAGS='") + 12;
  const ScopedVariable pin("HONE_FLAGS", exit.out.substr(start, exit.out.rfind('\'') - start));
  const Json pinned = tune("--json").json();
  EXPECT_EQ(pinned.at("outcome"), "pinned");
  EXPECT_THAT(pinned.at("winner").value("flags", ""), HasSubstr("-block=128"));
}

TEST_F(Tune, SaysSoWhenTheBaselineWins) {
  const ScopedVariable rules("STANDIN_RULES", "");
  EXPECT_THAT(tune(), AllOf(prints("The baseline wins"), Not(prints("Speed-up"))));
}

TEST_F(Tune, AWinnerThatAssumesComesWithItsGuardAndTheGeneralWinner) {
  EXPECT_THAT(tune(), Not(prints("assumes")));
  const ScopedVariable flags("HONE_FLAGS", one_build + " -fold=n");
  const Exit exit = tune();
  EXPECT_THAT(exit, AllOf(prints("The winner assumes n=4096"), prints("(2.00x):\n")));
  const Json json = tune("--json").json();
  EXPECT_EQ(json.at("guard"), "n=4096");
  EXPECT_NE(json.at("general").at("flags"), json.at("winner").at("flags"));
  EXPECT_THAT(exit, prints("\n  " + json.at("general").value("flags", "") + "\n"));
}

TEST_F(Tune, GridStrideLetsASmallerGridWin) {
  const ScopedVariable flags("HONE_FLAGS", "-rest=baseline -waves=auto");
  const ScopedVariable rules("STANDIN_RULES", "stride_fill: grid<256 -> time=50");
  dir.write("k.cu", read_text(source_path("tests/cli/kernels/stride_fill.cu")));
  const std::string start = "tune k.cu stride_fill --threads 2^16 ";
  EXPECT_THAT(hone(start + "-- zeros:2^16 2^16"), Not(prints("-waves=")));
  EXPECT_THAT(hone(start + "--grid-stride -- zeros:2^16 2^16"),
              AllOf(prints("Speed-up 2.00x"), prints("-waves=")));
}

TEST_F(Tune, AllShowsTheTrialsThatTheTableLeftOut) {
  const ScopedVariable flags("HONE_FLAGS", one_build + " -ftz=auto -restrict=auto");
  const ScopedVariable precision("HONE_PRECISION", "1e-5");
  const Exit few = tune();
  const Exit all = tune("--all");
  EXPECT_THAT(few, prints("--all"));
  EXPECT_THAT(all, Not(prints("--all")));
  EXPECT_GT(std::ranges::count(all.out, '\n'), std::ranges::count(few.out, '\n'));
}

TEST_F(Tune, HalfAndVectorTypesComeFromTheSignature) {
  const ScopedVariable mode("HONE_MODE", "baseline");
  dir.write("k.cu",
            "#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n"
            "__global__ void k(__half2* a, __nv_bfloat16* b, uchar4* c, __half h) {\n"
            "  c[0] = c[1];\n}\n");
  const std::string start = "tune k.cu k --grid 1 --block 1 -- ";
  EXPECT_EQ(hone(start + "random:8 random:8:0:1e30 random:8:0:256 0.5").status, 0);
  EXPECT_THAT(hone(start + "random:8:0:1e30 null null 1"), fails(2, "range for float16"));
  EXPECT_THAT(hone(start + "null null random:8:0:257 1"), fails(2, "range for uint8"));
  EXPECT_THAT(hone(start + "null null null 1e5"), fails(2, "range for float16"));
}

TEST_F(Tune, RetuneBeatsTheCacheAndTheVariable) {
  EXPECT_THAT(tune(), prints("Speed-up"));
  const ScopedVariable mode("HONE_MODE", "cached");
  EXPECT_THAT(tune(), prints("from the cache"));
  EXPECT_EQ(tune("--retune --json").json().at("outcome"), "tuned");
}

TEST_F(Tune, KeyAndPrecisionMakeChoicesOfTheirOwn) {
  EXPECT_EQ(tune("--json").json().at("outcome"), "tuned");
  EXPECT_EQ(tune("--key 1e6 --json").json().at("outcome"), "tuned");
  const ScopedVariable precision("HONE_PRECISION", "1e-5");
  EXPECT_EQ(tune("--precision 1e-3 --json").json().at("tolerance"), 1e-3);
}

TEST_F(Tune, GridBlockAndSharedBytesReachTheLaunch) {
  const ScopedVariable flags("HONE_FLAGS", "-rest=baseline -ftz=auto");
  EXPECT_EQ(
      hone(tune_scale + "--grid 64,2 --block 64 --shared-bytes 2^10" + scale_arguments).status, 0);
  EXPECT_THAT(launches(), ContainsRegex("grid=64x2x1 block=64x1x1 [^\n]*shared=1024 "));
}

TEST_F(Tune, BlockLimitsOpenTheBlockOfAKernelWithSharedMemory) {
  const Exit exit = hone(
      "tune \"$KERNELS/shared_double.cu\" shared_double --threads 512 --block-limits 64,256 "
      "--shared-bytes-per-thread 4 -- zeros:512 random:512 512");
  EXPECT_EQ(exit.status, 0) << exit;
  EXPECT_THAT(launches(), ContainsRegex("block=64x1x1 [^\n]*shared=256 "));
  EXPECT_THAT(launches(), Not(ContainsRegex("shared_double [^\n]*block=(32|512)x")));
}

TEST_F(Tune, AnUntunedKernelFailsWithTheReasonAndNoTime) {
  const ScopedVariable rules("STANDIN_RULES", "scale: -> trap");
  const Exit text = tune();
  EXPECT_THAT(text, fails(1, "scale was not tuned: "));
  EXPECT_THAT(text.out, AllOf(HasSubstr("Nothing was timed"), Not(ContainsRegex("[0-9] us"))));

  const Json json = tune("--json").json();
  EXPECT_THAT(json.value("error", ""), HasSubstr(json.at("reason").get<std::string>()));
  EXPECT_TRUE(json.at("winner").at("time_us").is_null());
}

TEST_F(Tune, UntunedIsNoFailureWhereTheModeAskedForIt) {
  for (const char* name : {"baseline", "cached"}) {
    const ScopedVariable mode("HONE_MODE", name);
    EXPECT_THAT(tune(), prints("Nothing was timed")) << name;
  }
}

TEST_F(Tune, WrongArgumentsShowTheSignatureEvenWithNoGpu) {
  const ScopedVariable no_gpu("STANDIN_NO_DEVICE", "1");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"zeros:8 zeros:8 1", "takes 4 arguments, but the command line gives 3"},
      {"8 zeros:8 1 8", "argument 1 (float* out): it takes zeros:N"},
      {"zeros:8 zeros:8 zeros:8 8", "argument 3 (float a): it takes a number"},
      {"zeros:8 zeros:8 -inf 2.5", "argument 4 (int n): '2.5' is not an integer"},
      {"zeros:8 zeros:8 1 2^31", "out of range for int32"},
  };
  for (const auto& [words, message] : cases) {
    EXPECT_THAT(hone(tune_scale + "--threads 8 -- " + words),
                AllOf(fails(2, message), fails(2, "scale(float* out, const float* in, float a")));
  }
  EXPECT_THAT(tune(), fails(1, "GPU"));
}

TEST_F(Tune, ABadFileOrTooLargeABufferIsAFailure) {
  dir.write("x.npy", "1, 2, 3");
  EXPECT_THAT(hone(tune_scale + "--threads 8 -- zeros:8 file:x.npy 1 8"),
              fails(1, "argument 2 (const float* in): cannot use x.npy: it is not a .npy file"));
  EXPECT_THAT(hone(tune_scale + "--threads 8 -- zeros:8 random:1e15 1 8"), fails(1, "memory"));
}

TEST_F(Tune, AStructByValuePointsToTheLibrary) {
  dir.write("k.cu", "struct S { float* p; };\n__global__ void k(int n, S s) { *s.p = n; }\n");
  EXPECT_THAT(hone("tune k.cu k --threads 8 -- 1"),
              AllOf(fails(2, "argument 2 (S s)"), fails(2, "Kernel::tune")));
}

TEST_F(Tune, AGlobalMustExistAndHaveRoom) {
  const auto with = [&](const std::string& global) {
    return hone("tune \"$KERNELS/weigh.cu\" weigh --threads 8 --global " + global +
                " -- zeros:8 random:8 8");
  };
  EXPECT_THAT(with("weights"), fails(2, "NAME=VALUE"));
  EXPECT_THAT(with("heights=1"), fails(2, "no __constant__ or __device__ variable"));
  EXPECT_THAT(with("weights=random:5"), fails(2, "room for 4 elements"));
}

TEST_F(Tune, AGlobalHasTheTypeThatTheSourceGivesIt) {
  const ScopedVariable mode("HONE_MODE", "baseline");
  dir.write("src/size.h", "#define ROWS 2\n");
  dir.write("src/k.cu",
            "#include \"size.h\"\nnamespace ns { __constant__ uchar4 table[ROWS][3]; }\n"
            "__global__ void k(int* out) { *out = ns::table[1][*out].x; }\n");
  const auto with = [&](const std::string& value) {
    return hone("tune src/k.cu k --threads 8 --global ns::table=" + value + " -- zeros:8");
  };
  EXPECT_THAT(with("random:7"), fails(2, "room for 6 elements (24 bytes)"));
  EXPECT_THAT(with("1,256"), fails(2, "256 is out of range for uint8"));
}

TEST_F(Tune, ATerminalGetsAProgressBar) {
  const Exit exit = hone_on_terminal(tune_scale + "--threads 4096" + scale_arguments);
  EXPECT_THAT(exit, prints("Speed-up"));
  EXPECT_THAT(exit.err, HasSubstr("tuning ["));
}

}  // namespace
}  // namespace hone::test
