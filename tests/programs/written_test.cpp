// hone cache show --write
#include "cache/cache.hpp"
#include "compile/readers/cubin.hpp"
#include "launcher/fixture.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class WrittenWinners : public ProgramTest {
 protected:
  void pin(const std::string& file, const std::string& kernel, const std::string& flags) const {
    ASSERT_THAT(run({"hone", "tune", file, kernel, "--threads", "1000", "--flags",
                     "-rest=baseline " + flags, "--", "zeros:1000", "random:1000", "2.5", "1000"}),
                prints("HONE_FLAGS="));
  }

  [[nodiscard]] Exit write(const std::string& id, std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"hone", "cache", "show", id, "--write", "tuned"});
    return run(more);
  }

  [[nodiscard]] Json written(const std::string& id) const {
    return write(id, {"--json"}).json().at("written");
  }

  [[nodiscard]] std::string text_of(const std::string& path) const {
    return read_text(dir.path() / path);
  }

  /// With its lines joined.
  [[nodiscard]] std::string statement_of(const Json& winner) const {
    std::string text;
    for (const char c : text_of(winner.at("statement"))) {
      if (!is_space(c) || !text.ends_with(' ')) {
        text += is_space(c) ? ' ' : c;
      }
    }
    return text;
  }

  /// Runs the statement's own command in a shell, but for a cubin, and hashes the machine code.
  [[nodiscard]] std::string code_by_nvcc(const Json& winner) const {
    const std::string text = text_of(winner.at("statement"));
    const std::size_t start = text.find("nvcc -arch");
    std::string command = text.substr(start, text.find('\n', start) - start);
    command.replace(command.rfind(" -c "), 4, " -o own.cubin -cubin ");
    EXPECT_THAT(run({"sh", "-c", "cd tuned && " + command}), prints(""));
    return code_in("tuned/own.cubin");
  }

  [[nodiscard]] std::string code_in(const std::string& cubin) const {
    const std::string image = text_of(cubin);
    const std::size_t name = image.find(".text.") + 6;
    return hash_machine_code(image, image.substr(name, image.find('\0', name) - name), {});
  }

  [[nodiscard]] bool has_nvcc_of_same_release() const {
    const std::string nvrtc =
        run({"hone", "inspect", scale, "scale", "--flags", "-rest=baseline", "--json"})
            .json()
            .at("compiler");
    return contains(run({"nvcc", "--version"}).out,
                    cat("release ", nvrtc.substr(nvrtc.rfind(' ') + 1), ','));
  }

  const std::string scale = source_path("tests/standin/kernels/scale.cu");
};

TEST_F(WrittenWinners, NvccMakesTheWinnersCodeOfItsWrapperWhateverTheSourceIsCalled) {
  const std::string file = dir.write("a, 'b' $(touch ran) `touch ran`/k.cu", R"(
namespace ns { template <class T> __global__ void scale(T* out, const T* in, T a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a * in[i] + sizeof(TEXT);
} })");
  pin(file, "ns::scale<float>",
      "-fold -restrict -align -maxrregcount=32 -dlcm=cg '-DTEXT=\"$(touch ran), \"'");
  const Json winners = written("ns::scale<float>");
  ASSERT_EQ(winners.size(), 2U);
  const Json& special = winners[0];
  EXPECT_EQ(special.at("guard"), "a=2.5, n=1000, pointers apart, pointers aligned");
  EXPECT_THAT(special.at("warnings"), IsEmpty());
  EXPECT_THAT(special.at("only_in_code"), IsEmpty());
  EXPECT_THAT(special.at("nvcc_flags"),
              AllOf(Contains("--maxrregcount=32"), Contains("--ptxas-options=-dlcm=cg")));
  EXPECT_THAT(
      statement_of(special),
      AllOf(HasSubstr("argument 3 (a) must be 2.5: the bits 0x40200000 in 4 bytes"),
            HasSubstr("argument 4 (n) must be 1000"),
            HasSubstr("behind argument 1 (out) must not overlap that behind argument 2 (in)"),
            HasSubstr("argument 2 (in) must be a multiple of 16"),
            HasSubstr("The block must be (256, 1, 1)"),
            HasSubstr(winners[1].at("statement").get<std::string>().substr(6))));

  const std::string special_code = code_by_nvcc(special);
  const std::string general_code = code_by_nvcc(winners[1]);
  EXPECT_NE(special_code, general_code);
  if (has_nvcc_of_same_release()) {
    EXPECT_EQ(special_code, code_in(special.at("code")));
    EXPECT_EQ(general_code, code_in(winners[1].at("code")));
  }
  EXPECT_FALSE(exists(dir.path() / "tuned/ran"));
}

