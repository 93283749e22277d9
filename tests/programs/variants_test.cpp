#include <gmock/gmock.h>

#include "common/environment.hpp"
#include "compile/fixture.hpp"
#include "compile/nvcc_variant.hpp"
#include "interpose/recording.hpp"
#include "interpose/routes.hpp"
#include "interpose/unit_store.hpp"
#include "model/codec.hpp"
#include "ptx/parser.hpp"
#include "ptx/passes/run.hpp"
#include "ptx/printer.hpp"
#include "support/demangle.hpp"

namespace hone::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

/// NVRTC stands in for nvcc, which takes ten times as long.
class RecordedKernel : public ::testing::Test {
 protected:
  /// Of the kernel named k.
  IndexedKernel record(const std::string& text, const Flags& options = {}, const Flags& own = {}) {
    const Build whole = compile(nvrtc(), text_source(text), {"k", own}, "compute_80");
    const std::string code(reinterpret_cast<const char*>(whole.image.data()));
    index = decode<UnitIndex>(
        record_unit({dir.write("unit.cu", text), options, {{"compute_80", code}}}, false));
    unit = find_unit(index);
    const auto found = std::ranges::find(index.kernels, whole.symbol, &IndexedKernel::symbol);
    kernel = unit.kernels.at(found - index.kernels.begin());
    return *found;
  }

  [[nodiscard]] Build variant(const Recipe& recipe = {}) const {
    return compile_nvcc_variant(nvrtc(), {.files = {{"unit.cu"}}, .nvcc = kernel}, recipe, "sm_80");
  }

  [[nodiscard]] std::string after(const PassStep& step) const {
    ptx::Module module = ptx::parse(kernel.ptx);
    ptx::run_passes(module, kernel.symbol, {step});
    return ptx::print(module);
  }

  [[nodiscard]] Prepared prepared(Deadline deadline = Deadline::max()) const {
    const TempDir cache;
    Engine engine({.cache_dirs = {cache.path()}, .worker = build_path("lib/hone/hone-worker")});
    const KernelSpec spec{std::make_shared<const Source>(Source{.files = {{"unit.cu"}}}),
                          engine.pin("k", {}), ieee, std::chrono::minutes(10)};
    return prepare_routes(engine, spec, kernel, unit.source, "sm_80", {deadline});
  }

  TempDir dir;
  ScopedVariable units{"HONE_UNIT_DIR", dir.path() / "units"};
  UnitIndex index;
  NvccUnit unit;
  NvccKernel kernel;
};

const std::string looping = R"(
  __device__ __noinline__ float f(float x) { return x * SCALE; }
  __global__ void k(float* p, int n) { for (int i = 0; i < n; ++i) p[i] = f(p[i]); })";

TEST_F(RecordedKernel, HashIsOfTheKernelAndNotOfItsFile) {
  const std::string hash = record("#define SCALE 3\n" + looping).hash;
  const std::string neighbour = "__global__ void a(int* p) { if (*p) *p = 1; }\n";
  EXPECT_EQ(record(neighbour + "#define SCALE 3\n" + looping, {"--threads=4"}, {"-lineinfo"}).hash,
            hash);
  EXPECT_THAT(kernel.ptx, Not(HasSubstr("_Z1aPi")));
  EXPECT_NE(record("#define SCALE 5\n" + looping).hash, hash);
  EXPECT_NE(record("#define SCALE 3\n" + looping, {"--maxrregcount=32"}).hash, hash);
}

TEST_F(RecordedKernel, HashCoversTheTablesThatAVariantMayHaveFolded) {
  const auto hash_with = [&](const std::string& value) {
    return record("__device__ const float inner[] = {" + value + R"(, 2};
      __device__ const float* const tables[] = {inner, inner + 1};
      __global__ void k(float* p, int n) { *p = *tables[n & 1]; })")
        .hash;
  };
  EXPECT_EQ(hash_with("1.5f"), hash_with("1.5f"));
  EXPECT_NE(hash_with("1.5f"), hash_with("7.25f"));
}

TEST_F(RecordedKernel, IndexHoldsNoPtxAndALostUnitIsNamed) {
  record("#define SCALE 3\n" + looping);
  EXPECT_THAT(encode(index), Not(HasSubstr("ld.param")));
  std::filesystem::remove_all(index.directory);
  EXPECT_THAT([&] { (void)find_unit(index); },
              ::testing::ThrowsMessage<Declined>(HasSubstr("build it again")));
}

TEST_F(RecordedKernel, VariantsReachTheProgramsVariablesByAddress) {
  const IndexedKernel indexed = record(R"(
    __constant__ float weights[2] = {1, 2};
    __device__ int calls;
    __device__ int unused;
    __device__ __noinline__ float weight(int i) { return weights[i]; }
    __global__ void k(float* p, int i) { *p = sinf(weight(i) + weights[1]); atomicAdd(&calls, 1); })");
  EXPECT_THAT(indexed.variables, ElementsAre("weights", "calls"));
  const Build build = variant();
  ASSERT_EQ(build.globals.size(), 2U);
  EXPECT_EQ(build.globals[1].symbol, address_slot(1));
  EXPECT_FALSE(build.is_stateful());
  EXPECT_THAT(build.traits.globals_written, ElementsAre("calls"));
  EXPECT_TRUE(prepared().names_memory);
}

