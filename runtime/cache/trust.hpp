#pragma once

#include <filesystem>
#include <string>

#include "support/io/descriptor.hpp"

namespace hone {

/// Who else could put code there, such as "anyone can write to it"; empty if nobody, or if there is
/// nothing there. The owner of a read-only layer may be another user, who made it to be shared.
[[nodiscard]] std::string other_writers(const std::filesystem::path& path, bool may_be_anothers);
/// Of the file that is open, whatever has its name by now.
[[nodiscard]] std::string other_writers(const Descriptor& file, bool may_be_anothers);

/// Whether anybody could have made it, as in /tmp.
[[nodiscard]] bool is_in_a_public_place(const std::filesystem::path& directory);

}  // namespace hone
