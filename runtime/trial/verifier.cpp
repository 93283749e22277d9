#include "trial/verifier.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "hone/settings.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

// A few runs do not show the baseline's whole spread.
constexpr double spread_margin = 4;
// One changed number is a reduction's result in a buffer this small, and a point source in a field.
constexpr std::uint64_t max_result_numbers = 4096;

constexpr std::uint64_t max_flag_bytes = 16;

// Fusing otherwise changes about every fourth result, and a sum may swallow even that.
constexpr std::uint64_t telling_numbers = 32;
// Those of 16 bits are often computed in float, whose last bit shows in one of thousands.
constexpr std::uint64_t telling_short_numbers = std::uint64_t{1} << 18U;

double as_double(std::uint64_t bits) { return std::bit_cast<double>(bits); }

}  // namespace

Verifier::Verifier(const Workspace& workspace, Scanner& scanner, double precision,
                   Perturbation perturbation)
    : workspace_(workspace), scanner_(scanner), precision_(precision) {
  for (const Area& area : workspace.areas()) {
    for (const Lane& lane : lanes_of(area.view)) {
      Quantity& quantity = quantities_.emplace_back(Quantity{.area = &area, .lane = lane});
      // An integer that the kernel reads may be an index or a count.
      if (perturbation != Perturbation::unperturbed &&
          (is_floating(lane.format) || area.view.use == Use::output)) {
        quantity.lane.perturbation = perturbation;
        perturbed_lanes_.push_back(whole(quantity));
      }
    }
  }
}

Lane Verifier::whole(const Quantity& quantity) {
  const Extent& extent = quantity.area->view.extent;
  return place(quantity.lane, extent.address, quantity.area->before, extent.bytes);
}

void Verifier::reset() const {
  workspace_.restore();
  scanner_.perturb(perturbed_lanes_);
}

void Verifier::record(std::uint64_t spare_bytes) {
  std::vector<Scanner::Job> jobs(quantities_.size());
  std::ranges::transform(quantities_, jobs.begin(), [](const Quantity& quantity) {
    return Scanner::Job{whole(quantity), 1};
  });
  const std::vector<Changes> changes = scanner_.changes(jobs);
  for (std::size_t i = 0; i < changes.size(); ++i) {
    measure_scale(quantities_[i], changes[i]);
  }
  evidence_ = weigh(changes);
  keep_outputs(changes, spare_bytes);
  plan_comparison();
}

Evidence Verifier::weigh(const std::vector<Changes>& changes) const {
  bool changes_any = false;
  bool any_varies = false;
  bool only_results = true;
  bool has_floats = false;
  bool all_tell = true;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    const Quantity& quantity = quantities_[i];
    if (changes[i].count == 0 || quantity.area->view.ignored) {
      continue;
    }
    const bool varies = changes[i].most_bits != ~changes[i].least_bits_inverted;
    changes_any = true;
    any_varies |= varies;
    only_results &= changes[i].count == 1 && whole(quantity).count <= max_result_numbers;
    // An array that is cleared beside the real work has no rounding to show.
    const bool is_cleared = !varies && changes[i].finite >= telling_numbers;
    if (quantity.is_result && !is_cleared) {
      has_floats = true;
      all_tell &=
          changes[i].rounded >=
              (quantity.lane.format < Format::float32 ? telling_short_numbers : telling_numbers) ||
          quantity.area->view.use == Use::sum;
    }
  }
  if (!changes_any || (!any_varies && !only_results)) {
    return changes_any ? Evidence::places : Evidence::none;
  }
  return has_floats && all_tell ? Evidence::rounding : Evidence::values;
}

void Verifier::learn_outputs_from(const Verifier& other) {
  for (std::size_t i = 0; i < quantities_.size(); ++i) {
    if (!quantities_[i].is_result) {
      quantities_[i].is_result = other.quantities_[i].is_result;
      quantities_[i].rms = other.quantities_[i].rms;
    }
  }
  for (std::size_t i = 0; i < jobs_.size(); ++i) {
    jobs_[i].factor = job_quantities_[i]->rms;
  }
}

void Verifier::measure_scale(Quantity& quantity, const Changes& changes) {
  quantity.is_result = changes.count != 0 && is_floating(quantity.lane.format);
  const double largest = as_double(changes.largest);
  if (!quantity.is_result || largest < 1e-300) {
    return;
  }
  // The squares of doubles can leave the range of double.
  const double scale = largest > 1e100 || largest < 1e-100 ? 1 / largest : 1;
  const double sum_squares = scale == 1
                                 ? changes.sum_squares
                                 : scanner_.changes({{whole(quantity), scale}})[0].sum_squares;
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
    reference_bytes_ += output.bytes;
    if (reference_bytes_ > spare_bytes) {
      throw Declined::lastingly(
          "trials have too little GPU memory for the outputs; raise HONE_MAX_MEMORY");
    }
    output.reference = cuda::allocate(output.bytes);
    cuda::copy(output.reference.get(), output.area->view.extent.address + output.offset,
               output.bytes, workspace_.stream());
  }
}

