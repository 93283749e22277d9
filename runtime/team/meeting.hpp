#pragma once

#include <deque>
#include <functional>

#include "hone/team.hpp"
#include "team/messages.hpp"

namespace hone::team {

/// One collective call, as one rank goes through it. Rank 0 sorts the ranks into groups, and has a
/// member of each lead it, one group after another. All the others take orders meanwhile.
class Meeting final : public Link {
 public:
  /// Neither may throw, since other ranks wait for this one.
  struct Duties {
    /// No answer means that it will send one later.
    std::function<std::optional<Answer>(int from, Order order)> obey;
    std::function<void()> tend;  ///< called again and again, if there is one
  };

  explicit Meeting(Team& team, Duties duties = {}) : team_(team), duties_(std::move(duties)) {}

  /// Returns when all groups are done.
  Release attend(Arrival arrival);

  [[nodiscard]] int rank() const override { return team_.rank(); }
  void send(int to, Order order) override { post(to, std::move(order)); }
  void answer(int to, Answer answer) { post(to, std::move(answer)); }
  std::optional<Letter> receive(double wait_seconds) override;

 private:
  void post(int to, Message message);
  std::optional<std::pair<int, Message>> poll();
  template <class Wanted>
  Wanted await();
  void chair();
  std::optional<protocol::Failure> hear(const std::vector<Arrival>& members);

  Team& team_;
  Duties duties_;
  std::deque<Message> own_;
};

}  // namespace hone::team
