#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "search/seams.hpp"
#include "team/messages.hpp"

namespace hone::team {

/// Waits at most that many seconds for one answer, and hands it to whom it concerns.
using Listen = std::function<bool(double wait_seconds)>;

/// Gives each compile to one rank, as soon as one has a core for it. A rank may lack a compiler or
/// a header, so its failures are tried again elsewhere until it has built something.
class TeamBuilder final : public Builder {
 public:
  TeamBuilder(Link& link, const std::vector<Arrival>& members, const Clock& clock, Listen listen);

  [[nodiscard]] std::size_t capacity() const override { return cores_.size(); }
  void submit(std::size_t ticket, const Recipe& recipe) override;
  std::optional<Built> next(double wait_seconds) override;

  /// Throws Declined when no rank is left.
  void take(int from, Compiled compiled);

 private:
  struct Task {
    Compile order;
    int failed_on = -1;
  };

  [[nodiscard]] bool has_proven_rank() const;
  void drop(int rank);
  void hand_out();

  Link& link_;
  const Clock& clock_;
  Listen listen_;
  std::map<int, std::string> able_;  ///< the ranks that may compile, with their cores
  std::deque<int> cores_;            ///< a rank for each
  std::deque<int> idle_;
  std::set<int> proven_;
  std::deque<Task> waiting_;  ///< those that are tried again first
  std::map<std::size_t, Task> running_;
  std::deque<Built> ended_;
};

}  // namespace hone::team
