#pragma once

#include <optional>
#include <set>
#include <vector>

#include "search/history.hpp"
#include "search/surrogate/posterior.hpp"

namespace hone::search {

/// Learns from the history's samples, and says which points are worth a try.
class Surrogate {
 public:
  struct Suggestion {
    Point point;
    float promise = 0;  ///< the expected improvement, on the model's scale
  };

  Surrogate(const Lattice& lattice, History& history, Random& random);

  /// The most promising point whose build is in that state, and unlike those that are pending.
  std::optional<Suggestion> suggest(Scope scope, History::Build::State state);
  /// The points that suggest() is likeliest to give next for the builds that are ready.
  std::vector<Point> favourites(Scope scope, std::size_t count);
  /// The most promising first.
  std::vector<Point> ordered(std::vector<Point> points);
  /// Draws the pool of candidates anew.
  void refresh();

 private:
  struct Candidate {
    Point point;
    const History::Build* build;
    bool assumes;
    bool asked = false;
  };

  void learn();
  void refit();
  void remodel();
  void offer(const Point& point);
  void surround(const Point& point);
  [[nodiscard]] Point tempered(const Point& point);
  [[nodiscard]] std::vector<std::size_t> thinned(std::vector<std::size_t> samples,
                                                 std::size_t count);
  [[nodiscard]] std::vector<double> targets(const std::vector<std::size_t>& samples) const;
  [[nodiscard]] float uncrowded(const Point& point, float promise, float to_beat) const;

  const Lattice& lattice_;
  History& history_;
  Random& random_;
  Covariance covariance_;
  Posterior posterior_;
  bool whole_;  ///< the pool is the whole domain
  std::vector<Candidate> pool_;
  std::set<Point> pooled_;
  std::vector<Posterior::Belief> beliefs_;
  std::array<float, 2> best_targets_{};  ///< by scope
  std::vector<std::size_t> modelled_;    ///< indices of samples
  std::size_t learnt_ = 0;
  std::size_t next_fit_ = 0;
};

}  // namespace hone::search
