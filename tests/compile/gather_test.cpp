#include "source/gather.hpp"

#include <gmock/gmock.h>

#include "common/environment.hpp"
#include "fixture.hpp"
#include "hone/error.hpp"
#include "source/lexing.hpp"

namespace hone::test {
namespace {

using testing::HasSubstr;

/// A kernel that compiles only if the condition holds.
std::string kernel_asserting(const std::string& condition) {
  return "static_assert(" + condition + ", \"\");\n__global__ void k() {}\n";
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

/// Runs in an empty working directory.
class Gather : public testing::Test {
 protected:
  void SetUp() override { current_path(directory_.path()); }
  void TearDown() override { current_path(previous_); }

  std::string write(const std::string& name, const std::string& text) const {
    return directory_.write(name, text);
  }

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  TempDir directory_;
};

TEST_F(Gather, HeadersOfOneNameAreEachFoundBesideTheirIncluder) {
  write("src/a/top.h", "#include \"detail.h\"\n");
  write("src/a/detail.h", "#define A 1\n");
  write("src/b/top.h", "  #  include \"detail.h\" // why\n");
  write("src/b/detail.h", "#define B 2\n");
  const auto main = write("src/k.cu", "#include \"a/top.h\"\n#include \"b/top.h\"\n" +
                                          kernel_asserting("A == 1 && B == 2"));
  EXPECT_EQ(compile_error(file_source(main)), "it compiled");
}

TEST_F(Gather, GuardsHoldThroughCyclesAndOtherSpellingsOfAPath) {
  write("src/a.h", "#pragma once\n#include \"sub/b.h\"\nstruct A {};\n");
  write("src/sub/b.h", "#ifndef B_H\n#define B_H\n#include \"../a.h\"\nstruct B {};\n#endif\n");
  std::filesystem::create_symlink("a.h", "src/link.h");
  const Source source = file_source(
      write("src/k.cu", "#include \"a.h\"\n#include \"./sub/b.h\"\n#include \"link.h\"\n" +
                            kernel_asserting("sizeof(A) == sizeof(B)")));
  EXPECT_EQ(source.files.size(), 3U);
  EXPECT_EQ(compile_error(source), "it compiled");
}

TEST_F(Gather, QuotesLookBesideTheFileAndBracketsOnlyAlongTheIncludePath) {
  write("src/v.h", "#define BESIDE 1\n");
  write("first/v.h", "#define FIRST 1\n");
  write("second/v.h", "#error too far along\n");
  const auto main =
      write("src/k.cu", "#include \"v.h\"\n#include <v.h>\n" + kernel_asserting("BESIDE && FIRST"));
  EXPECT_EQ(compile_error(file_source(main, {"-Iabsent", "-Ifirst", "-Isecond"})), "it compiled");
}

TEST_F(Gather, ComputedIncludeIsFoundBesideTheFileThatIncludesIt) {
  write("src/config/names.h", "#define NAME \"value.h\"\n");
  write("src/config/value.h", "#error beside the macro\n");
  write("src/value.h", "#define VALUE 1\n");
  const auto main =
      write("src/k.cu", "#include \"config/names.h\"\n#include NAME\n" + kernel_asserting("VALUE"));
  EXPECT_EQ(compile_error(file_source(main)), "it compiled");
}

TEST_F(Gather, ComputedIncludeMayBeNamedByAnOption) {
  write("src/value.h", "#define VALUE 1\n");
  write("value.h", "#error in the working directory\n");
  const auto main = write("src/k.cu", "#include NAME\n" + kernel_asserting("VALUE"));
  const Flags flags{"-DNAME=\"value.h\""};
  EXPECT_NO_THROW(build_of(file_source(main, flags), "k", flags));
}

TEST_F(Gather, ComputedIncludeThatMayMeanTwoFilesIsRefused) {
  write("src/value.h", "");
  write("src/sub/value.h", "");
  write("src/sub/top.h", "#include NAME\n");
  const auto main = write("src/k.cu",
                          "#define NAME \"value.h\"\n#include NAME\n"
                          "#include \"sub/top.h\"\n__global__ void k() {}\n");
  EXPECT_THAT(compile_error(file_source(main)), HasSubstr("more than one file"));
}

TEST_F(Gather, HasIncludeSeesTheUsersHeaders) {
  write("src/here.h", "");
  const auto main = write("src/k.cu",
                          "#if __has_include(\"here.h\") && !__has_include(<gone.h>)\n"
                          "__global__ void k() {}\n#endif\n");
  EXPECT_EQ(compile_error(file_source(main)), "it compiled");
}

TEST_F(Gather, HasIncludeAnswersThroughMacros) {
  write("src/here.h", "");
  write("src/tests.h",
        "#define HAS(x) __has_include(x)\n#define LACKS(x) !HAS(x)\n"
        "#define HAS_HERE __has_include(\"here.h\")\n");
  const auto main =
      write("src/k.cu",
            "#include \"tests.h\"\n"
            "#if HAS(\"here.h\") && HAS_HERE && !LACKS(\"here.h\") && LACKS(<here.h>)\n"
            "__global__ void k() {}\n#endif\n");
  EXPECT_EQ(compile_error(file_source(main)), "it compiled");
}

TEST_F(Gather, HasIncludeSeesTheSystemsHeadersAndNoStandIn) {
  EXPECT_EQ(compile_error(text_source("#if __has_include(<sys/gone.h>)\n#include <sys/gone.h>\n"
                                      "#elif __has_include(<version>) && "
                                      "__has_include(<elf.h>)\n__global__ void k() {}\n#endif")),
            "it compiled");
}

TEST_F(Gather, HasIncludeOfAMacroIsLeftToNvcc) {
  EXPECT_THAT(compile_error(text_source("#define H <elf.h>\n#if __has_include(H)\n#endif\n")),
              HasSubstr("only_nvcc_can_test"));
}

TEST_F(Gather, SystemDirectoriesComeAfterTheOthers) {
  write("a/v.h", "#define V 1\n");
  write("b/v.h", "#define V 2\n");
  const Flags flags{"--system-include=a", "-Ia", "-Ib"};
  EXPECT_EQ(compile_error(text_source("#include <v.h>\n" + kernel_asserting("V == 2"), flags)),
            "it compiled");
}

TEST_F(Gather, IncludeNextGoesOnAlongThePath) {
  write("a/v.h", "#include_next <v.h>\n#include_next <stdint.h>\n#define A 1\n");
  write("b/v.h", "#if !__has_include_next(<v.h>)\n#define B 2\n#endif\n");
  EXPECT_EQ(compile_error(
                text_source("#include <v.h>\n" + kernel_asserting("A + B == 3"), {"-Ia", "-Ib"})),
            "it compiled");
}

TEST_F(Gather, StringizedIncludeIsFound) {
  write("src/a.h", "#define A 1\n");
  write("src/sub/b.h", "#define B 2\n");
  const auto main = write("src/k.cu",
                          "#define TEXT(x) #x\n#define QUOTE(x) TEXT(x)\n#define NAME sub/b.h\n"
                          "#include QUOTE(a.h)\n#include QUOTE(NAME)\n" +
                              kernel_asserting("A + B == 3"));
  EXPECT_EQ(compile_error(file_source(main)), "it compiled");
}

TEST_F(Gather, UsersHeaderAmongTheToolkitsIsHashed) {
  write("env/cuda_runtime_api.h", "");
  const auto count = [&](const std::string& name) {
    write("env/" + name, "");
    return text_source("#include <" + name + ">\n", {"-Ienv"}).files.size();
  };
  for (const char* users : {"device_config.h", "cuda_fp16_utils.h", "cuda/kernels.cuh"}) {
    EXPECT_EQ(count(users), 2U) << users;
  }
  for (const char* cudas : {"device_types.h", "cuda/atomic", "cub/cub.cuh"}) {
    EXPECT_EQ(count(cudas), 1U) << cudas;
  }
}

TEST_F(Gather, AbsoluteHeaderIsHashedWithNoIncludePath) {
  EXPECT_EQ(text_source("#include <" + write("a.h", "") + ">\n").files.size(), 2U);
}

TEST_F(Gather, MissingHeaderMattersOnlyWhereItIsIncluded) {
  EXPECT_EQ(
      compile_error(text_source("#if 0\n#include \"gone.h\"\n#endif\n__global__ void k() {}")),
      "it compiled");
  const std::string error = compile_error(text_source("\n#include \"gone.h\"\n"));
  EXPECT_THAT(error, HasSubstr("text.cu(2)"));
  EXPECT_THAT(error, HasSubstr("gone.h"));
}

TEST_F(Gather, HeadersInMemoryIncludeOneAnotherAndBeatFiles) {
  write("disk/lib/a.h", "#error from the disk\n");
  const SourceOrigin origin{
      .path = "text.cu",
      .text = "#include <lib/a.h>\n#include \"lib/b.h\"\n" + kernel_asserting("sizeof(B)"),
      .headers = {{"lib/a.h", "#include \"b.h\""}, {"lib/b.h", "#pragma once\nstruct B {};"}}};
  EXPECT_EQ(compile_error(gather_source(origin, {"-Idisk"})), "it compiled");
}

TEST_F(Gather, PreIncludeComesFirstAndMovesNoLine) {
  write("first.h", "#define FIRST 1\n");
  const auto main = write("src/k.cu", kernel_asserting("FIRST && __LINE__ == 1"));
  EXPECT_EQ(compile_error(file_source(main, {"--pre-include=first.h"})), "it compiled");
}

TEST_F(Gather, FileTakesNoHeaderFromTheWorkingDirectory) {
  write("stray.h", "");
  for (const std::string line : {"#include \"stray.h\"", "#include <stray.h>",
                                 "#define QUOTE(x) #x\n#include QUOTE(stray.h)"}) {
    const auto main = write("src/k.cu", line + "\n__global__ void k() {}\n");
    EXPECT_THAT(compile_error(file_source(main)), HasSubstr("stray.h")) << line;
  }
}

TEST_F(Gather, IncludesInCommentsAndStringsAreLeftAlone) {
  write("src/a.h", "");
  const std::string text =
      "/*\n#include \"a.h\"\n*/\n// spliced \\\n#include \"a.h\"\n"
      "auto s = R\"x(\n)\"\n#include \"a.h\"\n)x\";\n";
  const Source source = file_source(write("src/k.cu", text));
  ASSERT_EQ(source.files.size(), 1U);
  EXPECT_EQ(source.files[0].text, text);
}

TEST_F(Gather, WhatOnlyLooksLikeACommentHidesNoInclude) {
  write("src/a.h", "");
  for (const std::string text :
       {"auto s = \"/*\";\n#include \"a.h\"", "char c = '\"'; // /*\n#include \"a.h\"",
        "int n = 1'000; /* ' */\n#include \"a.h\"", "/* */ #include /* */ \"a.h\"",
        "#include \\\n  \"a.h\"", "#include\"a.h\"", "#warning don't\n#include \"a.h\""}) {
    EXPECT_EQ(file_source(write("src/k.cu", text)).files.size(), 2U) << text;
  }
}

TEST_F(Gather, HashFollowsEveryTextButNoPath) {
  const auto hash_in = [&](const std::string& root, const std::string& deepest) {
    write(root + "/inc/a.h", "#if 0\n#include \"b.h\"\n#endif\n");
    write(root + "/inc/b.h", deepest);
    return file_source(write(root + "/k.cu", "#include <a.h>\n"), {"-I" + root + "/inc"}).hash;
  };
  EXPECT_EQ(hash_in("here", "int x;\n"), hash_in("else/where", "int x;\r\n"));
  EXPECT_NE(hash_in("here", "int x;\n"), hash_in("here", "int y;\n"));
}

TEST_F(Gather, ErrorsNameTheUsersFileAndLine) {
  const auto header = write("my src/a.h", "\r\n\r\n__device__ int broken = ;\r\n");
  const auto main = write("my src/k.cu", "#include \"a.h\"\n__global__ void k() { nothing(); }\n");
  const std::string error = compile_error(file_source(main));
  EXPECT_THAT(error, HasSubstr(header + "(3)"));
  EXPECT_THAT(error, HasSubstr(main + "(2)"));
  EXPECT_THAT(error, testing::Not(HasSubstr("hone-header")));
}

TEST_F(Gather, MissingHeaderIsShownAsTheUserWroteIt) {
  write("src/a.h", "#include \"gone.h\"\n");
  const std::string error = compile_error(file_source(write("src/k.cu", "#include \"a.h\"\n")));
  EXPECT_THAT(error, HasSubstr("src/a.h(1)"));
  EXPECT_THAT(error, testing::Not(HasSubstr("hone-header")));
}

TEST(Lexing, EveryEncodingAndLineEndGivesTheSameText) {
  const std::string plain = "a \xc2\xb5 \xf0\x9f\x98\x80\nb\n";
  const std::u16string wide = u"a \u00b5 \U0001F600\r\nb\r\n";
  for (const std::string& saved :
       {"\xef\xbb\xbf" + plain, std::string("a \xc2\xb5 \xf0\x9f\x98\x80\rb"),
        utf16(u"\ufeff" + wide, false), utf16(u"\ufeff" + wide, true)}) {
    EXPECT_EQ(normalize_text(saved, "k.cu"), plain);
  }
}

TEST(Lexing, Utf16WithNoMarkIsRefusedWithTheReason) {
  for (const bool big_endian : {false, true}) {
    EXPECT_THAT([&] { return normalize_text(utf16(u"int a;\n", big_endian), "k.cu"); },
                testing::ThrowsMessage<CompileError>(HasSubstr("UTF-16 with a byte-order mark")));
  }
}

TEST(Lexing, BinaryFileIsRefusedByName) {
  EXPECT_THAT([] { return normalize_text(std::string("\177ELF\2\1\0\0", 8), "k.cubin"); },
              testing::ThrowsMessage<CompileError>(HasSubstr("k.cubin is not CUDA source")));
}

TEST(Lexing, KernelsAreFoundPastAttributesButNotInComments) {
  EXPECT_THAT(declared_kernels("// __global__ void no();\n"
                               "template <int N> __global__ void __launch_bounds__(f(N)) a(int);\n"
                               "__device__ void d();\nextern \"C\" __global__\nvoid b() {}"),
              testing::ElementsAre("a", "b"));
}

TEST(Lexing, BlanksAfterABackslashStillSpliceOutsideRawStrings) {
  EXPECT_EQ(normalize_text("a // b \\ \t\r\nc\nR\"(\\ \n)\" \\ \n", "k.cu"),
            "a // b \\\nc\nR\"(\\ \n)\" \\\n");
}

}  // namespace
}  // namespace hone::test
