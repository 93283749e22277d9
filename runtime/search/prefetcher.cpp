#include "search/prefetcher.hpp"

#include <algorithm>
#include <utility>

#include "space/occupancy.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// The driver cannot size the stack of a kernel whose depth only its data decides. So a larger
/// frame may pass every trial, and overflow on a later launch.
std::string stack_obstacle(const Build& variant, const Build& baseline) {
  if (!variant.traits.has_unbounded_stack && !baseline.traits.has_unbounded_stack) {
    return {};
  }
  if (variant.is_ptx && variant.image != baseline.image) {
    return "its stack may overflow, since only the driver will know the size of its frames";
  }
  const auto excess = [](const std::string& function, int bytes, int allowed) {
    return cat("its stack may overflow: ", function, " takes ", bytes, " bytes of it, and ",
               allowed, " in the baseline");
  };
  if (variant.resources.stack_bytes > baseline.resources.stack_bytes) {
    return excess("the kernel", variant.resources.stack_bytes, baseline.resources.stack_bytes);
  }
  for (const StackFrame& frame : variant.traits.frames) {
    const auto& known = baseline.traits.frames;
    const auto same = std::ranges::find(known, frame.function, &StackFrame::function);
    if (const int allowed = same == known.end() ? 0 : same->bytes; frame.bytes > allowed) {
      return excess(frame.function, frame.bytes, allowed);
    }
  }
  return {};
}

}  // namespace

std::string admit(const Space& space, const Point& point, Candidate& candidate) {
  try {
    candidate = space.candidate(point, candidate.build);
  } catch (const ArgumentError& error) {
    candidate = {};
    return error.what();
  }
  const LaunchInfo& launch_info = space.launch_info();
  std::vector<std::uint64_t> passed = launch_info.baseline->traits.parameter_sizes;
  if (candidate.geometry.extra) {
    passed.push_back(Extra::bytes);
  }
  if (candidate.geometry.direction) {
    passed.push_back(sizeof(std::uint32_t));
  }
  if (candidate.build->traits.parameter_sizes != passed) {
    return "it takes other arguments than the baseline";
  }
  const std::string obstacle = stack_obstacle(*candidate.build, *launch_info.baseline);
  return obstacle.empty() ? launch_obstacle(launch_info.architecture, launch_info.multiprocessors,
                                            *candidate.build, candidate.geometry)
                          : obstacle;
}

Prefetcher::Prefetcher(const Space& space, Builder& builder, Measurer& measurer,
                       const std::vector<Point>& tickets)
    : space_(space), builder_(builder), measurer_(measurer), tickets_(tickets) {
  forget();
}

void Prefetcher::forget() {
  waiting_.clear();
  ended_ = {{space_.baseline(), space_.launch_info().baseline}};
}

void Prefetcher::prefetch(const Point& point, double enough_us) {
  const Point build = space_.build_of(point);
  if (const auto known = ended_.find(build); known != ended_.end()) {
    announce(point, known->second, enough_us);
  } else {
    waiting_[build].push_back(point);
  }
}

void Prefetcher::announce(const Point& point, const SharedBuild& build, double enough_us) {
  if (Candidate candidate{build}; build && admit(space_, point, candidate).empty()) {
    measurer_.prefetch(candidate, enough_us);
  }
}

void Prefetcher::take_in(Built built, double enough_us) {
  const Point& build = tickets_.at(built.ticket);
  ended_[build] = built.build;
  for (const Point& point : std::exchange(waiting_[build], {})) {
    announce(point, built.build, enough_us);
  }
  uncollected_.push_back(std::move(built));
}

std::optional<Built> Prefetcher::next(double wait_seconds, double enough_us) {
  if (measurer_.lanes() == 1 && uncollected_.empty()) {
    return builder_.next(wait_seconds);
  }
  while (auto built = builder_.next(uncollected_.empty() ? wait_seconds : 0)) {
    take_in(std::move(*built), enough_us);
  }
  if (uncollected_.empty()) {
    return std::nullopt;
  }
  Built built = std::move(uncollected_.front());
  uncollected_.pop_front();
  return built;
}

}  // namespace hone
