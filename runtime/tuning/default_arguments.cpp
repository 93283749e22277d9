#include "tuning/default_arguments.hpp"

#include "compile/fallback.hpp"
#include "compile/probe.hpp"
#include "dispatch/binder.hpp"
#include "support/text.hpp"

namespace hone {

std::vector<std::optional<Bytes>> DefaultArguments::evaluate(std::size_t given) const {
  const Recipe on_device = probe_of_defaults(spec_.pinned.baseline_recipe(), given);
  if (std::ranges::any_of(spec_.source->files, [](const SourceFile& file) {
        return contains(file.text, "__CUDA_ARCH__");
      })) {
    Recipe on_host = on_device;
    on_host.options.push_back(cat("-D", probe_hides_arch));
    // What the source has for the host is not always device code too.
    if (auto answer = program_.try_probe(spec_, on_host)) {
      return std::move(answer->arguments);
    }
  }
  return program_.probe(spec_, on_device).arguments;
}

DefaultArguments::Tail DefaultArguments::find_tail(std::size_t given) const {
  const std::size_t count = signature_.parameters.size();
  const std::string too_few = wrong_count(signature_.text(spec_.pinned.kernel), given, count);
  std::vector<std::optional<Bytes>> values;
  try {
    values = evaluate(given);
  } catch (const CompileError& error) {
    const std::string why = first_error(error.what());
    throw ArgumentError(contains(why, "too few arguments") || contains(why, "no instance of")
                            ? too_few
                            : cat(too_few, ". hone cannot find its default arguments: ", why));
  } catch (const UnavailableError&) {
    throw ArgumentError(too_few +
                        ". To find default arguments takes a compiler, and there is none");
  }
  if (values.size() != count) {
    throw ArgumentError(too_few);
  }
  Tail tail;
  for (std::size_t i = given; i < count; ++i) {
    std::optional<Bytes>& value = values[i];
    if (!value) {
      throw ArgumentError(cat(too_few, ". The default of argument ", i + 1,
                              " is not a plain constant, so pass it yourself"));
    }
    tail.push_back(std::move(*value));
  }
  return tail;
}

std::vector<Argument> DefaultArguments::complete(std::span<const Argument> given) const {
  std::atomic<const Tail*>& known = tails_.at(given.size());
  if (known == nullptr) {
    const std::lock_guard lock(mutex_);
    if (known == nullptr) {
      known = &found_.emplace_back(find_tail(given.size()));
    }
  }
  std::vector<Argument> all;
  all.reserve(tails_.size());
  all.assign(given.begin(), given.end());
  for (const Bytes& value : *known) {
    all.push_back(Argument::bytes(value.data(), value.size()));
  }
  return all;
}

}  // namespace hone
