#pragma once

#include "support/build_variables.hpp"
#include "tools/launcher/installation.hpp"
#include "tools/launcher/words.hpp"

// ccache must stand outside the launcher, since a hit leaves no PTX. It does not hash its prefix
// command, so something else has to tell hone's objects from plain ones.
namespace hone::launcher {

/// Becomes `ccache nvcc ...`, with the launcher as ccache's prefix and a mark among the options.
[[nodiscard]] int become_ccache(Words command, const BuildVariables& variables,
                                const Installation& installation);

/// Removes that mark, and says whether it was there.
bool take_mark(Words& words);

/// Whether ccache runs the launcher, and would store its object under the plain object's key.
[[nodiscard]] bool shares_plain_keys(const BuildVariables& variables);

}  // namespace hone::launcher
