#include "inspect/winners/stored_winner.hpp"

#include <algorithm>

#include "cache/keys.hpp"
#include "compile/wrapper.hpp"
#include "dispatch/guards.hpp"
#include "model/codec.hpp"
#include "source/gather.hpp"
#include "space/stored_recipe.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

bool takes_parameters_of(const Signature& signature, const CompiledVariant& variant) {
  return std::ranges::equal(signature.parameters, own_parameter_sizes(variant), {},
                            [&](const Named& named) { return signature.types[named.type].size; });
}

/// Whether all that the guard names is among the kernel's parameters.
bool has_sound_guard(const CompiledVariant& variant) {
  const std::vector<std::uint64_t> sizes = own_parameter_sizes(variant);
  const auto lies_within = [&](const Fold& fold) {
    return fold.position < sizes.size() && fold.size != 0 && fold.size <= sizeof fold.bits &&
           std::uint64_t{fold.offset} + fold.size <= sizes[fold.position];
  };
  const auto is_integer = [](const Constant& constant) {
    return constant.size != 0 && constant.size <= sizeof constant.bits;
  };
  return std::ranges::all_of(variant.guard.constants, is_integer) &&
         std::ranges::all_of(variant.guard.values, lies_within) &&
         std::ranges::all_of(variant.guard.members, lies_within);
}

/// The program's own options, and the signature that was stored under them.
struct Recovered {
  std::optional<std::vector<std::string>> options;
  Signature signature;
};

/// The parts of a key have the options as one text, where a space may also lie within one. To find
/// the signature shows that they were split rightly.
Recovered recover_by_key(const Cache& cache, const Choice& choice) {
  Pinned pinned = pinned_by(choice.report.baseline, choice.baseline.value_or(choice.general),
                            choice.report.kernel);
  pinned.pins.options.clear();
  Recipe baseline = pinned.baseline_recipe();
  const auto of_axes = std::ssize(baseline.options);
  const std::string listed = part_of(choice.key_parts, "compiler options");
  const std::vector<std::string_view> words = split(listed, ' ');
  baseline.options.assign(words.begin(), words.end());
  auto signature =
      cache.find<Signature>(signature_key({.hash = source_of(choice.key_parts)}, baseline));
  if (!signature || std::ssize(words) < of_axes) {
    return {};
  }
  return {std::vector<std::string>(words.begin(), words.end() - of_axes), std::move(*signature)};
}

/// For a record that does not even name its source: the signature that fits its guards, if all that
/// do have the same parameters.
Recovered recover_by_guards(const Cache& cache, const Choice& choice) {
  std::vector<Signature> fitting;
  cache.each<Signature>([&](const Store::File& /*file*/, const Signature& signature) {
    const auto explains = [&](const Specialisation& special) {
      return special.report.guard.empty() ||
             (takes_parameters_of(signature, special.variant) &&
              to_string(special.variant.guard, signature) == special.report.guard);
    };
    if (takes_parameters_of(signature, choice.general) &&
        std::ranges::all_of(choice.specialisations, explains)) {
      fitting.push_back(signature);
    }
  });
  const auto is_like_first = [&](const Signature& other) {
    return other.text("") == fitting.front().text("") &&
           std::ranges::equal(other.parameters, fitting.front().parameters, {}, &Named::name,
                              &Named::name);
  };
  return fitting.empty() || !std::ranges::all_of(fitting, is_like_first)
             ? Recovered()
             : Recovered{.signature = fitting.front()};
}

/// Only letters, digits and a few signs, whatever the kernel is called.
std::string stem_of(const StoredWinner& winner) {
  constexpr std::size_t longest_name = 48;
  const std::string scoped = wrapper_name(winner.report.kernel);
  std::string name = scoped.substr(scoped.find("::") + 2, longest_name);
  std::ranges::replace_if(
      name, [](char c) { return !is_word_character(c) || c == '$'; }, '_');
  const CompiledVariant& variant = winner.variant;
  const std::string hash = Hasher()
                               .add(winner.id)
                               .add(as_text(variant.build.image))
                               .add(encode(variant.launch))
                               .add(winner.report.guard)
                               .add(winner.report.winner.flags)
                               .digest();
  return cat(name, winner.report.guard.empty() ? "-general-" : "-special-", hash.substr(0, 8));
}

