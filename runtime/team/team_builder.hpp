#pragma once

#include <deque>
#include <functional>

#include "search/seams.hpp"
#include "team/messages.hpp"

namespace hone::team {

/// Waits at most that many seconds for one answer, and hands it to whom it concerns.
using Listen = std::function<bool(double wait_seconds)>;

/// Gives each compile to one rank, as soon as one has a core for it.
class TeamBuilder final : public Builder {
 public:
  TeamBuilder(Link& link, const std::vector<Arrival>& members, const Clock& clock, Listen listen);

  [[nodiscard]] std::size_t capacity() const override { return capacity_; }
  void submit(std::size_t ticket, const Recipe& recipe) override;
  std::optional<Built> next(double wait_seconds) override;

  void take(int from, Compiled compiled);

 private:
  void hand_out();

  Link& link_;
  const Clock& clock_;
  Listen listen_;
  std::deque<int> idle_;  ///< a rank for each core that is free
  std::size_t capacity_;
  std::deque<Compile> waiting_;
  std::deque<Built> ended_;
};

}  // namespace hone::team
