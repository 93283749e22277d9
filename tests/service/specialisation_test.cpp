#include "service/fixture.hpp"
#include "service/neighbours.hpp"
#include "service/raw_driver.hpp"

namespace hone::test {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::SizeIs;

// A pin makes sure that the assumption is in force, whether or not it pays on this GPU.
class Specialised : public LaunchTest {
 protected:
  Specialised() { settings.flags = search_only({}); }

  void scale_by(const Kernel& scale, float factor) {
    scale.launch(threads(n), *out, *in, factor, n);
  }

  /// Launches until a new choice has come from the background.
  void scale_until_chosen(const Kernel& scale, const std::function<float()>& factor) {
    const std::size_t before = choices().size();
    EXPECT_TRUE(eventually([&] {
      for (int i = 0; i < 50; ++i) {
        scale_by(scale, factor());
      }
      return scale.take_over() && choices().size() > before;
    }));
  }

  void SetUp() override {
    LaunchTest::SetUp();
    if (!IsSkipped()) {
      in.emplace(ramp(n));
      out.emplace(n);
    }
  }

  std::optional<Buffer<float>> in;
  std::optional<Buffer<float>> out;
};

TEST_F(Specialised, ScalarThatChangesAfterTuningGetsTheGeneralWinner) {
  const Kernel scale = kernel("scale", {.flags = "-fold=all"});
  scale_by(scale, 2);
  EXPECT_EQ(out->read(), ramp(n, 2, 2));
  EXPECT_EQ(only_choice().guard, "a=2, n=1000");
  EXPECT_NE(only_choice().winner.code, only_choice().general.code);
  scale_by(scale, 3);
  EXPECT_EQ(out->read(), ramp(n, 3, 3));
  EXPECT_THAT(choices(), SizeIs(1));
}

TEST_F(Specialised, StepCounterIsLeftOutAfterOneMoreChoice) {
  const Kernel scale = kernel("scale", {.flags = "-fold=all"});
  float step = 1;
  scale_by(scale, step);
  scale_until_chosen(scale, [&] { return ++step; });
  EXPECT_EQ(choices().back().guard, "n=1000");
  while (step < 3000) {
    scale_by(scale, ++step);
  }
  EXPECT_EQ(out->read(), ramp(n, step, step));
  EXPECT_EQ(scale.tune(threads(n), *out, *in, -1, n).guard, "n=1000");
  EXPECT_THAT(choices(), SizeIs(2));
}

TEST_F(Specialised, LaterRunKnowsThatNothingPaysWithoutTheCounter) {
  for (const std::size_t expected_choices : {2, 1}) {
    restart();
    const Kernel scale = kernel("scale", {.flags = "-fold=a"});
    for (int step = 1; step <= 3000; ++step) {
      scale_by(scale, static_cast<float>(step));
    }
    scale.tune(threads(n), *out, *in, -1, n);  // waits for the background
    EXPECT_THAT(choices(), SizeIs(expected_choices));
  }
}

TEST_F(Specialised, GraphGetsTheGeneralWinner) {
  const Kernel scale = kernel("scale", {.flags = "-fold=all"});
  const OwnStream stream;
  const Shape shape = threads(n).stream(stream.get());
  EXPECT_EQ(scale.tune(shape, *out, *in, 2, n).guard, "a=2, n=1000");
  stream.begin_capture();
  const Report captured = scale.tune(shape, *out, *in, 2, n);
  stream.end_capture();
  EXPECT_EQ(captured.guard, "");
  EXPECT_EQ(captured.winner.code, captured.general.code);
}

TEST_F(Specialised, MemoryInUsesRulesRestrictOutNowAndLater) {
  const Kernel scale = kernel("scale", {.flags = "-restrict=all"});
  const Shape indirect = threads(n).uses(span(in->data(), n));
  EXPECT_EQ(scale.tune(threads(n), *out, *in, 2, n).guard, "pointers apart");
  EXPECT_EQ(scale.tune(indirect, *out, *in, 2, n).guard, "");
}

TEST_F(Specialised, CodeThatCouldBeSilentlyWrongIsNotOffered) {
  settings.mode = Mode::baseline;
  const auto guard = [&](const std::string& flags, const std::string& body) {
    const std::string text =
        "__global__ void k(float* out, const float* in, unsigned long long at, float h) { const "
        "int i = threadIdx.x; " +
        body + " }";
    return from_source(text)
        .kernel("k", {.flags = flags})
        .tune(grid(1, 32), *out, *in, 0, 41)
        .guard;
  };
  EXPECT_EQ(guard("-restrict=all", "out[at + i] = in[i];"), "pointers apart");
  EXPECT_EQ(guard("-restrict=all", "(at ? (float*)at : out)[i] = in[i]; out[i + 32] = in[i];"), "");
  EXPECT_EQ(guard("-fold=h", "out[i] = (int)(in[i] / h);"), "h=41");
  EXPECT_EQ(guard("-fold=h -prec-div=false", "out[i] = (int)(in[i] / h);"), "");
}

TEST_F(Specialised, ValuesThatChangeAndStayAreFoldedABoundedNumberOfTimes) {
  const Kernel scale = kernel("scale", {.flags = "-fold=a"});
  scale_by(scale, 1);
  for (const float factor : {2.0F, 3.0F, 4.0F}) {
    scale_until_chosen(scale, [&] { return factor; });
    EXPECT_EQ(out->read(), ramp(n, factor, factor));
  }
  for (int step = 0; step < 20000; ++step) {
    scale_by(scale, 5);
  }
  EXPECT_EQ(scale.tune(threads(n), *out, *in, 5, n).guard, "");
  ASSERT_THAT(choices(), SizeIs(4));
  EXPECT_EQ(choices().back().guard, "a=4");
}

TEST_F(Specialised, EverySpecialisationComesBackFromTheCache) {
  const Kernel first = kernel("scale", {.flags = "-fold=a"});
  first.tune(threads(n), *out, *in, 2, n);
  first.tune(threads(n), *out, *in, 5, n);
  restart();
  const Kernel second = kernel("scale", {.flags = "-fold=a"});
  for (const int factor : {5, 2}) {
    const Report report = second.tune(threads(n), *out, *in, factor, n);
    EXPECT_EQ(report.guard, "a=" + std::to_string(factor));
    EXPECT_EQ(report.compiled, 0);
  }
}

TEST_F(Specialised, RestrictIsOnlyForPointersThatAreApart) {
  const Kernel divide = kernel("divide", {.flags = "-restrict=all"});
  EXPECT_THAT(divide.tune(threads(n), *out, *in, *in, n).winner.flags,
              HasSubstr("-restrict=out,a,b"));
  EXPECT_THAT(divide.tune(threads(n), *out, *out, *in, n).winner.flags, HasSubstr("-restrict=b "));
  // Two halves of one allocation are apart only by the caller's word.
  float* const whole = out->data();
  const Kernel scale = kernel("scale", {.flags = "-restrict=all"});
  EXPECT_EQ(scale.tune(threads(100), whole, whole + 500, 2, 100).guard, "");
  EXPECT_EQ(scale.tune(threads(500), span(whole, 500), span(whole + 500, 500), 2, 500).guard,
            "pointers apart");
}

TEST_F(Specialised, EndPointerIsNotTakenForTheNextAllocation) {
  settings.mode = Mode::baseline;
  const Neighbours<float> arrays(128);
  float* const first = arrays.first();
  const Program program = from_source(R"(
      struct Tail { const float* end; };
      __global__ void plain(float* out, const float* end) {
        out[threadIdx.x] += end[-1 - (int)threadIdx.x];
      }
      __global__ void member(float* out, Tail tail) {
        out[threadIdx.x] += tail.end[-1 - (int)threadIdx.x];
      })");
  struct Tail {
    const float* end;
  };
  const Kernel plain = program.kernel("plain", {.flags = "-restrict=all"});
  const Kernel member = program.kernel("member", {.flags = "-restrict=all"});
  EXPECT_EQ(plain.tune(grid(1, 32), first, in->data() + 128).guard, "pointers apart");
  EXPECT_EQ(plain.tune(grid(1, 32), *out, first + 128).guard, "pointers apart");
  EXPECT_EQ(plain.tune(grid(1, 32), first, first + 128).guard, "");
  EXPECT_EQ(member.tune(grid(1, 32), first, Tail{in->data() + 128}).guard, "pointers apart");
  EXPECT_EQ(member.tune(grid(1, 32), first, Tail{first + 128}).guard, "");
}

TEST_F(Specialised, EndPointerShowsItselfByANegativeOffset) {
  settings.mode = Mode::baseline;
  const Neighbours<float> arrays(128);
  float* const first = arrays.first();
  const Program program = from_source(R"(
      struct View { const float* base; int offset; };
      __global__ void plain(float* out, const float* base, int offset) {
        out[threadIdx.x] += base[offset + (int)threadIdx.x];
      }
      __global__ void member(float* out, View view) {
        out[threadIdx.x] += view.base[view.offset + (int)threadIdx.x];
      })");
  struct View {
    const float* base;
    int offset;
  };
  const Kernel plain = program.kernel("plain", {.flags = "-restrict=all"});
  const Kernel member = program.kernel("member", {.flags = "-restrict=all"});
  const auto guards_at = [&](int offset) {
    return std::array{plain.tune(grid(1, 32), first, first + 128, offset).guard,
                      member.tune(grid(1, 32), first, View{first + 128, offset}).guard};
  };
  EXPECT_THAT(guards_at(8), Each("pointers apart"));
  EXPECT_THAT(guards_at(-128), Each(""));
  plain.retune();
  member.retune();
  EXPECT_THAT(guards_at(-128), Each(""));
}

TEST_F(Specialised, EndPointerMayLeadIntoWhatIsOnlyRead) {
  settings.mode = Mode::baseline;
  const Neighbours<float> arrays(128);
  const Kernel both = from_source(R"(
      __global__ void both(float* out, const float* begin, const float* end) {
        out[threadIdx.x] += begin[threadIdx.x] + end[-1 - (int)threadIdx.x];
      })")
                          .kernel("both", {.flags = "-restrict=all"});
  EXPECT_THAT(
      both.tune(grid(1, 32), out->data() + 1, arrays.first(), arrays.first() + 128).winner.flags,
      ::testing::HasSubstr("-restrict=out,begin,end"));
}

TEST_F(Specialised, ExactAssumesNothingOfAKernelThatMultiplies) {
  const Report report = kernel("scale", {.flags = "-fold=all -restrict=all", .precision = exact})
                            .tune(threads(n), *out, *in, 2, n);
  EXPECT_EQ(report.guard, "");
}

TEST_F(Specialised, PinOfAnUnknownNameSaysWhatTheCallAllows) {
  scale_by(kernel("scale", {.flags = "-fold=n,m"}), 2);
  EXPECT_EQ(only_choice().guard, "n=1000");
  EXPECT_THAT(messages(LogLevel::warning), Contains(HasSubstr("this call allows a,n")));
}

TEST_F(Specialised, KernelThatCannotBeWrappedLosesOnlyThoseAxes) {
  settings.flags = search_only({"fold", "restrict", "launch-bounds", "block"});
  settings.log = LogLevel::debug;
  const std::string text = read_text(source_path("tests/standin/kernels/scale.cu"));
  scale_by(from_source(text + "inline __global__ void other() {}").kernel("scale"), 2);
  EXPECT_EQ(out->read(), ramp(n, 2, 2));
  EXPECT_EQ(only_choice().outcome, Outcome::tuned);
  EXPECT_EQ(count_trials(only_choice(), Status::compile_failed), 0);
  EXPECT_THAT(messages(LogLevel::debug), Contains(HasSubstr("cannot be wrapped")));
}

TEST_F(Specialised, LaunchBoundsAreTriedWhereTheKernelHasItsOwn) {
  settings.flags = search_only({"maxrregcount", "launch-bounds"});
  std::string text = read_text(source_path("tests/standin/kernels/scale.cu"));
  text.insert(text.find("scale("), "__launch_bounds__(512, 1) ");
  scale_by(from_source(text).kernel("scale"), 2);
  const Report report = only_choice();
  EXPECT_NE(trial_with(report, "-launch-bounds=512,4").status, Status::compile_failed);
  EXPECT_THAT(report.trials,
              Each(::testing::Field(&Trial::flags, HasSubstr("-maxrregcount=none"))));
}

TEST_F(Specialised, GridStrideTriesFewerBlocks) {
  settings.flags = search_only({"waves"});
  constexpr int many = 1 << 19;
  Buffer<float> data(ramp(many));
  kernel("strided").launch(threads(many).grid_stride(), data, many);
  EXPECT_EQ(data.read(), ramp(many, 2));
  EXPECT_EQ(trial_with(only_choice(), "-waves=1").status, Status::ok);
  EXPECT_THAT(only_choice().baseline.flags, HasSubstr("-waves=full"));
}

TEST_F(Specialised, GridStrideIsCheckedLikeAnyOtherClaim) {
  settings.flags = search_only({"waves"});
  constexpr int many = 1 << 19;
  Buffer<float> data(ramp(many));
  kernel("increment").launch(threads(many).grid_stride(), data, many);
  EXPECT_EQ(data.read(), ramp(many, 2));
  EXPECT_EQ(trial_with(only_choice(), "-waves=1").status, Status::wrong);
}

}  // namespace
}  // namespace hone::test
