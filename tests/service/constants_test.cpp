#include "service/fixture.hpp"

namespace hone::test {
namespace {

class FoldedConstants : public LaunchTest {
 protected:
  FoldedConstants() { settings.flags = search_only({}); }

  /// As in a new run.
  void start() {
    wrap.reset();
    wrapping.reset();
    restart();
    wrapping = program("wrap_around");
    wrap = wrapping->kernel("wrap_around", {.flags = "-fold=period,turn"});
  }

  /// The guard of the variant that such a launch gets, whose results it checks.
  std::string guard_for(int period, int turn) {
    const Buffer<float> in(ramp(n, 0));
    const Buffer<float> out(n);
    std::string guard = wrap.value().tune(threads(n), out, in, n).guard;
    wrap->launch(threads(n), out, in, n);
    std::vector<float> expected(n);
    for (int i = 0; i < n; ++i) {
      expected[i] = static_cast<float>((i + turn) % period);
    }
    EXPECT_EQ(out.read(), expected);
    return guard;
  }

  void set(int period, int turn) {
    wrapping.value().set_global("period", &period, sizeof period);
    wrapping->set_global("turn", &turn, sizeof turn);
  }

  std::string set_and_launch(int period, int turn) {
    set(period, turn);
    return guard_for(period, turn);
  }

  std::optional<Program> wrapping;
  std::optional<Kernel> wrap;
};

TEST_F(FoldedConstants, NewValueGetsItsOwnWinnerAndACounterIsLeftOut) {
  start();
  EXPECT_EQ(set_and_launch(7, 0), "turn=0, period=7");
  EXPECT_NE(only_choice().winner.code, only_choice().general.code);
  EXPECT_EQ(set_and_launch(7, 1), "turn=1, period=7");
  EXPECT_EQ(set_and_launch(7, 2), "period=7");
  EXPECT_EQ(set_and_launch(7, 3), "period=7");
  EXPECT_EQ(choices().size(), 3);
}

TEST_F(FoldedConstants, StoredWinnerServesOnlyARunThatSetsItsValues) {
  start();
  EXPECT_EQ(set_and_launch(7, 0), "turn=0, period=7");
  settings.mode = Mode::cached;
  start();
  EXPECT_EQ(guard_for(5, 0), "");
  EXPECT_EQ(set_and_launch(7, 0), "turn=0, period=7");
  EXPECT_EQ(set_and_launch(263, 0), "");
  EXPECT_EQ(set_and_launch(7, 0), "turn=0, period=7");
}

TEST_F(FoldedConstants, TrialsHaveTheValuesThatWereSet) {
  settings.flags = search_only({"block"});
  start();
  set(7, 1);
  const Buffer<float> in(ramp(n, 0));
  const Buffer<float> out(n);
  const Report report = wrap.value().tune(threads(n), out, in, n);
  EXPECT_TRUE(std::ranges::any_of(report.trials, [](const Trial& trial) {
    return trial.status == Status::ok && trial.flags.find("-fold=turn,period") != std::string::npos;
  }));
}

TEST_F(FoldedConstants, WinnerMustBeRightWhenTheyHaveOtherValues) {
  settings.flags = search_only({"block"});  // with every axis pinned there is no trial
  const Buffer<float> in(ramp(n, 0));
  const Buffer<float> out(n);
  const Report report =
      program("two_bodies").kernel("two_bodies", {.flags = "-fold=n"}).tune(threads(n), out, in, n);
  EXPECT_EQ(report.guard, "");
  const auto wrong = std::ranges::find(report.trials, Status::wrong, &Trial::status);
  ASSERT_NE(wrong, report.trials.end());
  EXPECT_TRUE(wrong->note.ends_with("with its constants not folded")) << wrong->note;
}

}  // namespace
}  // namespace hone::test