void Verifier::plan_comparison() {
  for (Quantity& quantity : quantities_) {
    const Area& area = *quantity.area;
    const auto part = [&](std::uint64_t from, std::uint64_t to) {
      return place(quantity.lane, area.view.extent.address + from, area.before + from, to - from);
    };
    const auto add = [&](const Lane& lane) {
      if (lane.count != 0 && !area.view.ignored) {
        jobs_.push_back({lane, quantity.rms});
        job_quantities_.push_back(&quantity);
      }
    };
    std::uint64_t rest = 0;
    if (const auto output = std::ranges::find(outputs_, &area, &Output::area);
        output != outputs_.end()) {
      rest = output->offset + output->bytes;
      add(part(0, output->offset));
      Lane written = part(output->offset, rest);
      if (written.perturbation != Perturbation::unperturbed) {
        undone_lanes_.push_back(written);
      }
      written.expected = output->reference.get() + quantity.lane.expected;
      written.perturbation = Perturbation::unperturbed;
      add(written);
    }
    add(part(rest, area.view.extent.bytes));
  }
}

void Verifier::widen() {
  const auto found = scanner_.differences(jobs_);
  for (std::size_t i = 0; i < found.size(); ++i) {
    Quantity& quantity = *job_quantities_[i];
    if (found[i].any != 0) {
      quantity.varies = true;
      quantity.spread = std::max(quantity.spread, as_double(found[i].error));
      quantity.is_unstable |= precision_ == exact || !quantity.is_result ||
                              found[i].beyond_measure != 0 ||
                              quantity.spread > max_spread(quantity.lane.format);
    }
  }
}

void Verifier::excuse_flags_unset_in(const Verifier& own) {
  if (std::ranges::all_of(outputs_,
                          [](const Output& some) { return some.bytes <= max_flag_bytes; })) {
    return;  // nothing else would be left to compare
  }
  for (Quantity& quantity : quantities_) {
    const auto is_of_its_area = [&](const Output& output) { return output.area == quantity.area; };
    const auto written = std::ranges::find_if(outputs_, is_of_its_area);
    quantity.is_excused = !is_floating(quantity.lane.format) && written != outputs_.end() &&
                          written->bytes <= max_flag_bytes &&
                          std::ranges::none_of(own.outputs_, is_of_its_area);
  }
}

std::string Verifier::instability() const {
  const auto unstable = std::ranges::find_if(quantities_, [](const Quantity& quantity) {
    return quantity.is_unstable && !quantity.is_excused;
  });
  return unstable == quantities_.end()
             ? ""
             : cat("the baseline disagrees with itself in ", unstable->area->view.label);
}

double Verifier::allowed(const Quantity& quantity, double tolerance) const {
  if (precision_ == ieee && (quantity.varies || quantity.area->view.use == Use::sum)) {
    tolerance = std::max(tolerance, reordering_tolerance);
  }
  return quantity.is_result && tolerance != 0
             ? tolerance_for(quantity.lane.format, tolerance) + spread_margin * quantity.spread
             : -1;
}

Measurement Verifier::compare(const OutputCheck& check) {
  const auto found = scanner_.differences(jobs_);
  Measurement result{.error = 0.0};
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Quantity& quantity = *job_quantities_[i];
    if (found[i].any == 0 || quantity.is_unstable) {
      continue;
    }
    const View& view = quantity.area->view;
    const double error = as_double(found[i].error);
    const double most = allowed(quantity, check.tolerance);
    if (found[i].beyond_measure != 0 || most < 0) {
      const bool is_special = found[i].beyond_measure != 0 && is_floating(quantity.lane.format);
      return {Status::wrong,
              {},
              found[i].beyond_measure == 0 ? std::optional(error) : std::nullopt,
              cat(view.label, is_special ? " differs beyond measure, as by a NaN," : " differs",
                  " from byte ", ~found[i].first_inverted - view.extent.address)};
    }
    if (error > most) {
      return {Status::wrong,
              {},
              error,
              cat(view.label, " is off by ", scientific(error), ", and ", scientific(most),
                  " is allowed")};
    }
    if (check.may_flush && found[i].flushed != 0) {
      return {Status::wrong, {}, error, cat("it flushes a result in ", view.label, " to zero")};
    }
    result.error = std::max(*result.error, error);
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
  scanner_.perturb(undone_lanes_);
}

}  // namespace hone
