#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/io/descriptor.hpp"

namespace hone {

/// What errno says now.
[[nodiscard]] std::string system_error_text();

/// Nothing, with errno set, if the file cannot be read or is longer than 1 GiB.
[[nodiscard]] std::optional<std::string> read_file(const std::filesystem::path& path);
[[nodiscard]] std::optional<std::string> read_file(const Descriptor& file);

/// As read_file, but only the first 64 KiB, which tell what kind of file it is.
[[nodiscard]] std::optional<std::string> read_start(const std::filesystem::path& path);

/// False, with errno set, if it fails.
[[nodiscard]] bool write_all(const Descriptor& file, std::string_view data);

/// Readers see the old file or the whole new one. `finish` gets the new one's descriptor before it
/// takes the name, and fails as write_all does. Throws Error. For a name that the user gave, there
/// is OutputFile.
void replace_file(const std::filesystem::path& path, std::string_view data, mode_t mode = 0600,
                  const std::function<bool(int)>& finish = {});

/// Makes the missing directories, each for the user alone. Throws Error.
void make_private_directories(const std::filesystem::path& path);

/// The paths that match a shell pattern, sorted.
[[nodiscard]] std::vector<std::string> find_paths(const std::string& pattern);

[[nodiscard]] bool is_file(const std::filesystem::path& path);

[[nodiscard]] std::string host_name();

}  // namespace hone
