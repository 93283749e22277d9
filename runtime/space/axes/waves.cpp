#include "space/axis.hpp"
#include "support/text.hpp"

namespace hone {

// A wave is as many blocks as the GPU holds at once.
extern constinit const Axis waves_axis{
    .name = "waves",
    .plain = "full",
    .takes = "1 to 100000, full",
    .stage = Stage::launch,
    .effect = Effect::order,
    .parse = [](std::string_view text) { return parse_number_or("full", text, 1, 100'000); },
    .offer =
        [](const LaunchInfo&) {
          return Offer{{"1", "2", "4", "8", "20", "48", "128"}};
        },
    .apply = [](const Axis&, const std::string& value, const LaunchInfo&,
                Variant& variant) { variant.waves = parse_integer(value).value_or(0); },
    .applies = [](const LaunchInfo& launch_info) { return launch_info.shape.has_grid_stride; },
    .may_reorder = [](const LaunchInfo&) { return true; }};

}  // namespace hone
