#include <set>

#include "cli/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

using Inspect = CommandTest;

const std::string division_is_free = "-rest=baseline -prec-div=auto";

TEST_F(Inspect, ListsTheKernelsWhenNoneIsNamed) {
  const TempDir sources;
  const std::string file = sources.write("two.cu", R"(#include <vector>
      namespace ns { __global__ void a(float*) {} }
      template <int N> __global__ void b() {}
      int main() { std::vector<int> v; b<1><<<1, 1>>>(); })");
  EXPECT_EQ(hone("inspect " + file).out, "ns::a(float*)\nb<...>\n");
  EXPECT_EQ(hone("inspect --json " + file).json().at("kernels").size(), 2);
  EXPECT_THAT(hone("inspect " + sources.write("none.cu", "")), prints("has no kernels"));
}

TEST_F(Inspect, LinksOtherFiles) {
  const TempDir sources;
  const std::string file =
      sources.write("k.cu", "__device__ int f(); __global__ void k(int* p) { *p = f(); }");
  const std::string other = sources.write("f.cu", "__device__ int f() { return 1; }");
  const std::string command = "inspect " + file + " k --flags '-rest=baseline -rdc=true'";
  EXPECT_THAT(hone(command).err, HasSubstr("Undefined reference to 'f()'"));
  EXPECT_EQ(hone(command + " --json --link " + other).json().at("variants").size(), 1);
}

TEST_F(Inspect, JsonHasEachDistinctCodeWithTheBaselineFirstAndNeedsNoGpu) {
  const ScopedVariable no_gpu("STANDIN_NO_DEVICE", "1");
  const ScopedVariable flags("HONE_FLAGS", division_is_free);
  const Exit exit = hone("inspect \"$KERNELS/divide.cu\" divide --arch 80,sm_90,90 --json");
  const Json json = exit.json();
  EXPECT_EQ(exit.err, "");
  EXPECT_EQ(json.at("parameters").at(1).at("type"), "const float*");
  std::vector<std::string> order;
  std::set<std::string> codes;
  for (const Json& variant : json.at("variants")) {
    order.push_back(variant.value("arch", "") +
                    (variant.at("baseline") == true ? " baseline" : ""));
    codes.insert(variant.value("code", ""));
    EXPECT_THAT(variant.value("flags", ""), HasSubstr("-prec-div="));
    EXPECT_GT(variant.at("registers"), 0);
    EXPECT_EQ(variant.at("spill_bytes"), 0);
    EXPECT_EQ(variant.at("shared_bytes"), 0);
  }
  EXPECT_THAT(order, ElementsAre("sm_80 baseline", "sm_80", "sm_90 baseline", "sm_90"));
  EXPECT_EQ(codes.size(), 4U);
}

TEST_F(Inspect, TheTableShowsOnlyFlagsThatDifferAndNoTime) {
  const ScopedVariable flags("HONE_FLAGS", division_is_free);
  const Exit exit = hone("inspect \"$KERNELS/divide.cu\" divide --arch 90");
  EXPECT_THAT(exit, AllOf(prints("divide(float* out, const float* a, const float* b, int n)"),
                          prints("  baseline\n"), prints("  -prec-div=false\n"),
                          prints("Nothing was timed")));
}

TEST_F(Inspect, BlockAndSharedBytesDecideOccupancy) {
  const Exit exit =
      hone("inspect \"$KERNELS/scale.cu\" scale --arch 90 --block 16,8 --shared-bytes 1e5");
  EXPECT_THAT(exit,
              AllOf(prints("128 threads a block"), prints("(8 of 64 warps) by shared memory")));
}

TEST_F(Inspect, IncludesDefinesAndFlagsReachTheCompiler) {
  dir.write("headers/real.h", "using real = double;\n");
  dir.write("k.cu", "#include <real.h>\n__global__ void k(real* x, A a, B b) { *x = a + b; }\n");
  EXPECT_THAT(hone("inspect -I headers k.cu -DA=short k --flags -DB=float"),
              prints("k(double* x, short a, float b)"));
}

TEST_F(Inspect, ACompileErrorHasTheFileAndLine) {
  dir.write("k.cu", "__global__ void k() {\n  oops;\n}\n");
  EXPECT_THAT(hone("inspect k.cu k"), fails(1, "k.cu(2)"));
}

TEST_F(Inspect, AnUnknownKernelListsThoseInTheFile) {
  dir.write("k.cu", "__global__ void present() {}\n");
  EXPECT_THAT(hone("inspect k.cu absent"), fails(1, "present"));
}

TEST_F(Inspect, ABadPinIsWrongUsage) {
  EXPECT_THAT(hone("inspect \"$KERNELS/scale.cu\" scale --flags -ftz=maybe"), fails(2, "maybe"));
}

TEST_F(Inspect, ATerminalGetsAProgressBarThatIsWipedAtTheEnd) {
  const ScopedVariable flags("HONE_FLAGS", division_is_free);
  const Exit exit = hone_on_terminal("inspect \"$KERNELS/divide.cu\" divide --json");
  EXPECT_EQ(exit.json().at("variants").size(), 2U);
  EXPECT_THAT(exit.err, ContainsRegex("compiling \\[[#.]+\\] [0-9]+/[0-9]+ variants\r"));
  EXPECT_THAT(exit.err, EndsWith(std::string(40, ' ') + "\r"));
}

}  // namespace
}  // namespace hone::test
