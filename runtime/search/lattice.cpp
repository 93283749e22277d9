#include "search/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace hone::search {
namespace {

constexpr double most_enumerated = 4096;
/// Along one dimension.
constexpr std::size_t most_neighbours = 16;
constexpr std::size_t draws_per_sample = 4;
constexpr std::size_t repair_attempts = 24;

}  // namespace

Lattice::Lattice(Domain domain) : domain_(std::move(domain)) {
  std::ranges::sort(domain_.listed);
  domain_.listed.erase(std::unique(domain_.listed.begin(), domain_.listed.end()),
                       domain_.listed.end());
  all_ = domain_.listed;
  if (all_.empty() && count(Part::build) * count(Part::launch) <= most_enumerated) {
    Point point = origin();
    do {
      if (allows(point)) {
        all_.push_back(point);
      }
    } while (advance(Part::launch, point) || advance(Part::build, point));
  }
}

bool Lattice::allows(const Point& point) const {
  if (!domain_.listed.empty()) {
    return std::ranges::binary_search(domain_.listed, point);
  }
  return !domain_.allows || domain_.allows(point);
}

double Lattice::handicap(const Point& point) const {
  double product = 1;
  for (std::size_t d = 0; d < point.size(); ++d) {
    product *= point[d] != 0 ? domain_.dimensions[d].handicap : 1;
  }
  return product;
}

bool Lattice::assumes(const Point& point) const {
  for (std::size_t d = 0; d < point.size(); ++d) {
    if (domain_.dimensions[d].assumes && point[d] != 0) {
      return true;
    }
  }
  return false;
}

double Lattice::count(Part part) const {
  double product = 1;
  for (std::size_t d = 0; d < domain_.dimensions.size(); ++d) {
    product *= in(part, d) ? static_cast<double>(domain_.dimensions[d].values.size()) : 1;
  }
  return all_.empty() ? product : std::min(product, static_cast<double>(all_.size()));
}

Point Lattice::only(Part part, Point point) const {
  for (std::size_t d = 0; d < point.size(); ++d) {
    if (!in(part, d)) {
      point[d] = 0;
    }
  }
  return point;
}

Point Lattice::joined(Point build, const Point& launch) const {
  for (std::size_t d = 0; d < build.size(); ++d) {
    if (in(Part::launch, d)) {
      build[d] = launch[d];
    }
  }
  return build;
}

Point Lattice::general(Point point) const {
  for (std::size_t d = 0; d < point.size(); ++d) {
    if (domain_.dimensions[d].assumes) {
      point[d] = 0;
    }
  }
  return point;
}

bool Lattice::advance(Part part, Point& point) const {
  for (std::size_t d = 0; d < point.size(); ++d) {
    if (in(part, d)) {
      if (point[d] + 1U < domain_.dimensions[d].values.size()) {
        ++point[d];
        return true;
      }
      point[d] = 0;
    }
  }
  return false;
}

void Lattice::redraw(Point& point, std::size_t dimension, Random& random) const {
  point[dimension] =
      static_cast<std::uint16_t>(random.below(domain_.dimensions[dimension].values.size()));
}

std::vector<Point> Lattice::sample(std::size_t count, std::vector<Point> known,
                                   Random& random) const {
  std::vector<Point> points = all_;
  if (!points.empty() || domain_.dimensions.empty()) {
    random.choose(points, count);
    return points;
  }
  std::set<Point> seen;
  const auto offer = [&](const Point& point) {
    const bool taken = allows(point) && seen.insert(point).second;
    if (taken) {
      points.push_back(point);
    }
    return taken;
  };
  Point point = origin();
  for (std::size_t i = 0; i < count * draws_per_sample && points.size() < count; ++i) {
    for (std::size_t d = 0; d < point.size(); ++d) {
      redraw(point, d, random);
    }
    offer(point);
  }
  known.insert(known.end(), points.begin(), points.end());
  known.push_back(origin());
  for (std::size_t i = 0; i < 2 * count * draws_per_sample && points.size() < count; ++i) {
    // The latest finds lie farthest out.
    const std::size_t reach = i % 2 == 0 ? known.size() : std::min<std::size_t>(known.size(), 8);
    point = known[known.size() - 1 - random.below(reach)];
    for (std::size_t changes = 1 + random.below(3); changes != 0; --changes) {
      redraw(point, random.below(point.size()), random);
    }
    if (offer(point)) {
      known.push_back(point);
    }
  }
  random.choose(points, count);
  return points;
}

std::vector<std::uint16_t> Lattice::near(std::size_t dimension, std::uint16_t value) const {
  const std::vector<double>& values = domain_.dimensions[dimension].values;
  std::vector<std::pair<double, std::uint16_t>> gaps;
  for (std::size_t other = 0; other < values.size(); ++other) {
    if (other != value) {
      const double gap = std::abs(values[other] - values[value]);
      const double steps = std::abs(static_cast<double>(other) - value);
      gaps.emplace_back(std::isnan(gap) ? steps : gap, static_cast<std::uint16_t>(other));
    }
  }
  std::ranges::sort(gaps);
  gaps.resize(std::min(gaps.size(), most_neighbours));
  std::vector<std::uint16_t> nearest;
  nearest.reserve(gaps.size());
  for (const auto& gap : gaps) {
    nearest.push_back(gap.second);
  }
  return nearest;
}

bool Lattice::repair(Point& point, std::size_t kept, Random& random) const {
  // Another launch comes first, since it costs no further build.
  for (const Part part : {Part::launch, Part::build}) {
    std::vector<std::size_t> free;
    for (std::size_t d = 0; d < point.size(); ++d) {
      if (d != kept && in(part, d)) {
        free.push_back(d);
      }
    }
    for (std::size_t i = 0; i < repair_attempts && !free.empty(); ++i) {
      Point other = point;
      redraw(other, free[random.below(free.size())], random);
      if (allows(other)) {
        point = std::move(other);
        return true;
      }
    }
  }
  return false;
}

std::vector<Point> Lattice::neighbours(const Point& point, Random& random) const {
  std::vector<Point> points;
  for (std::size_t d = 0; d < point.size(); ++d) {
    for (const std::uint16_t value : near(d, point[d])) {
      Point other = point;
      other[d] = value;
      if (allows(other) || repair(other, d, random)) {
        points.push_back(std::move(other));
      }
    }
  }
  return points;
}

std::vector<Point> Lattice::launches(const Point& point, std::size_t limit, Random& random) const {
  const bool few = count(Part::launch) <= static_cast<double>(limit) && domain_.listed.empty();
  std::vector<Point> points;
  Point other = only(Part::build, point);
  if (!domain_.listed.empty()) {
    for (const Point& listed : domain_.listed) {
      if (only(Part::build, listed) == other) {
        points.push_back(listed);
      }
    }
    random.choose(points, limit);
    return points;
  }
  for (std::size_t i = 0; i < limit; ++i) {
    for (std::size_t d = 0; !few && d < other.size(); ++d) {
      if (in(Part::launch, d)) {
        redraw(other, d, random);
      }
    }
    if (allows(other)) {
      points.push_back(other);
    }
    if (few && !advance(Part::launch, other)) {
      break;
    }
  }
  return points;
}

}  // namespace hone::search
