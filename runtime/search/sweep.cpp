#include "search/sweep.hpp"

namespace hone::search {
namespace {

constexpr int points_per_look = 4096;
constexpr int most_foreseen = 256;

}  // namespace

Sweep::Sweep(const Lattice& lattice, Notebook& notebook, std::size_t depth)
    : lattice_(lattice), notebook_(notebook), depth_(depth), cursor_(lattice.origin()) {}

void Sweep::request() {
  const std::vector<Point>& listed = lattice_.domain().listed;
  for (int i = 0; i < points_per_look && !ended_ && notebook_.pending().size() < depth_; ++i) {
    if (!listed.empty()) {
      cursor_ = listed[passed_];
    }
    if (lattice_.allows(cursor_)) {
      const Notebook::Build::State state = notebook_.build(cursor_).state;
      if (state == Notebook::Build::State::unasked) {
        notebook_.want(cursor_);
        foresee_launches(cursor_);
      } else if (state == Notebook::Build::State::ready &&
                 (listed.empty() || !notebook_.known(cursor_))) {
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
  for (int i = 0; i < most_foreseen && notebook_.lanes() > 1; ++i) {
    notebook_.foresee(point);
    if (!lattice_.advance(Part::launch, point)) {
      return;
    }
  }
}

bool Sweep::time_launches(Point point, const std::function<bool()>& go_on) {
  point = lattice_.only(Part::build, point);
  if (notebook_.build(point).code == nullptr) {
    return true;
  }
  foresee_launches(point);
  do {
    if (!notebook_.known(point)) {
      if (!go_on()) {
        return false;
      }
      notebook_.time(point);
    }
  } while (lattice_.advance(Part::launch, point));
  return true;
}

bool Sweep::run(double until, const std::function<bool()>& go_on) {
  while (go_on()) {
    request();
    if (notebook_.time_due()) {
      continue;
    }
    if (!ready_.empty()) {
      if (!time_launches(ready_.front(), go_on)) {
        return false;
      }
      ready_.pop_front();
    } else if (!notebook_.pending().empty()) {
      const std::optional<Point> point = notebook_.collect(until);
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
