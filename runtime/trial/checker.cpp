#include "trial/checker.hpp"

#include <algorithm>
#include <utility>

#include "hone/settings.hpp"

namespace hone {
namespace {

bool are_same(const Values& a, const Values& b) {
  return a.arguments == b.arguments &&
         std::ranges::equal(a.globals, b.globals, {}, &GlobalValue::bytes, &GlobalValue::bytes);
}

}  // namespace

Checker::Checker(const Workspace& workspace, const VerifyKernels& kernels, double precision,
                 std::uint64_t spare_bytes, const Traits& traits, Runner baseline)
    : workspace_(workspace),
      scanner_(kernels, workspace.device().multiprocessors, workspace.stream()),
      precision_(precision),
      spare_bytes_(spare_bytes),
      has_atomics_(traits.has_atomics),
      may_fuse_(traits.may_fuse),
      baseline_(std::move(baseline)) {
  own_ = record(Perturbation::unperturbed, workspace.layout().values);
}

std::unique_ptr<Checker::Data> Checker::record(Perturbation perturbation, Values values) {
  std::uint64_t spare_bytes = spare_bytes_;
  for (const Data* kept : {own_.get(), arrays_.get()}) {
    spare_bytes -= kept != nullptr ? kept->verifier.reference_bytes() : 0;
  }
  std::unique_ptr<Data> data(
      new Data{Verifier(workspace_, scanner_, precision_, perturbation), std::move(values)});
  data->verifier.reset();
  baseline_(data->values);
  data->verifier.record(spare_bytes);
  for (int run = has_atomics_ ? 4 : 1; run > 0; --run) {
    data->verifier.reset();
    baseline_(data->values);
    data->verifier.widen();
  }
  if (own_) {
    data->verifier.excuse_flags_unset_in(own_->verifier);
  }
  return data;
}

Checker::Data* Checker::all_perturbed(const std::vector<Position>& folded) {
  const Layout& layout = workspace_.layout();
  Values values = layout.perturbed_values;
  for (const Position position : folded) {
    values.arguments.at(position) = layout.values.arguments.at(position);
  }
  if (are_same(values, layout.values)) {
    return nullptr;
  }
  if (!all_ || !are_same(values, all_->values)) {
    all_.reset();
    all_ = record(perturbation_, std::move(values));
  }
  return all_.get();
}

void Checker::perturb(Perturbation perturbation) {
  perturbation_ = perturbation;
  arrays_.reset();
  all_.reset();
  try {
    arrays_ = record(perturbation, workspace_.layout().values);
    const Data* const all = all_perturbed({});
    own_->verifier.learn_outputs_from(arrays_->verifier);
    // Roots and logarithms of negative numbers may have left nothing but NaNs.
    if (perturbation == Perturbation::either_sign && may_fuse_ &&
        (all != nullptr ? *all : *arrays_).verifier.evidence() != Evidence::rounding) {
      perturb(Perturbation::positive);
    }
  } catch (const Declined&) {
    arrays_.reset();  // there is no room, and the launch's own data must do
  }
  timed().reset();
}

Reference Checker::reference() const {
  Reference reference;
  Evidence best = Evidence::none;
  const Data* most_perturbed = nullptr;
  for (const Data* data : {own_.get(), arrays_.get(), all_.get()}) {
    if (data != nullptr) {
      best = std::max(best, data->verifier.evidence());
      most_perturbed = data != own_.get() ? data : nullptr;
      if (reference.unstable.empty()) {
        reference.unstable = data->verifier.instability();
      }
    }
  }
  if (best == Evidence::none) {
    reference.inconclusive = "this launch changes nothing, so it cannot check a variant";
  } else if (best == Evidence::places && arrays_) {
    reference.uniform = "this launch writes one value everywhere";
  } else if (best == Evidence::places) {
    reference.inconclusive =
        "this launch writes one value everywhere, so it cannot check a variant";
  }
  if (may_fuse_ && precision_ <= ieee && most_perturbed == nullptr) {
    reference.hides_fusion = "its data could not be perturbed";
  } else if (may_fuse_ && precision_ <= ieee &&
             most_perturbed->verifier.evidence() != Evidence::rounding) {
    reference.hides_fusion = "its outputs would not show another rounding";
  }
  return reference;
}

Measurement Checker::check(const Runner& kernel, const OutputCheck& check) {
  // The data for the timings comes last, since they undo only what the baseline writes there.
  std::vector<Data*> sets(check.is_final ? std::max(check.runs, 1) : 1, own_.get());
  if (is_timed_perturbed()) {
    sets.insert(sets.end(), {all_perturbed(check.folded), arrays_.get()});
  }
  return check_on(std::move(sets), kernel, check);
}

Measurement Checker::check_rounding(const Runner& kernel, const OutputCheck& check) {
  if (!arrays_ || is_timed_perturbed() || check.tolerance != 0) {
    return {.error = 0.0};
  }
  Measurement found = check_on({arrays_.get(), all_perturbed(check.folded)}, kernel, check);
  timed().reset();
  return found;
}

Measurement Checker::check_on(std::vector<Data*> sets, const Runner& kernel,
                              const OutputCheck& check) {
  std::erase(sets, nullptr);
  Measurement worst{.error = 0.0};
  for (Data* data : sets) {
    data->verifier.reset();
    kernel(data->values);
    Measurement found = data->verifier.compare(check);
    if (found.status != Status::ok) {
      found.note += data != own_.get() ? ", on perturbed data" : "";
      timed().reset();
      return found;
    }
    worst.error = found.error && worst.error ? std::max(found.error, worst.error) : std::nullopt;
  }
  return worst;
}

}  // namespace hone
