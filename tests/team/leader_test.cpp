#include "team/roster.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "team/team_measurer.hpp"

namespace hone::team {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

TEST(Roster, RanksOnTheSameCoresShareThem) {
  const std::vector<int> shares = share_jobs({{.cores = "a", .jobs = 8},
                                              {.cores = "a", .jobs = 7},
                                              {.cores = "a", .jobs = 0},
                                              {.cores = "b", .jobs = 2}});
  EXPECT_THAT(shares, UnorderedElementsAre(3, 4, 0, 2));
  EXPECT_EQ(shares[2], 0);
  EXPECT_EQ(shares[3], 2);
}

TEST(Roster, LargestLaunchLeadsUnlessAnotherHasTheChoiceForItsSize) {
  const auto groups =
      groups_of({{.rank = 0, .group = "g", .key = "small", .threads = 1, .has_choice = true},
                 {.rank = 1},
                 {.rank = 2, .group = "g", .key = "large", .threads = 9},
                 {.rank = 3, .group = "g", .key = "large", .threads = 8, .has_choice = true},
                 {.rank = 4, .group = "g", .key = "none"}});
  ASSERT_EQ(groups.size(), 1U);
  EXPECT_THAT(leaders_of(groups[0]), ElementsAre(3, 2, 0));
}

TEST(Messages, WhatIsCutShortOrUnknownIsAnError) {
  const std::string bytes = to_bytes(Compile{7, {.kernel = "k"}});
  EXPECT_EQ(std::get<Compile>(std::get<Order>(from_bytes(bytes))).ticket, 7U);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW((void)from_bytes(bytes.substr(0, size)), Error);
  }
  EXPECT_THROW((void)from_bytes("\x01\x7f"), Error);
}

/// Ranks 0 and 1 share a GPU, and rank 2 has its own. Each answers when it is next listened for.
class Scripted : public ::testing::Test, public Link {
 protected:
  [[nodiscard]] int rank() const override { return 9; }

  void send(int to, Order order) override {
    for (const Letter& unanswered : answers) {
      EXPECT_NE(members[unanswered.from].gpu, members[to].gpu) << "two at once on a GPU";
    }
    const double baseline_us = to == 2 ? 300 : 100;
    if (std::holds_alternative<Open>(order)) {
      answers.push_back({to, Opened{{.times_us = {baseline_us}}}});
    } else if (lost.contains(to)) {
      answers.push_back({to, Tried{.declined = "lost"}});
    } else {
      tried.insert(to);
      answers.push_back({to, Tried{{.times_us = {baseline_us / 2}}}});
    }
  }

  std::optional<Letter> receive(double /*wait_seconds*/) override {
    Letter letter = std::move(answers.at(0));
    answers.pop_front();
    return letter;
  }

  static Candidate candidate(const std::string& code) {
    return {std::make_shared<const Build>(Build{.code = code})};
  }

  std::vector<Arrival> members{{.rank = 0, .threads = 1, .gpu = "a"},
                               {.rank = 1, .threads = 1, .gpu = "a"},
                               {.rank = 2, .threads = 1, .gpu = "b"}};
  std::deque<Letter> answers;
  std::set<int> lost;
  std::multiset<int> tried;
  TeamMeasurer measurer{*this, members, [this](double wait) {
                          Letter letter = receive(wait).value();
                          measurer.take(letter.from, std::move(letter.answer));
                          return true;
                        }};
  double baseline = measurer.prepare(candidate("baseline")).times_us.at(0);
};

TEST_F(Scripted, GpusWorkSideBySideAndTheirTimesAreRelative) {
  measurer.prefetch(candidate("x"), 0);
  measurer.prefetch(candidate("y"), 0);
  EXPECT_THAT(tried, ElementsAre(0, 2));
  EXPECT_THAT(measurer.check(candidate("y"), 0).times_us, ElementsAre(baseline / 2));
  EXPECT_THAT(measurer.check(candidate("x"), 0).times_us, ElementsAre(baseline / 2));
  EXPECT_THAT(tried, ElementsAre(0, 2));
}

TEST_F(Scripted, TrialsThatComeOneByOneAreSpreadOverTheGpus) {
  for (const char* code : {"w", "x", "y", "z"}) {
    (void)measurer.check(candidate(code), 0);
  }
  EXPECT_THAT(tried, ElementsAre(0, 0, 2, 2));
}

TEST_F(Scripted, RanksOnOneGpuTakeTurnsToCheckWhatRaces) {
  EXPECT_THAT(measurer.time(candidate("x")).times_us, ElementsAre(baseline / 2));
  EXPECT_THAT(tried, ElementsAre(0, 0, 1, 2, 2));
}

