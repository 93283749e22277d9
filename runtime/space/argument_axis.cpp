#include "space/argument_axis.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hone {

std::optional<std::string> parse_names(std::string_view text) {
  const bool is_list = std::ranges::all_of(split(text, ','), [](std::string_view name) {
    return !name.empty() &&
           std::ranges::all_of(name, [](char c) { return is_word_character(c) || c == '+'; });
  });
  return is_list ? std::optional<std::string>(text) : std::nullopt;
}

Offer offer_parts_of_arguments(const LaunchInfo& launch_info,
                               const std::function<std::vector<std::string>(Position)>& names_in) {
  if (std::string obstacle = obstacle_to_assumptions(launch_info); !obstacle.empty()) {
    return {{}, std::move(obstacle)};
  }
  const std::vector<ArgumentFacts>& arguments = launch_info.arguments.value();
  std::vector<std::string> names;
  for (Position i = 0; i < arguments.size(); ++i) {
    // The elements of a parameter pack all have one name.
    if (!arguments[i].name.empty() &&
        std::ranges::count(arguments, arguments[i].name, &ArgumentFacts::name) == 1) {
      std::ranges::move(names_in(i), std::back_inserter(names));
    }
  }
  return names.empty() ? Offer{} : Offer{{join(names, ",")}};
}

Offer offer_arguments(const LaunchInfo& launch_info,
                      const std::function<bool(Position)>& qualifies) {
  return offer_parts_of_arguments(launch_info, [&](Position i) {
    return std::vector(qualifies(i) ? 1 : 0, launch_info.arguments->at(i).name);
  });
}

std::vector<std::string_view> names_of(const std::string& value) {
  return value == "none" ? std::vector<std::string_view>{} : split(value, ',');
}

Position position_of(std::string_view name, const LaunchInfo& launch_info) {
  const std::vector<ArgumentFacts>& arguments = launch_info.arguments.value();
  return static_cast<Position>(std::ranges::find(arguments, name, &ArgumentFacts::name) -
                               arguments.begin());
}

std::vector<Position> positions_of(const std::string& value, const LaunchInfo& launch_info) {
  std::vector<Position> positions;
  for (const std::string_view name : names_of(value)) {
    positions.push_back(position_of(name, launch_info));
  }
  return positions;
}

std::vector<std::string> pointers_in(const LaunchInfo& launch_info, Position position,
                                     const std::function<bool(const PointerFacts&)>& qualifies) {
  std::vector<std::string> names;
  for (const PointerFacts& pointer : launch_info.pointers) {
    if (pointer.place.position == position && pointer.address != 0 && pointer.allocation &&
        qualifies(pointer)) {
      names.push_back(pointer.name);
    }
  }
  return names;
}

std::vector<PointerPlace> places_of(const std::string& value, const LaunchInfo& launch_info) {
  std::vector<PointerPlace> places;
  for (const std::string_view name : names_of(value)) {
    places.push_back(std::ranges::find(launch_info.pointers, name, &PointerFacts::name)->place);
  }
  return places;
}

}  // namespace hone