TEST_F(WrittenWinners, RegroupedThreadsHaveOneLaunchForTheCubinAndAnotherForNvcc) {
  pin(scale, "scale",
      "-fold=n -fold-shape -remap=128 -coarsen=4 -zigzag -overlap -carveout=25 -launch-bounds=256");
  const Json special = written("scale").at(0);
  EXPECT_THAT(special.at("only_in_code"),
              ElementsAre("-fold-shape=block,grid", "-remap=128", "-coarsen=4", "-zigzag=true",
                          "-overlap=true"));
  const std::string text = statement_of(special);
  const std::size_t second = text.find("OR BUILD THE SOURCE");
  EXPECT_THAT(text.substr(0, second),
              AllOf(HasSubstr("argument 4 (n) must be 1000"),
                    HasSubstr("The grid must be (4, 1, 1)"), HasSubstr("CARVEOUT to 25"),
                    HasSubstr("blocks of (128, 1, 1), in a grid of T divided by (512, 1, 1)"),
                    HasSubstr("Pass T as argument 5"), HasSubstr("unsigned int as argument 6"),
                    HasSubstr("T is (1024, 1, 1), and the grid to launch is (2, 1, 1)"),
                    HasSubstr("SERIALIZATION set to 1")));
  EXPECT_THAT(text.substr(second),
              AllOf(HasSubstr("No flag of nvcc reproduces -fold-shape"),
                    HasSubstr("NEVER launch it with PROGRAMMATIC"), Not(HasSubstr("argument 5"))));
}

TEST_F(WrittenWinners, MembersOfAStructAndAttributesOfTheLaunchAreInTheGuard) {
  CompiledVariant variant{.build = {.image = Bytes(4), .traits = {.parameter_sizes = {24}}}};
  Choice choice{
      .report = {.kernel = "../odd\n<name>",
                 .arch = "sm_90",
                 .problem = to_string(size_class(grid(8, 64).cluster(2).cooperative().data()))},
      .general = variant};
  variant.guard = {.members = {{0, 4, 7, 16}},
                   .pointers = {.aligned = {{0, 8}}, .read = {{0, 8}}, .written = {{0, 0}}}};
  Report report = choice.report;
  report.guard = "s+16=7";
  report.winner.flags = "-fold=s+16 -restrict=s+8 -align=s+8";
  choice.specialisations.push_back({variant, report});
  const Log log({});
  Cache({cache()}, log).keep(hash_of(""), choice);

  const Json special = written(hash_of("")).at(0);
  EXPECT_THAT(special.at("statement"), ::testing::StartsWith("tuned/___odd-special-"));
  EXPECT_TRUE(special.at("source").is_null());
  EXPECT_THAT(special.at("only_in_code"), ElementsAre("-fold=s+16", "-restrict=s+8", "-align=s+8"));
  EXPECT_THAT(statement_of(special),
              AllOf(HasSubstr("../odd\\x0a<name>"), HasSubstr("in clusters of 2 blocks"),
                    HasSubstr("must be cooperative"),
                    HasSubstr("member at byte 16 of argument 1 must have the bits 0x7"),
                    HasSubstr("behind the pointer at byte 8 of argument 1 may overlap that behind "
                              "the pointer at byte 0 of argument 1"),
                    HasSubstr("pointer at byte 8 of argument 1 must be a multiple of 16")));
}

TEST_F(WrittenWinners, ReplaceOnlyWhatHoneWroteAndNobodyHasEdited) {
  pin(scale, "scale", "");
  const Json winner = written("scale").at(0);
  EXPECT_THAT(write("scale"), prints(winner.at("source").get<std::string>()));
  for (const char* kind : {"source", "code"}) {
    const std::string own = text_of(winner.at(kind)) + "// mine\n";
    dir.write(winner.at(kind), own);
    remove(dir.path() / winner.at("statement").get<std::string>());
    EXPECT_THAT(write("scale"), fails(1, "it exists, and is not "));
    EXPECT_EQ(text_of(winner.at(kind)), own);
    EXPECT_FALSE(exists(dir.path() / winner.at("statement").get<std::string>()));
    remove(dir.path() / winner.at(kind).get<std::string>());
  }
  EXPECT_THAT(run({"hone", "cache", "show", "scale", "--write", scale}),
              fails(1, "cannot make the directory"));
  EXPECT_THAT(run({"hone", "cache", "show", "scale", "-I", "."}), fails(2, "goes with --write"));
}

