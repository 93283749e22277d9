#pragma once

#include <vector>

#include "search/domain.hpp"
#include "search/random.hpp"

namespace hone::search {

/// The dimensions that need a compile, or those that do not.
enum class Part : std::uint8_t { build, launch };

/// Ways to move about in a domain without enumerating it.
class Lattice {
 public:
  explicit Lattice(Domain domain);

  [[nodiscard]] const Domain& domain() const { return domain_; }
  [[nodiscard]] Point origin() const { return Point(domain_.dimensions.size()); }
  [[nodiscard]] bool allows(const Point& point) const;
  [[nodiscard]] double handicap(const Point& point) const;
  [[nodiscard]] bool assumes(const Point& point) const;
  /// Every allowed point, if they were listed or are few; else none.
  [[nodiscard]] const std::vector<Point>& all() const { return all_; }
  /// An upper bound on how many builds or launches there are.
  [[nodiscard]] double count(Part part) const;

  /// Zero in the other part.
  [[nodiscard]] Point only(Part part, Point point) const;
  /// The build of one point at the launch of another.
  [[nodiscard]] Point joined(Point build, const Point& launch) const;
  /// With the first value in every dimension that assumes.
  [[nodiscard]] Point general(Point point) const;
  /// Steps one part as an odometer does, heedless of constraints. False when it is zero again.
  bool advance(Part part, Point& point) const;

  /// At most `count` allowed points. Where few are allowed, it walks outward from `known`.
  [[nodiscard]] std::vector<Point> sample(std::size_t count, std::vector<Point> known,
                                          Random& random) const;
  /// Allowed points that differ in one dimension, or in two where a constraint forces the second.
  [[nodiscard]] std::vector<Point> neighbours(const Point& point, Random& random) const;
  /// The allowed launches of the point's build, or a sample of `limit` draws from them.
  [[nodiscard]] std::vector<Point> launches(const Point& point, std::size_t limit,
                                            Random& random) const;

 private:
  [[nodiscard]] bool in(Part part, std::size_t dimension) const {
    return domain_.dimensions[dimension].compiles == (part == Part::build);
  }
  [[nodiscard]] std::vector<std::uint16_t> near(std::size_t dimension, std::uint16_t value) const;
  void redraw(Point& point, std::size_t dimension, Random& random) const;
  bool repair(Point& point, std::size_t kept, Random& random) const;

  Domain domain_;
  std::vector<Point> all_;
};

}  // namespace hone::search
