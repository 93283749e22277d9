// The input is the value of HONE_FLAGS, HONE_BUDGET and HONE_PRECISION alike.
#include "fuzz/seeds.hpp"
#include "hone/error.hpp"
#include "hone/settings.hpp"
#include "space/axis.hpp"
#include "space/pins.hpp"
#include "support/text.hpp"

namespace hone::fuzz {
namespace {

Pins pins_of(const std::string& flags) { return pins_for(parse_flags(flags, "FLAGS"), "k"); }

/// A log line's tail is written like this, and users paste it into HONE_FLAGS.
void check_reading_back(const Pins& pins) {
  Texts flags;
  for (const auto& [name, value] : pins.axes) {
    flags.push_back(quote_flag(cat('-', name, '=', value)));
  }
  for (const std::string& option : pins.options) {
    flags.push_back(quote_flag(option));
  }
  const Pins again = pins_of("k: " + join(flags, " "));
  require(again.axes == pins.axes, "pins read back as themselves");
  require(again.options == pins.options, "options read back as themselves");
}

bool check_flags(const std::string& text) {
  const std::string macro = "-DX=" + text;
  require(
      text.find('\0') != std::string::npos || pins_of(quote_flag(macro)).options == Texts{macro},
      "any text survives quoting");
  std::vector<FlagRule> rules;
  try {
    rules = parse_flags(text, "FLAGS");
  } catch (const SettingError& error) {
    require(std::string_view(error.what()).starts_with("FLAGS: "), "an error names its origin");
    return false;
  }
  for (const FlagRule& rule : rules) {
    require(rule.matches(rule.pattern), "a pattern matches its own text");
    check_reading_back(rule.pins);
  }
  return true;
}

bool check_flags(std::string_view input) {
  const std::string text(input);
  const auto budget = unless_refused<SettingError>([&] { return parse_budget(text); });
  require(!budget || budget->count() > 0, "a budget is positive");
  const auto precision = unless_refused<SettingError>([&] { return parse_precision(text); });
  require(!precision || (*precision >= 0 && *precision < 1), "a tolerance is below 1");
  return check_flags(text) || budget || precision;
}

Texts flags_seeds() {
  return {"-ftz=false -maxrregcount 64 --use_fast_math -block=32x8 -rest=baseline",
          "wave*: -prec-div=true; ns::k<float, 4>: -block=auto -DTILE=32 -D 'A=b c' -U B",
          "-Xptxas -dlcm=cg -Xptxas=-v -I\"my dir\" -include a\\ b.h -std c++17 -O3 -arch=sm_80",
          "500ms",
          "1.5 min",
          "exhaustive",
          "1e-5",
          "exact"};
}

}  // namespace

Target flags_target() {
  Texts words = words_in("= ; : :: ' \" \\ * ? , -- auto none true nan inf 1e308 4294967296 -D -I");
  for (const Axis* axis : all_axes()) {
    words.push_back(cat(" -", axis->name, '='));
  }
  return {"flags", check_flags, flags_seeds, std::move(words)};
}

}  // namespace hone::fuzz
