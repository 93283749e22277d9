#include "tuning/kernel_family.hpp"

#include "compile/fallback.hpp"
#include "compile/probe.hpp"
#include "support/demangle.hpp"
#include "support/text.hpp"

namespace hone::detail {
namespace {

Spelling spelling_of(const Argument& argument) { return argument.data().spelling; }

/// Whether the kernel may be a template with default arguments, by the text before its name. A
/// false yes costs one question to the compiler.
bool may_have_template_defaults(const Source& source, std::string_view kernel) {
  kernel = trim(kernel.substr(0, kernel.find('<')));
  kernel.remove_prefix(kernel.find_last_of(":& ") + 1);
  for (const SourceFile& file : source.files) {
    const std::string_view text = file.text;
    for (auto at = text.find(kernel); at != std::string::npos; at = text.find(kernel, at + 1)) {
      const std::size_t start = text.find_last_of(";{}", at) + 1;
      const std::string_view head = text.substr(start, at - start);
      if (contains(head, "__global__") &&
          contains(head.substr(std::min(head.find("template"), head.size())), "=")) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

KernelFamily::KernelFamily(ProgramState& program, std::string name, KernelOptions options)
    : program_(program),
      name_(std::move(name)),
      options_(std::move(options)),
      spec_(program_.spec(name_, options_)) {
  try {
    Signature signature = program_.describe(spec_);
    named_ = &members_.emplace_back(program_, spec_, std::move(signature), options_.constraints);
    only_ = !trim(name_).starts_with('(') && may_have_template_defaults(*spec_.source, name_)
                ? nullptr
                : named_;
  } catch (const AmbiguousName& error) {
    ambiguity_ = error.what();
  }
}

KernelState& KernelFamily::named() const {
  return named_ != nullptr ? *named_ : throw CompileError(ambiguity_);
}

KernelState* KernelFamily::find(std::span<const Argument> arguments) const {
  for (const Deduced* known = newest_.load(std::memory_order_acquire); known != nullptr;
       known = known->next) {
    if (std::ranges::equal(known->types, arguments, {}, {}, spelling_of)) {
      return known->kernel;
    }
  }
  return nullptr;
}

KernelState& KernelFamily::deduce(std::span<const Argument> arguments) {
  if (KernelState* const known = find(arguments)) {
    return *known;
  }
  const std::lock_guard lock(mutex_);
  if (KernelState* const just_added = find(arguments)) {
    return *just_added;
  }
  Deduced fresh{newest_, std::vector<Spelling>(arguments.size()), &resolve(arguments)};
  std::ranges::transform(arguments, fresh.types.begin(), spelling_of);
  newest_.store(&deduced_.emplace_back(std::move(fresh)), std::memory_order_release);
  return *deduced_.back().kernel;
}

KernelState& KernelFamily::resolve(std::span<const Argument> arguments) {
  std::vector<std::string> types;
  for (const Argument& argument : arguments) {
    if (spelling_of(argument) == nullptr) {
      return named();
    }
    types.push_back(type_in_source(spelling_of(argument)));
  }
  const Recipe call = probe_of_call(spec_.pinned.baseline_recipe(), types);
  if (named_ != nullptr) {
    // That one may know a struct by another name, and else says what does not fit.
    const auto answer = program_.try_probe(spec_, call);
    KernelState& found = answer ? instance(answer->symbol) : *named_;
    // Choices and pins go by the name.
    return found.signature().text("") == named_->signature().text("") ? *named_ : found;
  }
  std::string symbol;
  try {
    symbol = program_.probe(spec_, call).symbol;
  } catch (const CompileError& error) {
    const std::string why = first_error(error.what());
    throw ArgumentError(cat(name_, " cannot be launched with (", join(types, ", "),
                            "): ", why.substr(why.find(": ") + 2), ". ", ambiguity_));
  }
  return instance(symbol);
}

KernelState& KernelFamily::instance(const std::string& symbol) {
  // The symbol has the baseline's value wherever a template's argument is a user parameter.
  if (options_.parameters.empty()) {
    try {
      return member(without_versions(kernel_name(symbol)));
    } catch (const CompileError&) {  // NOLINT(bugprone-empty-catch): an overload needs the cast
    }
  }
  return member(without_versions(cast_to_kernel(symbol)) + name_);
}

KernelState& KernelFamily::member(const std::string& name) {
  if (const auto known = std::ranges::find(members_, name, &KernelState::name);
      known != members_.end()) {
    return *known;
  }
  KernelSpec spec = program_.spec(name, options_);
  Signature signature = program_.describe(spec);
  KernelState& fresh =
      members_.emplace_back(program_, std::move(spec), std::move(signature), options_.constraints);
  if (was_retuned_) {
    fresh.retune();
  }
  return fresh;
}

std::vector<KernelState*> KernelFamily::members() {
  const std::lock_guard lock(mutex_);
  std::vector<KernelState*> all(members_.size());
  std::ranges::transform(members_, all.begin(), [](KernelState& one) { return &one; });
  return all;
}

void KernelFamily::retune() {
  {
    const std::lock_guard lock(mutex_);
    was_retuned_ = true;
  }
  std::ranges::for_each(members(), &KernelState::retune);
}

bool KernelFamily::take_over() {
  return std::ranges::count_if(members(), &KernelState::take_over) != 0;
}

}  // namespace hone::detail
