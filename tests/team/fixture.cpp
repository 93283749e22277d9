#include "team/fixture.hpp"

#include <mutex>
#include <thread>

namespace hone::test {
namespace {

struct Mailboxes {
  std::mutex mutex;
  std::vector<std::deque<Team::Message>> boxes;
};

class ThreadTeam final : public Team {
 public:
  ThreadTeam(Mailboxes& mail, int rank) : mail_(mail), rank_(rank) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return static_cast<int>(mail_.boxes.size()); }

  void send(int to, std::string bytes) override {
    const std::lock_guard lock(mail_.mutex);
    mail_.boxes.at(to).push_back({rank_, std::move(bytes)});
  }

  [[nodiscard]] std::optional<Message> receive() override {
    const std::lock_guard lock(mail_.mutex);
    std::deque<Message>& box = mail_.boxes.at(rank_);
    if (box.empty()) {
      return std::nullopt;
    }
    Message message = std::move(box.front());
    box.pop_front();
    return message;
  }

 private:
  Mailboxes& mail_;
  int rank_;
};

}  // namespace

std::set<std::string> variants_in(const std::filesystem::path& cache) {
  std::set<std::string> keys;
  std::error_code none;
  for (const auto& file : std::filesystem::directory_iterator(cache / "v1/builds", none)) {
    const std::string build = file.path().has_extension() ? "" : read_text(file);
    // Each rank makes the PTX that its own share of the variants is rewritten from.
    const bool is_machine_code = build.find("\177ELF") != std::string::npos;
    if (is_machine_code && build.find("hone_find_") == std::string::npos) {
      keys.insert(file.path().filename());
    }
  }
  return keys;
}

Kernel Rank::kernel(const std::string& name, const KernelOptions& options) const {
  return Program::from_file(source_path("tests/standin/kernels/" + name + ".cu"),
                            {.service = service})
      .kernel(*team, name, options);
}

void Rank::scale(int count, float factor) {
  const Kernel scaling = kernel("scale");
  const Buffer<float> in(ramp(count));
  const Buffer<float> out(count);
  report = scaling.tune(*team, threads(count), out, in, factor, count);
  EXPECT_EQ(out.read(), std::vector<float>(count));
  scaling.launch(threads(count), out, in, factor, count);
  EXPECT_EQ(out.read(), ramp(count, factor, factor));
}

TeamTest::TeamTest() {
  for (int number = 0; number < 4; ++number) {
    Rank& rank = ranks.emplace_back(Rank{number, settings});
    rank.settings.cache_dirs = {directory.path() / std::to_string(number)};
    rank.settings.jobs = 4;
    rank.settings.log_sink = [&rank](const LogRecord& record) {
      rank.log.push_back(record.message);
    };
  }
}

void TeamTest::set_flags(const std::string& flags) {
  for (Rank& rank : ranks) {
    rank.settings.flags = flags;
  }
}

void TeamTest::run(const std::function<void(Rank&)>& work) {
  Mailboxes mail{.boxes = std::vector<std::deque<Team::Message>>(ranks.size())};
  std::vector<std::jthread> threads;
  threads.reserve(ranks.size());
  for (Rank& rank : ranks) {
    threads.emplace_back([&] {
      ThreadTeam team(mail, rank.number);
      rank.team = &team;
      rank.report = {};
      rank.error.clear();
      rank.log.clear();
      try {
        rank.service.emplace(rank.settings);
        work(rank);
      } catch (const std::exception& error) {
        rank.error = error.what();
      }
      rank.service.reset();
    });
  }
  threads.clear();
  EXPECT_THAT(mail.boxes, ::testing::Each(::testing::IsEmpty()));
}

void TeamTest::expect_alike(const std::vector<int>& numbers) const {
  const Report& first = ranks.at(numbers.front()).report;
  EXPECT_NE(first.winner.code, "");
  for (const int number : numbers) {
    const Rank& rank = ranks.at(number);
    EXPECT_EQ(rank.error, "") << "rank " << number;
    EXPECT_EQ(rank.report.winner.flags, first.winner.flags) << "rank " << number;
    EXPECT_EQ(rank.report.winner.code, first.winner.code) << "rank " << number;
    EXPECT_EQ(rank.report.outcome, first.outcome) << "rank " << number;
  }
}

}  // namespace hone::test
