#include "model/choice.hpp"

#include "model/codec_fields.hpp"

namespace hone {

// Generation 0 gave __restrict__ to pointers that are read after a fence. Its builds do not tell a
// fence from a block's barrier.
bool drop_unsafe(Choice& choice) {
  return choice.generation == 0 &&
         std::erase_if(choice.specialisations, [](const Specialisation& specialisation) {
           const CompiledVariant& variant = specialisation.variant;
           return !variant.guard.no_alias.empty() && variant.build.traits.accesses.synchronizes;
         }) != 0;
}

int format_for(const Choice& choice) {
  const auto needs_more = [](const CompiledVariant& variant) {
    const Guard& guard = variant.guard;
    return variant.launch.tiling || variant.launch.direction ||
           guard !=
               Guard{.values = guard.values, .no_alias = guard.no_alias, .aligned = guard.aligned};
  };
  return needs_more(choice.general) ||
                 std::ranges::any_of(choice.specialisations, needs_more, &Specialisation::variant)
             ? 2
             : 1;
}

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

void unpack_trials(Choice& choice) {
  choice.report = with_trials(std::move(choice.report), choice.packed_trials);
  for (Specialisation& special : choice.specialisations) {
    special.report = with_trials(std::move(special.report), special.packed_trials);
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
