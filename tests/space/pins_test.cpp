#include "space/pins.hpp"

#include <gmock/gmock.h>

#include <random>

#include "hone/error.hpp"

namespace hone {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::ThrowsMessage;

Pins pins(const std::string& text, const std::string& kernel = "wave") {
  return pins_for(parse_flags(text, "HONE_FLAGS"), kernel);
}

TEST(Pins, TakeNvccSpellings) {
  for (const char* text :
       {"-maxrregcount=64", "--maxrregcount=64", "-maxrregcount 64", " --maxrregcount\t64 ;"}) {
    EXPECT_THAT(pins(text).axes, ElementsAre(Pair("maxrregcount", "64"))) << text;
  }
  EXPECT_THAT(pins("-D A=1 -DB --define-macro=C=2 -I dir -std=c++20 -Xptxas -O2").options,
              ElementsAre("-DA=1", "-DB", "-DC=2", "-Idir", "--std=c++20", "--ptxas-options=-O2"));
}

TEST(Pins, AnOptionOfPtxasThatIsAnAxisPinsIt) {
  EXPECT_THAT(pins("-Xptxas -dlcm=cg").axes, ElementsAre(Pair("dlcm", "cg")));
  EXPECT_THAT(pins("-Xptxas -dlcm=cg").options, IsEmpty());
}

TEST(Pins, ACapOfZeroIsNoCap) { EXPECT_EQ(pins("-maxrregcount=0").axes["maxrregcount"], "none"); }

TEST(Pins, FastMathPinsWhatItImpliesUnlessThatIsGiven) {
  EXPECT_THAT(pins("--use_fast_math -prec-div=true").axes,
              ElementsAre(Pair("ftz", "true"), Pair("prec-div", "true"), Pair("prec-sqrt", "false"),
                          Pair("use_fast_math", "true")));
}

TEST(Pins, HostOptionsOfNvccAreDropped) {
  const Pins read = pins("-O3 -gencode arch=compute_80,code=sm_80 -Xcompiler -fPIC -lineinfo");
  EXPECT_THAT(read.options, ElementsAre("-lineinfo"));
  EXPECT_EQ(read.dropped.size(), 3);
}

TEST(Pins, OptionsOfTheLinkAreDropped) {
  const Pins read =
      pins("-m64 -o app -lm -l cublas -L/opt/lib -cudart shared -x cu -DN=1 -lineinfo");
  EXPECT_THAT(read.options, ElementsAre("-DN=1", "-lineinfo"));
  EXPECT_EQ(read.dropped.size(), 7);
}

TEST(Pins, AMisspeltAxisIsNoLibrary) {
  EXPECT_THAT(pins("-launch-bound=256,2").options, ElementsAre("-launch-bound=256,2"));
}

TEST(Pins, LaterRulesWin) {
  const std::string text = "-ftz=true -DN=1; wave*: -ftz=false -DN=2; nbody: -block=64";
  EXPECT_THAT(pins(text, "wave3d").axes, ElementsAre(Pair("ftz", "false")));
  EXPECT_THAT(pins(text, "wave3d").options, ElementsAre("-DN=2"));
  EXPECT_THAT(pins(text, "nbody").axes, ElementsAre(Pair("block", "64"), Pair("ftz", "true")));
}

TEST(Pins, PatternsKnowNamespacesTemplatesAndCasts) {
  for (const std::string pattern :
       {"ns::wave<float, 4>", "ns::wave<float,4>", "ns::wave", "wave"}) {
    EXPECT_EQ(pins(pattern + ": -ftz=true", "ns::wave<float, 4>").axes.size(), 1) << pattern;
  }
  EXPECT_THAT(pins("ns::wave<double, 4>: -ftz=true", "ns::wave<float, 4>").axes, IsEmpty());
  EXPECT_THAT(pins("wav: -ftz=true").axes, IsEmpty());
  const std::string cast = "(void(*)(float*,int))negate";
  EXPECT_EQ(pins(cast + ": -ftz=true", cast).axes.size(), 1);
  EXPECT_EQ(pins("negate: -ftz=true", cast).axes.size(), 1);
}

TEST(Pins, ErrorsNameTheVariableAndWhatItTakes) {
  for (const auto& [text, takes] :
       {std::pair("-ftz=maybe", "true, false"), std::pair("-maxrregcount=999", "16 to 255"),
        std::pair("-block=2048", "1 to 1024"), std::pair("-block=1x1x128", "32x4x2"),
        std::pair("ftz=true", "flags such as"), std::pair("-D'A", "quote"),
        std::pair("-maxrregcount", "needs a value")}) {
    EXPECT_THAT([text = text] { (void)pins(text); },
                ThrowsMessage<SettingError>(AllOf(HasSubstr("HONE_FLAGS: "), HasSubstr(takes))))
        << text;
  }
}

TEST(Pins, AnyQuotedOptionReadsBackAsItself) {
  std::mt19937 random(1);
  const std::string alphabet = "ab1, ;:'\"\\=-*\t";
  for (int round = 0; round < 2000; ++round) {
    std::string option = "-DX=";
    for (auto length = random() % 8; length != 0; --length) {
      option += alphabet[random() % alphabet.size()];
    }
    ASSERT_THAT(pins("wave: " + quote_flag(option)).options, ElementsAre(option));
  }
}

TEST(Pins, ListsAreSplitAtCommasAsByNvcc) {
  EXPECT_THAT(pins("-DX=1,Y=2 -D A,B -I a,b -isystem c,d").options,
              ElementsAre("-DX=1", "-DY=2", "-DA", "-DB", "-Ia", "-Ib", "--system-include=c",
                          "--system-include=d"));
}

TEST(Pins, CommasThatMakeNoListStay) {
  for (const std::string option : {"-DT=pair<int,int>", "-DF(a,b)=a", "-DV=1,2", "-DX=f(a,b==1)"}) {
    EXPECT_THAT(pins(option).options, ElementsAre(option));
    EXPECT_EQ(quote_flag(option), option);
  }
  for (const std::string option : {"-DX=a,b", "-Ia,b"}) {
    EXPECT_THAT(pins(quote_flag(option)).options, ElementsAre(option));
  }
}

TEST(Pins, MacrosForTheHostsCompilerReachTheDevice) {
  EXPECT_THAT(pins("-Xcompiler -DBIG,-Wall,-fopenmp -Xcompiler '-O2 -I dir'").options,
              ElementsAre("-DBIG", "-D_OPENMP=201511", "-Idir"));
  EXPECT_THROW((void)pins("-Xcompiler -fshort-enums"), SettingError);
}

TEST(Pins, SwitchesThatDefineAMacroStay) {
  EXPECT_THAT(pins("-expt-extended-lambda --expt-relaxed-constexpr").options,
              ElementsAre("--extended-lambda", "--expt-relaxed-constexpr"));
}

TEST(Pins, OptionsForDependenciesAndDiagnosticsAreDropped) {
  EXPECT_THAT(pins("-MD -MT a.o -MF a.d -Wall -res-usage -allow-unsupported-compiler").options,
              IsEmpty());
}

TEST(Pins, TargetKeepsTheSuffixThatNvccsOptionsName) {
  const auto target = [](const std::string& flags, const std::string& gpu) {
    return Pinned{"k", pins_for(parse_flags(flags, "test"), "k")}.target_for(gpu);
  };
  EXPECT_EQ(target("-arch=sm_90a", "sm_90"), "sm_90a");
  EXPECT_EQ(target("-arch=sm_100f", "sm_100"), "sm_100f");
  EXPECT_EQ(target("-gencode=arch=compute_100f,code=sm_100", "sm_103"), "sm_100f");
  EXPECT_EQ(target("-arch=sm_100a", "sm_103"), "sm_103");
  EXPECT_EQ(target("-arch=sm_103f", "sm_100"), "sm_100");
  EXPECT_EQ(target("-arch=sm_100f", "sm_120"), "sm_120");
}

}  // namespace
}  // namespace hone
