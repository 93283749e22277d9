#include "hone/mpi.hpp"

#include "team/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::Each;

std::vector<std::string> from_all(const std::string& text) {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  constexpr int room = 1 << 16;
  std::string mine = text;
  mine.resize(room);
  std::string all(static_cast<std::size_t>(room) * ranks, '\0');
  MPI_Allgather(mine.data(), room, MPI_CHAR, all.data(), room, MPI_CHAR, MPI_COMM_WORLD);
  std::vector<std::string> texts;
  texts.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    texts.emplace_back(&all[static_cast<std::size_t>(rank) * room]);
  }
  return texts;
}

class Mpi : public LaunchTest {
 protected:
  Mpi() {
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  }
  ~Mpi() override { MPI_Finalize(); }

  int rank = 0;
};

// Each rank has a cache of its own, which keeps all that the rank compiles.
TEST_F(Mpi, FourRanksAgreeAndNoVariantIsCompiledTwice) {
  const ScopedVariable rules("STANDIN_RULES", "divide: !precise_div block=512 -> time*0.5");
  settings.flags =
      on_standin() ? search_only({"ftz", "prec-div", "dlcm", "fold", "coarsen", "block"}) : "";
  settings.jobs = on_standin() ? 4 : 0;
  settings.precision = 1e-5;
  const int count = (on_standin() ? 1022 : (1 << 22) - 2) + rank;
  const Buffer<float> a(ramp(count, 2, 2));
  const Buffer<float> b(ramp(count, 2, 0));
  const Buffer<float> out(count);

  const Kernel divide = mpi::kernel(MPI_COMM_WORLD, program("divide"), "divide");
  const Report report = mpi::tune(MPI_COMM_WORLD, divide, threads(count), out, a, b, count);
  divide.launch(threads(count), out, a, b, count);
  EXPECT_TRUE(out.read() == ramp(count));
  EXPECT_EQ(only_choice().outcome, Outcome::tuned);
  EXPECT_TRUE(!on_standin() || report.speedup() > 1.9) << to_string(report);

  const auto is_rewritten = [](const Trial& trial) {
    return trial.time_us && trial.flags.find("-coarsen=2") != std::string::npos;
  };
  EXPECT_TRUE(!on_standin() || rank != 0 || std::ranges::any_of(report.trials, is_rewritten));

  const auto winners = from_all(report.winner.flags + ' ' + report.winner.code);
  EXPECT_EQ(winners.size(), 4U);
  EXPECT_THAT(winners, Each(winners.front()));

  const std::set<std::string> mine = variants_in(settings.cache_dirs.front());
  std::string keys;
  for (const std::string& key : mine) {
    keys += key + ' ';
  }
  const std::vector<std::string> everyones = from_all(keys);
  EXPECT_FALSE(mine.empty());
  for (const std::string& key : mine) {
    EXPECT_THAT(everyones, ::testing::Contains(HasSubstr(key)).Times(1));
  }
  std::cout << "rank " + std::to_string(rank) + " compiled " + std::to_string(mine.size()) + ": " +
                   to_string(report) + '\n';
}

}  // namespace
}  // namespace hone::test
