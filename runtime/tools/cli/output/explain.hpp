#pragma once

#include <string>
#include <vector>

#include "hone/inspection.hpp"

namespace hone::cli {

/// The variants of one architecture.
struct Architecture {
  InspectedVariant baseline;
  std::vector<InspectedVariant> others;
};

[[nodiscard]] std::vector<Architecture> by_architecture(const Inspection& inspection);

/// The flags of `variant` that the baseline does not have.
[[nodiscard]] std::vector<std::string> changed_flags(const InspectedVariant& variant,
                                                     const InspectedVariant& baseline);

/// Paragraphs on how many registers the kernel takes where, and what that does to occupancy.
[[nodiscard]] std::vector<std::string> explain(const Inspection& inspection);

}  // namespace hone::cli
