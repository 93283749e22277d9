#include "space/axis.hpp"
#include "support/text.hpp"

// What a launch can vary beside its block, with no new compile.
namespace hone {
namespace {

std::optional<std::string> parse_number_or(std::string_view word, std::string_view text,
                                           std::int64_t least, std::int64_t most) {
  const auto number = parse_integer(text);
  if (number && *number >= least && *number <= most) {
    return cat(*number);
  }
  return text == word ? std::optional<std::string>(text) : std::nullopt;
}

}  // namespace

// A wave is as many blocks as the GPU holds at once.
constinit const Axis waves_axis{
    .name = "waves",
    .plain = "full",
    .takes = "1 to 100000, full",
    .effect = Effect::order,
    .compiles = false,
    .parse = [](std::string_view text) { return parse_number_or("full", text, 1, 100'000); },
    .offer =
        [](const LaunchInfo&) {
          return Offer{{"1", "2", "4", "8", "20", "48", "128"}};
        },
    .apply = [](const Axis&, const std::string& value, const LaunchInfo&,
                Variant& variant) { variant.waves = parse_integer(value).value_or(0); }};

constinit const Axis carveout_axis{
    .name = "carveout",
    .plain = "default",
    .takes = "0 to 100, default",
    .compiles = false,
    .on_request = true,
    .parse = [](std::string_view text) { return parse_number_or("default", text, 0, 100); },
    .offer =
        [](const LaunchInfo&) {
          return Offer{{"0", "25", "50", "100"}};
        },
    .apply =
        [](const Axis&, const std::string& value, const LaunchInfo&, Variant& variant) {
          variant.carveout = static_cast<int>(parse_integer(value).value_or(-1));
        }};

}  // namespace hone
