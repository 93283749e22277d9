#include "tuning/exact_types.hpp"

#include "compile/probe.hpp"
#include "support/text.hpp"

namespace hone {

void ExactTypes::check(std::size_t position, detail::Spelling type) const {
  const std::lock_guard lock(mutex_);
  if (agreed_.contains({position, type()})) {
    return;
  }
  const std::string given = type_in_source(type);
  try {
    (void)program_.probe(spec_, probe_of_type(spec_.pinned.baseline_recipe(), position, given));
  } catch (const CompileError&) {
    throw ArgumentError(cat(signature_.text(spec_.pinned.kernel), ": argument ", position + 1,
                            " is ", given, ", but the kernel takes ",
                            signature_.types[signature_.parameters[position].type].name,
                            "; convert it to that very type"));
  }
  agreed_.emplace(position, type());
}

}  // namespace hone
