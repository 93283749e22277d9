#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <thread>

#include "common/environment.hpp"
#include "ipc/machine_lock.hpp"
#include "ipc/process.hpp"

namespace hone::test {
namespace {

using ipc::Channel;
using ipc::Disconnected;
using ipc::TimedOut;
using testing::HasSubstr;

Patience within(double seconds = 60) { return {deadline_in(Seconds(seconds))}; }

class ChannelTest : public testing::Test {
 public:
  void SetUp() override {
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
    near.emplace(Descriptor(ends[0]));
    far.emplace(Descriptor(ends[1]));
  }

  std::array<int, 2> ends{};
  std::optional<Channel> near;
  std::optional<Channel> far;
};

TEST_F(ChannelTest, MessagesOfAnySizeArriveWholeAndInOrder) {
  std::string large;
  while (large.size() < 4'000'000) {
    large += std::to_string(large.size()) + '\0';
  }
  const std::jthread sender([&] {
    near->send(1, large, within());
    near->send(2, "", within());
  });
  EXPECT_TRUE(far->receive(within()).payload == large);
  const ipc::Message empty = far->receive(within());
  EXPECT_EQ(empty.kind, 2U);
  EXPECT_EQ(empty.payload, "");
}

TEST_F(ChannelTest, DescriptorArrivesWithItsOwnMessage) {
  const TempDir directory;
  const Descriptor file(open(directory.write("file", "x").c_str(), O_RDONLY));
  near->send(1, "before", within());
  near->send(2, "with", within(), file.get());
  near->send(3, "after", within());
  EXPECT_FALSE(far->receive(within()).descriptor);
  const Descriptor copy = far->receive(within()).descriptor;
  EXPECT_FALSE(far->receive(within()).descriptor);
  char first = 0;
  ASSERT_EQ(read(copy.get(), &first, 1), 1);
  EXPECT_EQ(first, 'x');
  EXPECT_EQ(fcntl(copy.get(), F_GETFD), FD_CLOEXEC);
}

TEST_F(ChannelTest, SilentOrDeafPeerIsWaitedForUntilTheDeadline) {
  const Patience patience = within(0.03);
  EXPECT_THROW((void)near->receive(patience), TimedOut);
  EXPECT_LE(time_left(patience.deadline).count(), 0);
  EXPECT_THROW(near->send(1, std::string(1 << 24, 'x'), within(0.03)), TimedOut);
}

TEST_F(ChannelTest, CancellingEndsAWaitThatHasNoDeadline) {
  std::stop_source cancel;
  cancel.request_stop();
  EXPECT_THROW((void)near->receive({.cancel = cancel.get_token()}), TimedOut);
}

TEST_F(ChannelTest, DeadPeersLastMessageIsReadAndWritingRaisesNoSignal) {
  std::signal(SIGPIPE, SIG_DFL);
  far->send(1, "last", within());
  far.reset();
  near->wait_for_close();
  EXPECT_EQ(near->receive(within()).payload, "last");
  EXPECT_THROW((void)near->receive(within()), Disconnected);
  EXPECT_THROW(near->send(1, "", within()), Disconnected);
}

TEST_F(ChannelTest, OtherProtocolIsRefused) {
  const std::string text = "usage: some other program\n";
  ASSERT_GT(write(ends[1], text.data(), text.size()), 0);
  EXPECT_THROW((void)near->receive(within()), Disconnected);
}

class ProcessTest : public testing::Test {
 public:
  ipc::Process shell(const std::string& script) const {
    return {"/bin/sh", directory.write("script", script)};
  }

  std::string ending_of(const std::string& script) const {
    ipc::Process process = shell(script);
    EXPECT_THROW((void)process.channel().receive(within()), Disconnected);
    return process.stop();
  }

  TempDir directory;
};

TEST_F(ProcessTest, ChildHasItsEndOfTheChannelAndIsKilledOnStop) {
  ipc::Process echo = shell("exec cat <&3 >&3");
  echo.channel().send(7, "hello", within());
  EXPECT_EQ(echo.channel().receive(within()).payload, "hello");
  EXPECT_EQ(echo.stop(), "was ended by signal 9");
  EXPECT_EQ(echo.stop(), "ended");
}

TEST_F(ProcessTest, SaysHowTheChildEnded) {
  EXPECT_EQ(ending_of("exit 3"), "exited with status 3");
  EXPECT_EQ(ending_of("kill -TERM $$"), "was ended by signal 15");
}

TEST_F(ProcessTest, ChildWritesNothingToTheApplicationsOutput) {
  testing::internal::CaptureStdout();
  const std::string ending = ending_of("echo noise");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  EXPECT_EQ(ending, "exited with status 0");
}

TEST_F(ProcessTest, ApplicationMayIgnoreSigchld) {
  const auto previous = std::signal(SIGCHLD, SIG_IGN);
  EXPECT_EQ(ending_of("exit 3"), "ended");
  std::signal(SIGCHLD, previous);
}

TEST_F(ProcessTest, MissingProgramNamesTheVariable) {
  EXPECT_THAT([&] { return ipc::Process(directory.path() / "absent", "").stop(); },
              testing::ThrowsMessage<UnavailableError>(HasSubstr("HONE_WORKER")));
}

TEST(Descriptor, ForkedChildLosesItAndKeepsItsOwnOfThatNumber) {
  const auto in_child = [](const std::function<bool()>& check) {
    const pid_t child = fork();
    if (child == 0) {
      _exit(check() ? 0 : 1);
    }
    int status = -1;
    return waitpid(child, &status, 0) == child && status == 0;
  };
  std::optional<Descriptor> inherited(std::in_place, dup(STDERR_FILENO));
  const int number = inherited->get();
  const auto is_open = [&] { return fcntl(number, F_GETFD) != -1; };
  EXPECT_TRUE(in_child([&] {
    const bool was_open = is_open();
    dup2(STDERR_FILENO, number);
    inherited.reset();
    return !was_open && is_open() && in_child(is_open);
  }));
  EXPECT_TRUE(is_open());
}

TEST(MachineLock, HasOneHolderAtATime) {
  const TempDir unique;
  const std::string name = unique.path().filename();
  const auto lock = [](const std::string& which) {
    return ipc::lock_on_machine(which, {deadline_in(Seconds(0.02))});
  };
  auto held = lock(name);
  ASSERT_TRUE(held);
  EXPECT_FALSE(lock(name));
  EXPECT_TRUE(lock(name + "-other"));
  held.reset();
  EXPECT_TRUE(lock(name));
}

}  // namespace
}  // namespace hone::test
