#pragma once

#include <string>
#include <vector>

#include "hone/service.hpp"

// What `hone cache show --write` prints.
namespace hone::cli {

[[nodiscard]] std::string written_text(const std::vector<WrittenWinner>& written);
/// Each once, for stderr.
[[nodiscard]] std::string written_warnings(const std::vector<WrittenWinner>& written);

}  // namespace hone::cli
