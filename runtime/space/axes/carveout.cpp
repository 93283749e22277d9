#include "space/axis.hpp"
#include "support/text.hpp"

namespace hone {

extern constinit const Axis carveout_axis{
    .name = "carveout",
    .plain = "default",
    .takes = "0 to 100, default",
    .stage = Stage::launch,
    .on_request = true,
    .parse = [](std::string_view text) { return parse_number_or("default", text, 0, 100); },
    .offer =
        [](const LaunchInfo&) {
          return Offer{{"0", "25", "50", "100"}};
        },
    .apply =
        [](const Axis&, const std::string& value, const LaunchInfo&, Variant& variant) {
          variant.launch.carveout = static_cast<int>(parse_integer(value).value_or(-1));
        },
    .applies = [](const LaunchInfo& launch_info) { return launch_info.arguments.has_value(); }};

}  // namespace hone
