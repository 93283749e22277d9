#include "trial/verifier.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "support/text.hpp"

namespace hone {
namespace {

// A few runs do not show the baseline's whole spread.
constexpr double spread_margin = 4;
// One changed number is a reduction's result in a buffer this small, and a point source in a field.
constexpr std::uint64_t max_result_numbers = 4096;

double as_double(std::uint64_t bits) { return std::bit_cast<double>(bits); }

/// Why such changes cannot tell a right variant from a wrong one; empty if they can.
std::string weakness(const std::vector<Changes>& changes, const std::vector<Scanner::Job>& jobs) {
  bool any = false;
  bool only_results = true;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (changes[i].count != 0) {
      if (changes[i].most_bits != ~changes[i].least_bits_inverted) {
        return {};
      }
      any = true;
      only_results &= changes[i].count == 1 && jobs[i].lane.count <= max_result_numbers;
    }
  }
  if (!any) {
    return "this launch changes nothing, so it cannot check a variant";
  }
  return only_results ? ""
                      : "this launch writes one value everywhere, so it cannot check a variant";
}

}  // namespace

Verifier::Verifier(const Workspace& workspace, const VerifyKernels& kernels, double tolerance)
    : workspace_(workspace),
      scanner_(kernels, workspace.device().multiprocessors, workspace.stream()),
      tolerance_(tolerance) {
  for (const Area& area : workspace.areas()) {
    for (const Lane& lane : lanes_of(area.view)) {
      quantities_.push_back({.area = &area, .lane = lane, .allowed = -1});
    }
  }
}

Scanner::Job Verifier::whole(const Quantity& quantity, double factor) const {
  const Extent& extent = quantity.area->view.extent;
  return {place(quantity.lane, extent.address, quantity.area->before, extent.bytes), factor};
}

std::string Verifier::record(std::uint64_t spare_bytes) {
  std::vector<Scanner::Job> jobs(quantities_.size());
  std::ranges::transform(quantities_, jobs.begin(), [&](const Quantity& q) { return whole(q, 1); });
  const std::vector<Changes> changes = scanner_.changes(jobs);
  std::vector<Changes> evidence = changes;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    evidence[i].count *= quantities_[i].area->view.ignored ? 0 : 1;
    measure_scale(quantities_[i], changes[i]);
  }
  std::string reason = weakness(evidence, jobs);
  if (reason.empty()) {
    keep_outputs(changes, spare_bytes);
    plan_comparison();
  }
  return reason;
}

void Verifier::measure_scale(Quantity& quantity, const Changes& changes) {
  if (changes.count == 0 || !is_floating(quantity.lane.format) || tolerance_ == 0) {
    return;
  }
  quantity.allowed = tolerance_for(quantity.lane.format, tolerance_);
  const double largest = as_double(changes.largest);
  if (largest < 1e-300) {
    return;
  }
  // The squares of doubles can leave the range of double.
  const double scale = largest > 1e100 || largest < 1e-100 ? 1 / largest : 1;
  const double sum_squares =
      scale == 1 ? changes.sum_squares : scanner_.changes({whole(quantity, scale)})[0].sum_squares;
  quantity.rms = std::sqrt(sum_squares / static_cast<double>(changes.finite)) / scale;
}

void Verifier::keep_outputs(const std::vector<Changes>& changes, std::uint64_t spare_bytes) {
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const Quantity& quantity = quantities_[i];
    if (changes[i].count == 0) {
      continue;
    }
    const std::uint64_t grain = grain_of(quantity.area->view);
    std::uint64_t start = (quantity.lane.actual + ~changes[i].first_inverted) / grain * grain;
    std::uint64_t end = (quantity.lane.actual + changes[i].end + grain - 1) / grain * grain;
    if (!outputs_.empty() && outputs_.back().area == quantity.area) {
      start = std::min(start, outputs_.back().offset);
      end = std::max(end, outputs_.back().offset + outputs_.back().bytes);
      outputs_.pop_back();
    }
    outputs_.push_back({quantity.area, start, end - start});
  }
  for (Output& output : outputs_) {
    if (output.area->view.ignored) {
      continue;
    }
    if (output.bytes > spare_bytes) {
      throw Declined("trials have too little GPU memory for the outputs; raise HONE_MAX_MEMORY");
    }
    spare_bytes -= output.bytes;
    output.reference = cuda::allocate(output.bytes);
    cuda::copy(output.reference.get(), output.area->view.extent.address + output.offset,
               output.bytes, workspace_.stream());
  }
}

