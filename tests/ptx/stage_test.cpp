#include <set>

#include "backend/compiler.hpp"
#include "cache/fixture.hpp"
#include "compile/fallback.hpp"
#include "ptx/fixture.hpp"

namespace hone::test {
namespace {

class PtxStage : public CacheTest {
 protected:
  static CompileWorker::Setup setup() {
    const Settings settings = configure({}).settings;
    return {build_path("lib/hone/hone-worker"), settings.nvrtc, settings.nvcc,
            settings.compile_memory};
  }

  std::future<Compiler::Output> start(const PassStep& step, const Flags& flags = {}) {
    return compiler.start(source, {.kernel = "k", .options = flags, .passes = {step}}, "sm_80");
  }

  /// How many builds the cache has that are PTX.
  [[nodiscard]] int cached_ptx() const {
    int count = 0;
    cache.each<Build>(
        [&](const Store::File&, const Build& build) { count += build.is_ptx ? 1 : 0; });
    return count;
  }

  SharedSource source = std::make_shared<const Source>(text_source(shape_source));
  Cache cache = open({"cache"});
  Compiler compiler{setup(), 2, cache};
};

TEST_F(PtxStage, VariantsShareOnePtxAndEachHasItsOwnCode) {
  auto narrow = start(folded(32));
  auto wide = start(folded(64), {"--ptxas-options=-dlcm=cg"});
  const std::string plain = compiler.start(source, {"k"}, "sm_80").get().build->code;
  const std::set codes{plain, narrow.get().build->code, wide.get().build->code};
  EXPECT_EQ(codes.size(), 3);
  EXPECT_EQ(cached_ptx(), 1);
}

TEST_F(PtxStage, TheCacheServesALaterProcess) {
  const Compiler::Output first = start(folded(32)).get();
  Compiler later(setup(), 1, cache);
  const Compiler::Output second =
      later.start(source, {.kernel = "k", .passes = {folded(32)}}, "sm_80").get();
  EXPECT_TRUE(first.was_compiled);
  EXPECT_FALSE(second.was_compiled);
  EXPECT_EQ(second.build->image, first.build->image);

  // A text that does not compile, under the same hash: only the cached PTX can serve.
  Source spoilt = *source;
  spoilt.files.front().text = "#error";
  EXPECT_NO_THROW(later
                      .start(std::make_shared<const Source>(spoilt),
                             {.kernel = "k", .passes = {folded(64)}}, "sm_80")
                      .get());
}

TEST_F(PtxStage, FailedPassCostsOnlyItsVariant) {
  EXPECT_THAT([&] { start(folded(0)).get(); }, refuses("three sizes"));
  EXPECT_FALSE(start(folded(32)).get().build->is_ptx);
}

TEST_F(PtxStage, ServesASourceThatNeedsNvcc) {
  if (compiler.toolchain().nvcc.empty()) {
    GTEST_SKIP() << "no nvcc";
  }
  source = std::make_shared<const Source>(for_nvcc(text_source(R"(
      #ifdef __CUDACC_RTC__
      #error
      #endif
      __global__ void k(int* out) { *out = blockDim.x; })"),
                                                   {}));
  EXPECT_NE(start(folded(32)).get().build->code, start(folded(64)).get().build->code);
  EXPECT_EQ(cached_ptx(), 1);
}

TEST_F(PtxStage, TakesPtxFromItsCaller) {
  const Build first = hone::compile(nvrtc(), *source, {"k"}, "compute_80");
  const Build build =
      compiler.assemble({std::string(as_text(first.image)), "k", {folded(32)}, {}, "sm_80"});
  EXPECT_EQ(build.code, start(folded(32)).get().build->code);
}

}  // namespace
}  // namespace hone::test