TEST_F(Scripted, TrialOfARankThatDropsOutGoesToAnother) {
  lost = {0, 2};
  EXPECT_EQ(measurer.check(candidate("x"), 0).status, Status::ok);
  EXPECT_EQ(measurer.time(candidate("x")).status, Status::ok);
  lost.insert(1);
  EXPECT_THROW(measurer.time(candidate("x")), Declined);
}

/// Each rank has a GPU of its own. Another team has the turn on some, and gives one up when it is
/// waited for, unless it is `kept`.
class Contested : public ::testing::Test, public Link {
 protected:
  [[nodiscard]] int rank() const override { return 9; }

  void send(int to, Order order) override {
    const auto* const claim = std::get_if<Claim>(&order);
    if (claim == nullptr) {
      ours.erase(to);
    } else if (claim->wait_seconds > 0) {
      EXPECT_THAT(ours, ::testing::IsEmpty()) << "the other team may be waiting for these";
      if (kept.contains(to)) {
        std::this_thread::sleep_for(Seconds(claim->wait_seconds));
        waited += claim->wait_seconds;
      } else {
        theirs.erase(to);
      }
    }
    if (claim != nullptr && !theirs.contains(to)) {
      ours.insert(to);
    }
    answers.push_back({to, Claimed{ours.contains(to)}});
  }
  std::optional<Letter> receive(double /*wait_seconds*/) override { return std::nullopt; }

  std::set<int> ours;
  std::set<int> theirs;
  std::set<int> kept;
  double waited = 0;
  std::deque<Letter> answers;
  TeamMeasurer measurer{*this,
                        {{.rank = 0, .threads = 1, .gpu = "a"},
                         {.rank = 1, .threads = 1, .gpu = "b"},
                         {.rank = 2, .threads = 1, .gpu = "c"}},
                        [this](double /*wait_seconds*/) {
                          const Letter letter = answers.at(0);
                          answers.pop_front();
                          measurer.take(letter.from, letter.answer);
                          return true;
                        }};
};

TEST_F(Contested, TeamHoldsNoGpuWhileItWaitsForAnother) {
  theirs = {0, 2};
  measurer.claim(Seconds(60));
  EXPECT_THAT(ours, ElementsAre(0, 1, 2));
  EXPECT_EQ(measurer.lanes(), 3U);
}

TEST_F(Contested, GpusThatStayTakenAreLeftOutAfterOneWaitForAll) {
  theirs = kept = {0, 2};
  measurer.claim(Seconds(0.02));
  EXPECT_THAT(ours, ElementsAre(1));
  EXPECT_EQ(measurer.lanes(), 1U);
  EXPECT_LE(waited, 0.02);
}

TEST_F(Contested, TeamThatGetsNoGpuDeclines) {
  theirs = kept = {0, 1, 2};
  EXPECT_THROW(measurer.claim({}), Declined);
}

/// Rank 1 lacks a header, and no rank can compile ticket 3.
class Builders : public ::testing::Test, public Link, public Clock {
 protected:
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] double seconds() const override { return 0; }

  void send(int to, Order order) override {
    const std::size_t ticket = std::get<Compile>(order).ticket;
    const bool fails = to == 1 || ticket == 3 || has_no_compiler;
    answers.push_back({to, Compiled{ticket, fails ? std::nullopt : std::optional(Build()), "why",
                                    has_no_compiler}});
  }
  std::optional<Letter> receive(double /*wait_seconds*/) override { return std::nullopt; }

  std::deque<Letter> answers;
  bool has_no_compiler = false;
  TeamBuilder builder{*this,
                      {{.rank = 0, .cores = "a", .jobs = 1}, {.rank = 1, .cores = "b", .jobs = 2}},
                      *this,
                      [this](double /*wait_seconds*/) {
                        if (answers.empty()) {
                          return false;
                        }
                        const Letter letter = answers.front();
                        answers.pop_front();
                        builder.take(letter.from, std::get<Compiled>(letter.answer));
                        return true;
                      }};
};

TEST_F(Builders, RankThatFailsWhereAnotherSucceedsCostsNoVariant) {
  for (std::size_t ticket = 0; ticket < 6; ++ticket) {
    builder.submit(ticket, {});
  }
  std::set<std::size_t> built;
  int ended = 0;
  for (; const auto next = builder.next(0); ++ended) {
    if (next->build) {
      built.insert(next->ticket);
    }
  }
  EXPECT_EQ(ended, 6);
  EXPECT_THAT(built, ElementsAre(0, 1, 2, 4, 5));
  EXPECT_EQ(builder.capacity(), 1U);
}

TEST_F(Builders, WithNoCompilerAnywhereTheTuningIsDeclined) {
  has_no_compiler = true;
  builder.submit(0, {});
  EXPECT_THROW(builder.next(0), Declined);
}

}  // namespace
}  // namespace hone::team
