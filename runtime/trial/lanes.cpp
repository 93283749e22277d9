#include "trial/lanes.hpp"

#include <algorithm>
#include <bit>

namespace hone {
namespace {

Format bits_format(std::uint64_t size) { return static_cast<Format>(std::countr_zero(size)); }

/// The widest word that a range is made of.
std::uint64_t word_of(const Extent& extent) {
  return std::uint64_t{1} << std::countr_zero(extent.address | extent.bytes | 8U);
}

Lane lane_of(const Run& run, const View& view) {
  const std::uint64_t stride = size_of(view.element);
  Lane lane{run.offset, run.offset, 0, run.count, stride, Format::bits8};
  // The fields of a packed struct cannot be loaded whole.
  if (run.size > 8 || !std::has_single_bit(run.size) ||
      (view.extent.address | run.offset | stride) % run.size != 0) {
    lane.run *= run.size;
  } else if (run.kind == TypeKind::floating) {
    lane.format = run.size == 4 ? Format::float32 : Format::float64;
  } else if (run.kind == TypeKind::half || run.kind == TypeKind::bfloat16) {
    lane.format = run.kind == TypeKind::half ? Format::float16 : Format::bfloat16;
  } else {
    lane.format = bits_format(run.size);
  }
  return lane;
}

}  // namespace

std::uint64_t grain_of(const View& view) {
  return view.element.empty() ? word_of(view.extent) : size_of(view.element);
}

std::vector<Lane> lanes_of(const View& view) {
  if (view.element.empty()) {
    return {{0, 0, 0, 1, grain_of(view), bits_format(grain_of(view))}};
  }
  std::vector<Lane> lanes(view.element.size());
  std::ranges::transform(view.element, lanes.begin(),
                         [&](const Run& run) { return lane_of(run, view); });
  return lanes;
}

Lane place(Lane lane, std::uint64_t actual, std::uint64_t expected, std::uint64_t bytes) {
  lane.actual += actual;
  lane.expected += expected;
  lane.count = bytes / lane.stride * lane.run;
  return lane;
}

double tolerance_for(Format format, double tolerance) {
  // In 16 bits the least difference is a whole last place, so the default allows two of those.
  const auto two_places = [&](double place) {
    return std::max(tolerance, 2 * place * std::min(1.0, tolerance / 1e-5));
  };
  switch (format) {
    case Format::float16:
      return two_places(0x1p-10);
    case Format::bfloat16:
      return two_places(0x1p-7);
    case Format::float32:
      return tolerance;
    case Format::float64:
      return tolerance * 0x1p-29;
    default:
      return 0;
  }
}

double max_spread(Format format) {
  return format == Format::float64 ? 1e-9 : format == Format::float32 ? 1e-3 : 5e-2;
}

}  // namespace hone
