#include "tools/cli/replay/replay_run.hpp"

#include <ctime>
#include <deque>
#include <limits>
#include <set>

#include "search/strategy.hpp"

namespace hone::cli {
namespace {

/// Each configuration is a code of its own, and fails only when timed, so that a failure counts.
class Recording : public Evaluator {
 public:
  Recording(const RecordedSpace& space, Replay& replay) : space_(space), replay_(replay) {}

  void request(const Point& point) override {
    if (requested_.insert(point).second) {
      pending_.push_back(point);
    }
  }
  [[nodiscard]] std::size_t capacity() const override { return 1; }
  [[nodiscard]] std::size_t pending() const override { return pending_.size(); }
  [[nodiscard]] double seconds() const override { return 0; }

  std::optional<Point> collect(double /*until*/) override {
    if (pending_.empty()) {
      return std::nullopt;
    }
    Point point = std::move(pending_.front());
    pending_.pop_front();
    return point;
  }

  [[nodiscard]] std::string code(const Point& point) const override {
    std::string text;
    for (const auto index : point) {
      text += std::to_string(index) + ' ';
    }
    return text;
  }

  std::optional<double> time(const Point& point) override {
    const std::optional<double> ms = space_.times_ms.at(point);
    ++replay_.evaluations;
    if (!ms) {
      ++replay_.failures;
    } else if (!replay_.best_ms || *ms < *replay_.best_ms) {
      replay_.best_ms = ms;
      replay_.best = point;
      replay_.best_at = replay_.evaluations;
    }
    return ms;
  }

 private:
  const RecordedSpace& space_;
  Replay& replay_;
  std::set<Point> requested_;
  std::deque<Point> pending_;
};

}  // namespace

Replay replay(const RecordedSpace& space, std::size_t evaluations, std::uint64_t seed) {
  Replay result;
  Recording recording(space, result);
  const std::clock_t start = std::clock();
  Strategy strategy(space.domain, recording,
                    {.seed = seed,
                     .exhaustive = evaluations >= space.times_ms.size(),
                     .max_evaluations = evaluations});
  strategy.run(std::numeric_limits<double>::infinity());
  result.search_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  return result;
}

double score(const RecordedSpace& space, const Replay& run) {
  return run.best_ms ? space.optimum_ms / *run.best_ms : 0;
}

}  // namespace hone::cli
