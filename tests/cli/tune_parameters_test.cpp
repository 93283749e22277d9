#include "cli/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class TuneParameters : public CommandTest {
 protected:
  TuneParameters() {
    dir.write(
        "k.cu",
        "template <class T, int B>\n__global__ void scale(T* out, const T* in, T a, int n) {\n"
        "  const int i = blockIdx.x * B + threadIdx.x;\n"
        "  if (i < n) out[i] = a * in[i];\n}\n");
  }

  [[nodiscard]] Exit tune(const std::string& options) const {
    return hone("tune k.cu 'scale<T, B>' --param T=float --grid 'ceil_div(1000,B)' --block B " +
                options + " -- zeros:1000 random:1000 2 1000");
  }

  [[nodiscard]] std::string launches() const { return read_text(dir.path() / "launches"); }

 private:
  ScopedVariable flags_{"HONE_FLAGS", "-rest=baseline -DB=auto"};
  ScopedVariable rules_{"STANDIN_RULES", "scale: block=64 -> time=50; scale: block=256 -> time=25"};
  ScopedVariable log_{"STANDIN_LAUNCH_LOG", dir.path() / "launches"};
};

TEST_F(TuneParameters, TheShapeFollowsATemplateArgumentWithinTheConstraints) {
  const Exit exit = tune(
      "--param B=128,64,256 --constraint 'T == float' --constraint '32 < B < 2^8' --shared-bytes "
      "4*B");
  EXPECT_THAT(exit, AllOf(prints("(float* out, const float* in, float a, int n)"),
                          prints("Speed-up 2.00x"), prints("-DB=64'\n")));
  EXPECT_THAT(launches(), ContainsRegex("grid=16x1x1 block=64x1x1 [^\n]*shared=256 "));
  EXPECT_THAT(launches(), Not(ContainsRegex("scale[^\n]* block=256x")));
}

TEST_F(TuneParameters, APinChoosesTheValueAndItsShape) {
  const ScopedVariable flags("HONE_FLAGS", "-rest=baseline -DB=64");
  const Json json = tune("--param B=128,64 --json").json();
  EXPECT_EQ(json.at("outcome"), "pinned");
  EXPECT_THAT(json.at("winner").value("flags", ""), HasSubstr("-DB=64"));
  EXPECT_THAT(json.value("problem", ""), HasSubstr("blocks of 64"));
}

TEST_F(TuneParameters, AConstraintSparesTheShapeValuesThatItCannotTake) {
  EXPECT_THAT(tune("--param B=128,0,64"), fails(2, "division by zero with B=0"));
  EXPECT_THAT(tune("--param B=128,0,64 --constraint B!=0"), prints("-DB=64'\n"));
}

TEST_F(TuneParameters, ABaselineThatBreaksAConstraintIsWrongUsage) {
  EXPECT_THAT(tune("--param B=128,64 --constraint 'B < 100'"), fails(2, "breaks a constraint"));
}

TEST_F(TuneParameters, AGlobalsTypeMayNeedAMacroWhileAnotherParameterIsATemplateArgument) {
  const ScopedVariable mode("HONE_MODE", "baseline");
  dir.write("k.cu",
            "__constant__ T table[N];\n"
            "template <int B> __global__ void k(T* out) { *out = table[B]; }\n");
  const auto with = [&](const std::string& value) {
    return hone(
        "tune k.cu 'k<B>' --param B=1,0 --param N=3,4 --param T=short --threads N --global table=" +
        value + " -- zeros:8");
  };
  EXPECT_THAT(with("1,2,3"), prints("(short* out)"));
  EXPECT_THAT(with("random:4"), fails(2, "room for 3 elements (6 bytes)"));
}

}  // namespace
}  // namespace hone::test