TEST_F(WrittenWinners, WarnOfASourceThatIsNotTheOneThatWasTuned) {
  dir.write("headers/body.cuh", read_text(scale));
  pin(dir.write("k.cu", "#include <body.cuh>\n"), "scale", "-Iheaders");
  EXPECT_THAT(write("scale").err, HasSubstr("name their directories with -I"));
  EXPECT_EQ(write("scale", {"-I", "headers"}).err, "");
  dir.write("headers/body.cuh", read_text(scale) + "// edited\n");
  EXPECT_THAT(write("scale", {"-I", "headers"}).err, HasSubstr("has changed since the tuning"));
  remove(dir.path() / "k.cu");
  EXPECT_THAT(statement_of(written("scale").at(0)), HasSubstr("There is no source at "));
}

TEST_F(WrittenWinners, KernelThatCouldNotBeTunedHasNone) {
  const Log log({});
  Cache({cache()}, log)
      .keep(hash_of(""), Untuned{{.report = {.kernel = "blur", .reason = "it uses textures"}}});
  EXPECT_THAT(write("blur"), fails(1, "could not be tuned: it uses textures"));
  EXPECT_FALSE(exists(dir.path() / "tuned"));
}

TEST_F(WrittenWinners, CacheOfVersion1HasItsWrappersAndParameters) {
  namespace fs = std::filesystem;
  fs::copy(source_path("tests/reliability/cache-v1"), cache(), fs::copy_options::recursive);
  fs::permissions(cache(), fs::perms::owner_all);
  for (const auto& entry : fs::recursive_directory_iterator(cache())) {
    fs::permissions(entry, fs::perms::owner_all);
  }
  const Json special = written("scale").at(0);
  EXPECT_THAT(statement_of(special),
              AllOf(HasSubstr("argument 3 (a) must be 2:"), HasSubstr("block must be (512, 1, 1)"),
                    HasSubstr("does not record the macros")));
  EXPECT_THAT(text_of(special.at("source")),
              AllOf(HasSubstr("__restrict__ hone_0"), HasSubstr("__restrict__ hone_1"),
                    HasSubstr("hone_fold(hone_2, 1073741824ull)")));
  const Json weigh = written("weigh").at(0);
  EXPECT_THAT(text_of(weigh.at("source")), HasSubstr("#define BLOCK 128\n"));
  EXPECT_THAT(statement_of(weigh), AllOf(HasSubstr("built with BLOCK=128"),
                                         HasSubstr("own copy of the variable weights")));
}

TEST_F(WrittenWinners, ExportOfVersion1ShowsThatItsSourceIsUnchanged) {
  ASSERT_THAT(run({"hone", "cache", "import", source_path("tests/shipping/export-v1.hone")}),
              prints("Imported 1"));
  dir.write("export-v1.txt", read_text(source_path("tests/shipping/export-v1.txt")));
  const Json special = written("scale").at(0);
  EXPECT_THAT(special.at("warnings"), IsEmpty());
  EXPECT_THAT(statement_of(special), HasSubstr("argument 3 (a) must be 2:"));
  EXPECT_THAT(text_of(special.at("source")), HasSubstr("hone_fold(hone_2, 1073741824ull)"));
}

TEST_F(WrittenWinners, OfHoneNvccNameTheAddressesThatTheyNeed) {
  const std::string program = build(source_path("tests/programs/sources/weights.cu"));
  ASSERT_THAT(run_program({program}, {{"HONE_FLAGS", "-rest=baseline -fold -dlcm=cg"}}),
              prints(""));
  const Json special = written("weigh").at(0);
  EXPECT_THAT(special.at("nvcc_flags"), ElementsAre("-arch=sm_90", "--ptxas-options=-dlcm=cg"));
  EXPECT_THAT(statement_of(special),
              AllOf(HasSubstr("must be 256"), HasSubstr("block must be (64, 1, 1)"),
                    HasSubstr("variable weights (cudaGetSymbolAddress) into the module's global "
                              "hone_variable_0"),
                    HasSubstr("<<<>>> launches will not compile"),
                    HasSubstr("its own copy of each __device__ and __constant__ variable")));
}

}  // namespace
}  // namespace hone::test
