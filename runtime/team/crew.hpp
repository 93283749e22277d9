#pragma once

#include "team/team_measurer.hpp"

namespace hone::team {

/// A group's ranks, as the Builder and the Measurer of its leader's search.
class Crew {
 public:
  Crew(Link& link, const std::vector<Arrival>& members, const Clock& clock)
      : builder(link, members, clock, [this](double wait) { return listen(wait); }),
        measurer(link, members, [this](double wait) { return listen(wait); }),
        link_(link) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  TeamBuilder builder;
  TeamMeasurer measurer;

 private:
  bool listen(double wait_seconds) {
    auto letter = link_.receive(wait_seconds);
    if (!letter) {
      return false;
    }
    if (auto* const compiled = std::get_if<Compiled>(&letter->answer)) {
      builder.take(letter->from, std::move(*compiled));
    } else {
      measurer.take(letter->from, std::move(letter->answer));
    }
    return true;
  }

  Link& link_;
};

}  // namespace hone::team
