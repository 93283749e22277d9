// hone-simulate-ranks [MOST_RANKS]
//
// A simulation of collective tuning. The search and the sharing of its work are hone's own; the
// ranks, their costs and the kernel are the model below. It needs no GPU and no MPI.
#include <cmath>
#include <ctime>
#include <iostream>
#include <map>
#include <random>

#include "search/tune.hpp"
#include "support/table.hpp"
#include "support/text.hpp"
#include "team/crew.hpp"

namespace hone::team {
namespace {

// Each rank has a GPU and this many cores. The seconds are round figures from an H100.
constexpr int cores = 4;
constexpr double baseline_seconds = 0.12;
constexpr double compile_seconds = 0.085;
constexpr double open_seconds = 0.2;
constexpr double check_seconds = 0.002;
constexpr double sample_seconds = 0.0005;
constexpr double message_seconds = 0.0001;
constexpr double noise = 0.003;
constexpr int kernels = 5;

/// Each word of a variant costs up to a fifth, and each with the one before it a little more.
double time_of(const std::string& variant, int kernel) {
  double time = 100;
  std::string last;
  for (const std::string_view word : split(variant, ' ')) {
    const auto draw = [&](const std::string& text) {
      return static_cast<double>(std::hash<std::string>()(cat(kernel, text)) % 1000) / 1000;
    };
    time *= 1 + 0.2 * draw(std::string(word)) + 0.05 * draw(cat(last, word));
    last = word;
  }
  return time;
}

SharedBuild build_of(const Recipe& recipe) {
  Build build{.code = join(recipe.options, " "),
              .resources = {.registers = 40},
              .traits = {.uses_float = true, .divides = true, .takes_roots = true}};
  for (const auto& [name, value] : recipe.macros) {
    build.code += cat(' ', name, '=', value);
  }
  return std::make_shared<const Build>(std::move(build));
}

Space make_space() {
  Pinned pinned{"k",
                pins_for(parse_flags("-launch-bounds=none -dlcm=default", "the simulation"), "k")};
  pinned.declare({{"A", {1, 2, 4, 8}}, {"B", {1, 2, 4, 8}}});
  const Shape shape = threads(1 << 24);
  constexpr double tolerance = 1e-5;
  return {pinned,
          {build_of(pinned.baseline_recipe()), shape.data(), known_architecture(90), tolerance}};
}

/// Answers arrive in virtual time. What the leader spends on its search passes as it really does.
class Cluster final : public Link, public Clock {
 public:
  Cluster(int ranks, int kernel) : kernel_(kernel), busy_until_(ranks), random_(kernel) {}

  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] double seconds() const override { return skipped_ + processor_seconds(); }

  void send(int to, Order order) override {
    const double now = seconds() + (to == 0 ? 0 : 2 * message_seconds);
    if (const auto* const compile = std::get_if<Compile>(&order)) {
      const double length = compile_seconds * std::uniform_real_distribution(0.8, 1.2)(random_);
      answers_.emplace(now + length,
                       Letter{to, Compiled{compile->ticket, *build_of(compile->recipe)}});
      ++compiles;
    } else if (const auto* const open = std::get_if<Open>(&order)) {
      occupy(to, now, open_seconds, Opened{{.times_us = {sample(to, open->baseline)}}});
    } else {
      const Try& trial = std::get<Try>(order);
      occupy(to, now, trial.enough_us ? check_seconds : sample_seconds,
             Tried{{.times_us = {sample(to, trial.variant)}}});
    }
  }

  std::optional<Letter> receive(double wait_seconds) override {
    // The leader can do nothing else while it runs a trial.
    const double free = std::max(seconds(), busy_until_[0]);
    const double until = std::max(seconds() + wait_seconds, free);
    if (answers_.empty() || answers_.begin()->first > until) {
      skipped_ += until - seconds();
      return std::nullopt;
    }
    auto next = answers_.extract(answers_.begin());
    skipped_ += std::max(next.key(), free) - seconds();
    return std::move(next.mapped());
  }

  [[nodiscard]] double true_time(const CompiledVariant& pick) const {
    return time_of(cat(pick.build.code, ' ', to_string(pick.launch.block)), kernel_);
  }

  int compiles = 0;

 private:
  static double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

  /// GPUs of one model differ by a few percent.
  double sample(int rank, const CompiledVariant& pick) {
    return true_time(pick) * (1 + 0.01 * (rank % 5)) *
           std::normal_distribution(1.0, noise)(random_);
  }

  void occupy(int rank, double now, double length, Answer answer) {
    busy_until_[rank] = std::max(busy_until_[rank], now) + length;
    answers_.emplace(busy_until_[rank], Letter{rank, std::move(answer)});
  }

  int kernel_;
  double skipped_ = baseline_seconds - processor_seconds();
  std::vector<double> busy_until_;
  std::multimap<double, Letter> answers_;
  std::mt19937 random_;
};

struct Run {
  double seconds = 0;
  double compiles = 0;
  double time_us = 0;
};

Run simulate(int ranks, int kernel, bool is_exhaustive) {
  std::vector<Arrival> members;
  members.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    members.push_back(
        {.rank = rank, .threads = 1, .cores = cat(rank), .jobs = cores, .gpu = cat(rank)});
  }
  Cluster cluster(ranks, kernel);
  Crew crew(cluster, members, cluster);
  const Tuning tuning = tune({make_space(), is_exhaustive ? 1e6 : 10, is_exhaustive}, crew.builder,
                             crew.measurer, cluster);
  return {cluster.seconds(), static_cast<double>(cluster.compiles),
          cluster.true_time(tuning.general_variant)};
}

void print_table(int most_ranks) {
  constexpr auto right = Table::Align::right;
  Table table({{"ranks", right},
               {"default (s)", right},
               {"compiles", right},
               {"winner / exhaustive", right},
               {"exhaustive (s)", right},
               {"compiles", right}});
  for (int ranks = 1; ranks <= most_ranks; ranks *= 2) {
    Run guided;
    Run whole;
    for (int kernel = 0; kernel < kernels; ++kernel) {
      const Run one = simulate(ranks, kernel, false);
      const Run all = simulate(ranks, kernel, true);
      guided = {guided.seconds + one.seconds / kernels, guided.compiles + one.compiles / kernels,
                guided.time_us + one.time_us / all.time_us / kernels};
      whole = {whole.seconds + all.seconds / kernels, whole.compiles + all.compiles / kernels};
    }
    table.add({cat(ranks), fixed(guided.seconds, 2), fixed(guided.compiles, 0),
               fixed(guided.time_us, 3), fixed(whole.seconds, 2), fixed(whole.compiles, 0)});
  }
  std::cout << "A simulation, of " << fixed(make_space().size(), 0) << " variants. Means over "
            << kernels << " made-up kernels:\n\n"
            << table.text();
}

}  // namespace
}  // namespace hone::team

int main(int argc, char** argv) {
  const auto most_ranks = argc > 1 ? hone::parse_integer(argv[1]) : 64;
  if (argc > 2 || most_ranks < 1 || most_ranks > 4096) {
    std::cerr << "Usage: hone-simulate-ranks [MOST_RANKS]\n";
    return 2;
  }
  hone::team::print_table(static_cast<int>(*most_ranks));
}
