#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/descriptor.hpp"

namespace hone {

/// What errno says now.
[[nodiscard]] std::string system_error_text();

/// Nothing, with errno set, if the file cannot be read or is longer than 1 GiB.
[[nodiscard]] std::optional<std::string> read_file(const std::filesystem::path& path);
[[nodiscard]] std::optional<std::string> read_file(const Descriptor& file);

/// Readers see the old file or the whole new one. Throws Error.
void replace_file(const std::filesystem::path& path, std::string_view data);

/// Makes the missing directories, each for the user alone. Throws Error.
void make_private_directories(const std::filesystem::path& path);

/// The paths that match a shell pattern, sorted.
[[nodiscard]] std::vector<std::string> find_paths(const std::string& pattern);

[[nodiscard]] bool is_file(const std::filesystem::path& path);

[[nodiscard]] std::string host_name();

}  // namespace hone