Choice choice_to_write(const Cache& cache, const std::string& id) {
  auto choice = is_key(id) ? cache.find<Choice>(id) : std::nullopt;
  if (!choice) {
    const auto untuned = is_key(id) ? cache.find<Untuned>(id) : std::nullopt;
    throw Error(untuned ? cat(untuned->choice.report.kernel,
                              " has no winner to write, since it could not be tuned: ",
                              untuned->choice.report.reason)
                        : "the cache has no choice with the id " + id);
  }
  drop_unsafe(*choice);
  const auto refuse_if = [&](bool condition, const char* why) {
    if (condition) {
      throw Error(cat("cannot write the choice ", id, " of ", choice->report.kernel, ": ", why,
                      ". Tune it again with HONE_MODE=retune"));
    }
  };
  const auto check = [&](const CompiledVariant& variant) {
    refuse_if(variant.build.image.empty() || !has_sound_guard(variant), "its record is incomplete");
    const auto is_slot = [](const Global& global) {
      return global.name.starts_with("hone_variable_");
    };
    refuse_if(choice->packed_origin.empty() && std::ranges::any_of(variant.build.globals, is_slot),
              "it needs the addresses of its program's variables, and does not say which");
  };
  check(choice->general);
  for (const Specialisation& special : choice->specialisations) {
    check(special.variant);
  }
  return std::move(*choice);
}

}  // namespace

std::string StoredWinner::argument(Position position) const {
  const std::vector<Named>& parameters = origin.signature.parameters;
  const bool has_name = position < parameters.size() && !parameters[position].name.empty();
  return cat("argument ", position + 1, has_name ? cat(" (", parameters[position].name, ')') : "");
}

std::vector<StoredWinner> stored_winners(const Cache& cache, const std::string& id) {
  const Choice choice = choice_to_write(cache, id);
  const std::optional<Origin> origin = origin_of(choice);
  const Recovered recovered = origin                     ? Recovered()
                              : choice.key_parts.empty() ? recover_by_guards(cache, choice)
                                                         : recover_by_key(cache, choice);
  const std::string target = part_of(choice.key_parts, "architecture");
  std::vector<StoredWinner> winners;
  const auto add = [&](const CompiledVariant& variant, Report report) {
    StoredWinner& winner = winners.emplace_back(
        StoredWinner{.id = id,
                     .report = std::move(report),
                     .variant = variant,
                     .origin = origin.value_or(Origin{choice.report.source, recovered.signature}),
                     .target = target.empty() ? choice.report.arch : target,
                     .source_hash = source_of(choice.key_parts)});
    winner.stem = stem_of(winner);
    if (!takes_parameters_of(winner.origin.signature, variant)) {
      winner.origin.signature = {};
    }
    // That hash covers the system's headers too, or the linked files.
    if (winner.origin.needs_nvcc || !winner.origin.linked.empty() ||
        winner.origin.signature.fallback) {
      winner.source_hash.clear();
    }
    if (const auto& nvcc = winner.origin.nvcc) {
      winner.source_hash = nvcc->text_hash;
      winner.target +=
          !nvcc->arch.empty() && !is_digit(nvcc->arch.back()) ? cat(nvcc->arch.back()) : "";
    }
    if (!variant.recipe) {
      Pinned pinned = pinned_by(winner.report.winner, variant, choice.report.kernel);
      std::erase_if(pinned.pins.options, is_gathered_option);
      pinned.pins.options = recovered.options.value_or(pinned.pins.options);
      winner.variant.recipe = recover_recipe(variant, pinned, winner.origin.signature);
      winner.knows_options = recovered.options.has_value();
    }
  };
  for (const Specialisation& special : choice.specialisations) {
    // The others only remember that nothing helped for some values.
    if (!special.report.guard.empty()) {
      add(special.variant, special.report);
    }
  }
  Report general = choice.report;
  general.winner = general.general;
  general.guard.clear();
  add(choice.general, std::move(general));
  return winners;
}

}  // namespace hone
