#include "search/sweep.hpp"

namespace hone::search {
namespace {

constexpr int points_per_look = 4096;
constexpr int most_foreseen = 256;

}  // namespace

Sweep::Sweep(const Lattice& lattice, History& history, std::size_t depth)
    : lattice_(lattice), history_(history), depth_(depth), cursor_(lattice.origin()) {}

void Sweep::request() {
  const std::vector<Point>& listed = lattice_.domain().listed;
  for (int i = 0; i < points_per_look && !ended_ && history_.pending().size() < depth_; ++i) {
    if (!listed.empty()) {
      cursor_ = listed[passed_];
    }
    if (lattice_.allows(cursor_)) {
      const History::Build::State state = history_.build(cursor_).state;
      if (state == History::Build::State::unasked) {
        history_.want(cursor_);
        foresee_launches(cursor_);
      } else if (state == History::Build::State::ready &&
                 (listed.empty() || !history_.known(cursor_))) {
        ready_.push_back(cursor_);
      }
    } else if (lattice_.advance(Part::launch, cursor_)) {
      continue;
    }
    ++passed_;
    cursor_ = lattice_.only(Part::build, cursor_);
    ended_ = listed.empty() ? !lattice_.advance(Part::build, cursor_) : passed_ == listed.size();
  }
}

void Sweep::foresee_launches(Point point) {
  for (int i = 0; i < most_foreseen && history_.lanes() > 1; ++i) {
    history_.prefetch(point);
    if (!lattice_.advance(Part::launch, point)) {
      return;
    }
  }
}

bool Sweep::time_launches(Point point, const std::function<bool()>& go_on) {
  point = lattice_.only(Part::build, point);
  if (history_.build(point).code == nullptr) {
    return true;
  }
  foresee_launches(point);
  do {
    if (!history_.known(point)) {
      if (!go_on()) {
        return false;
      }
      history_.time(point);
    }
  } while (lattice_.advance(Part::launch, point));
  return true;
}

bool Sweep::run(double until, const std::function<bool()>& go_on) {
  while (go_on()) {
    request();
    if (history_.time_due()) {
      continue;
    }
    if (!ready_.empty()) {
      if (!time_launches(ready_.front(), go_on)) {
        return false;
      }
      ready_.pop_front();
    } else if (!history_.pending().empty()) {
      const std::optional<Point> point = history_.collect(until);
      if (!point) {
        return false;
      }
      ready_.push_back(*point);
    } else if (ended_) {
      return true;
    }
  }
  return false;
}

}  // namespace hone::search