void Verifier::plan_comparison() {
  for (Quantity& quantity : quantities_) {
    const Area& area = *quantity.area;
    const auto add = [&](std::uint64_t from, std::uint64_t to, CUdeviceptr expected) {
      if (from < to && !area.view.ignored) {
        jobs_.push_back({place(quantity.lane, area.view.extent.address + from, expected, to - from),
                         quantity.rms});
        job_quantities_.push_back(&quantity);
      }
    };
    std::uint64_t rest = 0;
    if (const auto output = std::ranges::find(outputs_, &area, &Output::area);
        output != outputs_.end()) {
      rest = output->offset + output->bytes;
      add(0, output->offset, area.before);
      add(output->offset, rest, output->reference.get());
    }
    add(rest, area.view.extent.bytes, area.before + rest);
  }
}

void Verifier::widen() {
  const auto found = scanner_.differences(jobs_);
  for (std::size_t i = 0; i < found.size(); ++i) {
    Quantity& quantity = *job_quantities_[i];
    const double spread = as_double(found[i].error);
    if (found[i].any == 0) {
      continue;
    }
    if (quantity.allowed < 0 || found[i].beyond_measure != 0 ||
        spread > max_spread(quantity.lane.format)) {
      quantity.is_unstable = true;
    } else {
      quantity.allowed =
          std::max(quantity.allowed,
                   tolerance_for(quantity.lane.format, tolerance_) + spread_margin * spread);
    }
  }
}

std::string Verifier::instability() const {
  const auto unstable = std::ranges::find_if(quantities_, &Quantity::is_unstable);
  return unstable == quantities_.end()
             ? ""
             : cat("the baseline disagrees with itself in ", unstable->area->view.label);
}

Measurement Verifier::compare() {
  const auto found = scanner_.differences(jobs_);
  Measurement result{.error = 0.0};
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Quantity& quantity = *job_quantities_[i];
    if (found[i].any == 0 || quantity.is_unstable) {
      continue;
    }
    const double error = as_double(found[i].error);
    result.error = std::max(*result.error, error);
    if (found[i].beyond_measure == 0 && error <= quantity.allowed) {
      continue;
    }
    const View& view = quantity.area->view;
    if (found[i].beyond_measure == 0 && quantity.allowed >= 0) {
      return {Status::wrong,
              {},
              error,
              cat(view.label, " is off by ", scientific(error), ", and ",
                  scientific(quantity.allowed), " is allowed")};
    }
    const bool is_special = found[i].beyond_measure != 0 && is_floating(quantity.lane.format);
    return {Status::wrong,
            {},
            found[i].beyond_measure == 0 ? std::optional(error) : std::nullopt,
            cat(view.label, is_special ? " differs beyond measure, as by a NaN," : " differs",
                " from byte ", ~found[i].first_inverted - view.extent.address)};
  }
  if (!instability().empty()) {
    result.error.reset();
  }
  return result;
}

bool Verifier::is_unchanged() {
  return std::ranges::all_of(scanner_.differences(jobs_),
                             [](const Differences& found) { return found.any == 0; });
}

void Verifier::undo() const {
  for (const Output& output : outputs_) {
    cuda::copy(output.area->view.extent.address + output.offset,
               output.area->before + output.offset, output.bytes, workspace_.stream());
  }
}

}  // namespace hone
