#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "source/host_code/macro_kinds.hpp"

namespace hone {

/// The names that device code may depend on, directly or through macros, constants and types. It
/// goes by spelling alone, so it errs towards too many. Texts have no comments, and outlive this.
class DeviceNames {
 public:
  void add_device_code(std::string_view text);
  /// The text counts once one of the names does.
  void add_definition(const std::vector<std::string_view>& names, std::string_view text);
  /// Call it after the last text. Takes linear time.
  void close();

  [[nodiscard]] bool uses(std::string_view name) const { return used_.contains(name); }
  /// Whether it stands where its absence need be no error, as in `decltype(&T::name)`.
  [[nodiscard]] bool probes(std::string_view name) const { return probed_.contains(name); }

 private:
  void read(std::string_view text);

  std::vector<std::string_view> pending_;
  std::vector<std::string_view> definitions_;  ///< emptied as they become pending
  std::unordered_map<std::string_view, std::vector<std::size_t>> defined_by_;
  Words used_;
  Words probed_;
};

}  // namespace hone
