#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "tools/launcher/children.hpp"
#include "tools/launcher/installation.hpp"

// Putting the stub into an object.
namespace hone::launcher {

/// The runtime's functions that the stub has a wrapper for.
[[nodiscard]] std::span<const std::string_view> wrapped_functions();

enum class Need { nothing, stub, stub_and_index };

/// Throws Error for an object that calls the runtime but cannot take the stub.
[[nodiscard]] Need need_of(std::string_view object);

/// Replaces the object at a stroke, or throws Error and leaves it as it was.
void graft(const std::filesystem::path& object, std::string_view index,
           const Installation& installation, const std::filesystem::path& scratch,
           const Children& children);

}  // namespace hone::launcher
