#include <fstream>
#include <thread>

#include "cache/fixture.hpp"
#include "ptx/fixture.hpp"
#include "support/text.hpp"
#include "tuning/steps/background.hpp"
#include "tuning/steps/preparation.hpp"

// A program's exit cancels its tuning, and then waits for the tuning's thread.
namespace hone::test {
namespace {

class CancelWhileAWorkerStarts : public CacheTest {
 protected:
  ~CancelWhileAWorkerStarts() override { std::ofstream(gate.path() / "open").close(); }

  TempDir gate;
  SharedSource source = std::make_shared<const Source>(text_source(shape_source));
  Cache cache = open({"cache"});
  Compiler compiler{
      {gate.write_script("worker", cat("for i in $(seq 500); do [ -e '", gate.path().native(),
                                       "/open' ] && break; sleep 0.02; done\ntouch '",
                                       gate.path().native(), "/started'"))},
      2,
      cache};
  std::stop_source stop;
  std::jthread exiting{[this] {
    std::this_thread::sleep_for(Seconds(0.1));
    stop.request_stop();
  }};
};

TEST_F(CancelWhileAWorkerStarts, EndsTheWaitForTheTypes) {
  EXPECT_THROW((void)compiler.describe(*source, {"k"}, "sm_80", stop.get_token()), Declined);
  EXPECT_FALSE(exists(gate.path() / "started"));
}

TEST_F(CancelWhileAWorkerStarts, EndsTheWaitForTheBaseline) {
  int compiled = 0;
  EXPECT_THROW(
      (void)prepare_space(compiler, {source, {"k"}}, {}, "sm_80", {}, compiled, stop.get_token()),
      Declined);
  EXPECT_FALSE(exists(gate.path() / "started"));
}

TuningResult hang_until(const std::stop_token& cancel) {
  while (!cancel.stop_requested()) {
    std::this_thread::sleep_for(Seconds(0.001));
  }
  throw Declined::lastingly("the baseline did not end");
}

TEST(CancelledJob, IsNotHeldAgainstTheKernel) {
  Background background;
  BackgroundJob job(background, nullptr, hang_until);
  EXPECT_TRUE(background.cancel());
  const auto why = std::get<Declined>(job.take());
  EXPECT_TRUE(why.may_pass());
  EXPECT_FALSE(why.is_lasting());
}

}  // namespace
}  // namespace hone::test