TEST_F(RecordedKernel, FunctionPointersAndOtherFilesAreObstacles) {
  EXPECT_THAT(record("__global__ void k(void (*f)()) { f(); }").obstacle,
              HasSubstr("address of a function"));
  EXPECT_THAT(
      record("__device__ void f() {}\n__global__ void k(void (**p)()) { *p = f; }").obstacle,
      HasSubstr("address of a function"));
  EXPECT_THAT(
      record("__device__ void f();\n__global__ void k() { f(); }", {}, {"-rdc=true"}).obstacle,
      HasSubstr("it calls f()"));
  EXPECT_EQ(record("__global__ void k(int i) { printf(\"%d\", i); }").obstacle, "");
}

TEST_F(RecordedKernel, FoldedArgumentsKeepTheirSignsAndTypes) {
  record(R"(__global__ void k(long long* p, int i, signed char c, float x, double y, unsigned u) {
              p[0] = i; p[1] = c; *(float*)&p[2] = x; *(double*)&p[3] = y; p[4] = u; })");
  const std::string text = after(folding(
      {{1, 4, 0xfffffffe}, {2, 1, 0x80}, {3, 4, 0x3f800000}, {4, 8, 1}, {5, 4, 0xffffffff}}));
  for (const char* constant :
       {"FFFFFFFE;", "FF80;", "0f3F800000;", "0d0000000000000001;", " 0xFFFFFFFF;"}) {
    EXPECT_THAT(text, HasSubstr(constant));
  }
  EXPECT_EQ(text.find("ld.param"), text.rfind("ld.param"));
  EXPECT_NE(variant({.wrapper = Wrapper{.folds = {{2, 1, 0x80}, {4, 8, 1}}}}).code, variant().code);
  EXPECT_THROW((void)after(folding({{6, 4, 0}})), CompileError);
}

TEST_F(RecordedKernel, BoundsAndMathsFlagsNeedNoSource) {
  record("__global__ void __launch_bounds__(512) k(float* p) { p[0] = sqrtf(p[1] / p[2]); }");
  const Traits bounded = variant({.wrapper = Wrapper{.max_threads = 64, .min_blocks = 2}}).traits;
  EXPECT_EQ(bounded.max_threads, 64);
  EXPECT_EQ(bounded.min_blocks, 2);
  const Traits relaxed = variant({.options = {"--ftz=true", "--prec-div=false"}}).traits;
  EXPECT_FALSE(relaxed.divides);
  EXPECT_TRUE(relaxed.takes_roots);
  EXPECT_EQ(variant({.options = {"--ftz=false", "--prec-div=true"}}).code, variant().code);
  EXPECT_THROW((void)variant({.options = {"--use_fast_math"}}), CompileError);
}

TEST_F(RecordedKernel, SourceJoinsInOnlyWhereItGivesTheSameCode) {
  const std::string text = R"(
    struct Field { const float* in; double* out; float scale; };
    __global__ void k(Field field, int* flags, int n) {
      flags[n] = 1;
      field.out[n] = field.in[n] / field.scale * SCALE;
    })";
  const auto route = [](const Prepared& made) {
    return made.spec.source->nvcc.value().from_source;
  };
  const Flags own{"-DSCALE=3", "--use_fast_math"};
  record(text, {"--define-macro=SCALE=3", "--use_fast_math"}, own);
  const Prepared same = prepared();
  EXPECT_EQ(route(same), FromSource::where_it_helps);
  EXPECT_EQ(same.signature.parameters.at(2).name, "n");
  EXPECT_EQ(route(prepared(deadline_in({}))), FromSource::none);

  record(text, {"--define-macro=SCALE=5", "--use_fast_math"}, own);
  const Prepared other = prepared();
  EXPECT_EQ(route(other), FromSource::none);
  const Signature& inferred = other.signature;
  EXPECT_EQ(inferred.text("k"), "k(bytes[24], int32*, int32)");
  const std::vector<hone::Run> members = inferred.runs(inferred.parameters[0].type);
  EXPECT_EQ(inferred.types.at(members.at(0).target).name, "float32");
  EXPECT_EQ(inferred.types.at(members.at(1).target).name, "float64");
  EXPECT_EQ(members.at(2).kind, TypeKind::floating);
}

TEST_F(RecordedKernel, SourceThatCannotBeWrappedLeavesItsVariantsToThePtx) {
  for (const std::string neighbour :
       {"__global__ void other(const __grid_constant__ int n) {}",
        "#define PAIRED __cluster_dims__(2)", "inline __global__ void other() {}"}) {
    record(neighbour + "\n#define SCALE 3\n" + looping);
    const Prepared made = prepared();
    ASSERT_EQ(made.spec.source->nvcc.value().from_source, FromSource::where_it_helps) << neighbour;
    const Recipe folded{.wrapper = Wrapper{.parameters = 2, .folds = {{1, 4, 5}}}};
    const Build build = compile_nvcc_variant(nvrtc(), *made.spec.source, folded, "sm_80");
    EXPECT_EQ(build.code, variant(folded).code) << neighbour;
    EXPECT_NE(build.code, made.baseline->code) << neighbour;
  }
}

TEST(KernelNames, AreThoseThatTheLibrarysCallerWouldGive) {
  EXPECT_EQ(kernel_name("plain_c"), "plain_c");
  EXPECT_EQ(kernel_name("_Z5scaleIfEvPT_PKS0_S0_i"), "scale<float>");
  EXPECT_EQ(kernel_name("_ZN12_GLOBAL__N_11kEPFviE"), "k");
  EXPECT_EQ(overload_name("_ZN2ns1kEPfi"), "(void(*)(float*, int))ns::k");
}

}  // namespace
}  // namespace hone::test
