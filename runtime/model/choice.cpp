#include "model/choice.hpp"

#include "model/codec_fields.hpp"

namespace hone {

void pack_trials(Choice& choice) {
  const auto pack = [](auto& holder) {
    if (!holder.report.trials.empty()) {
      holder.packed_trials = encode(std::exchange(holder.report.trials, {}));
    }
  };
  pack(choice);
  for (Specialisation& specialisation : choice.specialisations) {
    pack(specialisation);
  }
}

Report with_trials(Report report, const std::string& packed_trials) {
  try {
    if (!packed_trials.empty()) {
      report.trials = decode<std::vector<Trial>>(packed_trials);
    }
  } catch (const Error&) {
    report.trials = {report.baseline};  // a newer hone's may have a status that this one lacks
  }
  return report;
}

}  // namespace hone
