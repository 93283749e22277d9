#include <map>

#include "service/fixture.hpp"

namespace hone::test {
namespace {

class LineInfo : public LaunchTest {
 protected:
  /// The next run has the flag, and the stand-in refuses its launches unless they have lines.
  void restart_for_profiler() {
    flags_.emplace("HONE_FLAGS", "-lineinfo");
    refusal_.emplace("STANDIN_RULES", "*: !lines -> refuse");
    restart();
  }

  void restart_plain() {
    refusal_.reset();
    flags_.reset();
    restart();
  }

  [[nodiscard]] std::map<std::string, std::string> stored_choices() {
    std::map<std::string, std::string> files;
    for (const CacheEntry& entry : service().cache_entries()) {
      files[entry.id] = read_text(entry.path);
    }
    return files;
  }

  const ScopedVariable rules{"STANDIN_RULES", "*: block=512 -> time*0.5"};

 private:
  std::optional<ScopedVariable> flags_;
  std::optional<ScopedVariable> refusal_;
};

TEST_F(LineInfo, KeepsEachWinnerAndLeavesTheStoredChoiceAlone) {
  settings.flags = search_only({"block"}) + " -fold=a -dlcm=cg -DUNUSED=1";
  const Buffer<float> in(ramp(n));
  const Buffer<float> out(n);
  const Report tuned = kernel("scale").tune(threads(n), out, in, 2, n);
  ASSERT_EQ(tuned.guard, "a=2");
  const auto before = stored_choices();

  restart_for_profiler();
  const Kernel scale = kernel("scale");
  scale.launch(threads(n), out, in, 2, n);
  EXPECT_EQ(out.read(), ramp(n, 2, 2));
  const Report profiled = only_choice();
  EXPECT_EQ(profiled.outcome, Outcome::cached);
  EXPECT_EQ(profiled.winner.flags, tuned.winner.flags);
  EXPECT_EQ(profiled.timed, 0);
  scale.launch(threads(n), out, in, 3, n);  // the general winner
  EXPECT_EQ(out.read(), ramp(n, 3, 3));
  EXPECT_THAT(messages(LogLevel::warning), testing::IsEmpty());
  EXPECT_EQ(stored_choices(), before);

  restart_plain();
  const ScopedVariable no_lines("STANDIN_RULES", "*: lines -> refuse");
  kernel("scale").launch(threads(n), out, in, 2, n);
  EXPECT_EQ(only_choice().outcome, Outcome::cached);
  EXPECT_EQ(only_choice().compiled, 0);
}

TEST_F(LineInfo, SurvivesThePassesThatRewriteThePtx) {
  settings.flags =
      search_only({}) + " -restrict -fold-shape -coarsen=2 -zigzag -inline-div -overlap";
  const Buffer<float> in(ramp(n));
  const Buffer<float> out(n);
  const Report pinned = kernel("divide").tune(threads(n), out, in, in, n);
  ASSERT_THAT(pinned.winner.flags,
              HasSubstr("-coarsen=2 -zigzag=true -inline-div=true -overlap=true"));
  restart_for_profiler();
  kernel("divide").launch(threads(n), out, in, in, n);
  EXPECT_EQ(only_choice().winner.flags, pinned.winner.flags);
  EXPECT_EQ(service().cache_entries().size(), 1U);
  EXPECT_THAT(messages(LogLevel::warning), testing::IsEmpty());
}

TEST_F(LineInfo, ModeAutoTakesTheWinnerOfAKernelThatKeepsState) {
  const Buffer<float> in(ramp(n));
  const Buffer<float> out(n);
  ASSERT_EQ(kernel("counted_scale").tune(threads(n), out, in, n).winner.block, Dim(512));
  const auto before = stored_choices();
  settings.mode = Mode::automatic;
  restart_for_profiler();
  {
    const Program counted = program("counted_scale");
    const Kernel scale = counted.kernel("counted_scale");
    const ScopedVariable faster("STANDIN_RULES", "*: !lines -> refuse; *: block=512 -> time*0.5");
    unsigned launches = 0;
    ASSERT_TRUE(eventually([&] {
      scale.launch(threads(n), out, in, n);
      return ++launches, !choices().empty();
    }));
    EXPECT_EQ(only_choice().outcome, Outcome::cached);
    EXPECT_EQ(only_choice().winner.block, Dim(512));
    unsigned seen = 0;
    counted.get_global("launches", &seen, sizeof seen);
    EXPECT_EQ(seen, launches);
    EXPECT_EQ(stored_choices(), before);
  }
  drop_service();
}

TEST_F(LineInfo, ChoiceThatWasTunedWithItServesOnlyUntilThereIsAPlainOne) {
  const Buffer<float> data(ramp(n));
  const auto tune = [&] { return kernel("increment").tune(threads(n), data, n); };
  {
    const ScopedVariable flags("HONE_FLAGS", "-lineinfo");
    const ScopedVariable other("STANDIN_RULES", "increment: block=128 -> time*0.5");
    EXPECT_EQ(tune().outcome, Outcome::tuned);
    restart();
    EXPECT_EQ(tune().outcome, Outcome::cached);
    EXPECT_EQ(only_choice().winner.block, Dim(128));
  }
  restart();
  EXPECT_EQ(tune().outcome, Outcome::tuned);
  restart_for_profiler();
  EXPECT_EQ(tune().winner.block, Dim(512));
}

TEST_F(LineInfo, KernelThatCannotBeTunedIsNotTriedAgain) {
  const Buffer<float> data(ramp(n));
  ASSERT_EQ(kernel("increment").tune(threads(n), data, 0).outcome, Outcome::untuned);
  restart_for_profiler();
  kernel("increment").launch(threads(n), data, 0);
  EXPECT_THAT(only_choice().reason, HasSubstr("its tuning was declined"));
  EXPECT_EQ(service().untuned_entries().size(), 1U);
}

TEST_F(LineInfo, ChoiceOfVersion1KeepsItsWinner) {
  settings.precision = 1e-5;
  settings.flags = search_only({"block"}) + " -fold=a";
  settings.mode = Mode::require;
  service().import_cache(source_path("tests/shipping/export-v1.hone"));
  const ScopedVariable flags("HONE_FLAGS", "-lineinfo");
  const ScopedVariable launches("STANDIN_RULES", "scale: lines -> error=1");
  restart();
  const Buffer<float> out(n);
  from_source(read_text(source_path("tests/shipping/export-v1.txt")))
      .kernel("scale")
      .launch(threads(n), out, Buffer<float>(ramp(n)), 2, n);
  EXPECT_EQ(only_choice().guard, "a=2");
  // Another NVRTC than the sample's may make other code. Then the stored code must run.
  const auto warnings = messages(LogLevel::warning);
  const bool has_lines = out.read() == ramp(n, 4, 4);
  EXPECT_EQ(has_lines, warnings.empty());
  EXPECT_THAT(warnings, testing::Each(HasSubstr("now makes other machine code")));
}

}  // namespace
}  // namespace hone::test
