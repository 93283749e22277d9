#include "launcher/logged_program.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

class Stub : public LoggedProgramTest {
 protected:
  [[nodiscard]] std::string doors() const {
    return build(source_path("tests/launcher/programs/doors.cu"), {"-ldl"});
  }

  [[nodiscard]] std::string output(const std::string& scene, const Variables& variables) const {
    const Exit exit = run_logged({doors(), scene}, variables);
    EXPECT_EQ(exit.status, 0);
    EXPECT_EQ(exit.err, "");
    return exit.out;
  }

  const std::string kernel = "_Z5scaleIfEvPT_PKS0_S0_i";
  const std::string plain_output = "start errno=0 dlerror=0\nvalue 2 error 0\n";
};

std::string nine_times(const std::string& text) {
  std::string all;
  for (int i = 0; i < 9; ++i) {
    all += text;
  }
  return all;
}

TEST_F(Stub, TellsOfTheUnitFromStartToExit) {
  EXPECT_EQ(output("once", {}),
            "hone add_kernel " + kernel + " fatbin=sound index=some\nstart errno=0 dlerror=0\n" +
                "hone launch " + kernel + " grid=1x1x1 block=32x1x1 shared=0 stream=0 kind=0\n" +
                "value 2 error 0\nhone remove_unit\n");
}

TEST_F(Stub, DescribesEachLaunchAndRepeatsTheVeryCall) {
  const auto call = [&](const std::string& seen, const std::string& made) {
    return "hone launch " + kernel + " grid=" + seen + "\nruntime " + made + '\n';
  };
  const std::string warp = "x1x1 block=32x1x1 shared=";
  EXPECT_THAT(
      output("doors", {{"STANDIN_RUNTIME_TRACE", "1"}}),
      HasSubstr(
          call("2" + warp + "0 stream=0 kind=0", "cudaLaunchKernel stream=0") +
          call("3" + warp + "0 stream=2 kind=0", "cudaLaunchKernel_ptsz stream=0") +
          call("4" + warp + "0 stream=0 kind=1", "cudaLaunchCooperativeKernel stream=0") +
          call("5" + warp + "0 stream=1 kind=1", "cudaLaunchCooperativeKernel_ptsz stream=1") +
          call("6" + warp + "8 stream=0 kind=0", "cudaLaunchKernelExC stream=0") +
          call("6" + warp + "8 stream=2 kind=2", "cudaLaunchKernelExC_ptsz stream=0") +
          call("2x3x4 block=5x6x7 shared=16 stream=0 kind=0", "cudaLaunchKernel stream=0") +
          "status 0\nvalue 128 error 0\n"));
}

TEST_F(Stub, LeavesTheLaunchAndItsStatusToLibhone) {
  EXPECT_THAT(output("doors", {{"LOGGING_REFUSES", "1"}}), HasSubstr("status 701\nvalue 1 "));
}

TEST_F(Stub, FindsFunctionsWithoutLeavingAnError) {
  EXPECT_THAT(output("once", {{"LOGGING_FINDS", "1"}}),
              HasSubstr("hone find known=0 function=1 unknown=400\nvalue 2 error 0\n"));
}

TEST_F(Stub, TellsAfterAnAttributeAndBeforeAReset) {
  const std::string changed = " stream=0\nhone attributes_changed " + kernel + '\n';
  EXPECT_THAT(
      output("state", {{"STANDIN_RUNTIME_TRACE", "1"}}),
      AllOf(HasSubstr("runtime cudaFuncSetAttribute" + changed + "runtime cudaFuncSetCacheConfig" +
                      changed + "hone before_reset\nruntime cudaDeviceReset"),
            HasSubstr("value 2 error 0\n")));
}

TEST_F(Stub, TellsOfEachCopyToAVariableThatSucceeds) {
  const auto told = [](const std::string& what) {
    return "hone variable_written known=1 offset=" + what + '\n';
  };
  EXPECT_THAT(
      output("variable", {}),
      HasSubstr(told("0 first=5 bytes=16") + told("4 first=6 bytes=12") +
                told("8 first=7 bytes=8") + told("12 first=-1 bytes=4") + "refused 1 error 1\n"));
}

TEST_F(Stub, TellsOfFewCopiesToAPlaceThatHasHadMany) {
  std::string last;
  for (const char* what :
       {"0 first=255", "0 first=256", "0 first=320", "0 first=384", "4 first=7"}) {
    last += std::string("hone variable_written known=1 offset=") + what + " bytes=4\n";
  }
  EXPECT_THAT(output("variable-often", {}), HasSubstr(last));
}

TEST_F(Stub, PlacesThatTakeTurnsAreToldOfNoMoreOften) {
  EXPECT_THAT(output("many-places", {}),
              AllOf(HasSubstr("offset=251 first=0 "), Not(HasSubstr("first=399 ")),
                    Not(HasSubstr("offset=512 "))));
}

TEST_F(Stub, AllocatesAgainOnceMemoryIsReleased) {
  EXPECT_THAT(output("memory", {{"LOGGING_RELEASES", "1"}}),
              HasSubstr(nine_times("hone release_memory\nstatus 0 error 0\n")));
}

TEST_F(Stub, AllocationFailsAsBeforeIfNothingIsReleased) {
  EXPECT_THAT(output("memory", {}),
              HasSubstr(nine_times("hone release_memory\nstatus 2 error 2\n")));
}

TEST_F(Stub, SecondAllocationDoesNotHideAnUnreadError) {
  EXPECT_THAT(output("memory-after-error", {{"LOGGING_RELEASES", "1"}}),
              HasSubstr(nine_times("hone release_memory\nstatus 0 error 2\n")));
}

TEST_F(Stub, ProgramIsPlainWhenOff) {
  for (const char* word : {"off", "OFF", " Off "}) {
    EXPECT_EQ(output("once", {{"HONE_MODE", word}}), plain_output) << word;
  }
  EXPECT_THAT(output("once", {{"HONE_MODE", "offer"}}), HasSubstr("hone launch"));
  EXPECT_THAT(output("doors", {{"HONE_MODE", "off"}}),
              AllOf(EndsWith("status 0\nvalue 128 error 0\n"), Not(HasSubstr("hone"))));
}

TEST_F(Stub, ProgramIsPlainWhenLibhoneDeclines) {
  EXPECT_EQ(output("once", {{"LOGGING_DECLINES", "1"}}), plain_output);
}

TEST_F(Stub, ProgramIsPlainWithoutLibhone) {
  EXPECT_EQ(output("once", {{"LD_LIBRARY_PATH", build_path("standin")}}), plain_output);
}

}  // namespace
}  // namespace hone::test
