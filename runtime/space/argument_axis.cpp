#include "space/argument_axis.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hone {

std::optional<std::string> parse_names(std::string_view text) {
  const bool is_list = std::ranges::all_of(split(text, ','), [](std::string_view name) {
    return !name.empty() && std::ranges::all_of(name, is_word_character);
  });
  return is_list ? std::optional<std::string>(text) : std::nullopt;
}

Offer offer_arguments(const LaunchInfo& launch_info,
                      const std::function<bool(Position)>& qualifies) {
  const std::vector<ArgumentFacts>& arguments = launch_info.arguments.value();
  if (const std::string& unknown = launch_info.baseline->traits.unknown; !unknown.empty()) {
    return {{}, cat("nothing is assumed of the call, since hone does not know ", unknown)};
  }
  // Each of these lets the compiler share or hoist products, and so fuse other operations.
  if (launch_info.precision == exact && launch_info.baseline->traits.may_fuse) {
    return {{}, "nothing is assumed of the call, since that could change exact results"};
  }
  std::vector<std::string> names;
  for (Position i = 0; i < arguments.size(); ++i) {
    // The elements of a parameter pack all have one name.
    if (!arguments[i].name.empty() &&
        std::ranges::count(arguments, arguments[i].name, &ArgumentFacts::name) == 1 &&
        qualifies(i)) {
      names.push_back(arguments[i].name);
    }
  }
  return names.empty() ? Offer{} : Offer{{join(names, ",")}};
}

std::vector<Position> positions_of(const std::string& value, const LaunchInfo& launch_info) {
  std::vector<Position> positions;
  for (const std::string_view name :
       value == "none" ? std::vector<std::string_view>{} : split(value, ',')) {
    const std::vector<ArgumentFacts>& arguments = launch_info.arguments.value();
    positions.push_back(static_cast<Position>(
        std::ranges::find(arguments, name, &ArgumentFacts::name) - arguments.begin()));
  }
  return positions;
}

}  // namespace hone
