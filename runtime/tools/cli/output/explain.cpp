#include "tools/cli/output/explain.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

using Variant = InspectedVariant;

bool is_full(const Variant& variant) {
  return variant.occupancy.warps >= variant.occupancy.max_warps;
}

std::vector<std::string> other_limits(const Variant& variant) {
  std::vector<std::string> limits = variant.occupancy.limits;
  std::erase(limits, "registers");
  return limits;
}

// Where something else sets the same limit, fewer registers would gain nothing.
bool registers_cost_warps(const Variant& variant) {
  return !is_full(variant) && !variant.occupancy.limits.empty() && other_limits(variant).empty();
}

bool is_cap_alone(const Variant& variant, const Architecture& arch) {
  const std::vector<std::string> flags = changed_flags(variant, arch.baseline);
  return flags.size() == 1 && flags.front().starts_with("-maxrregcount=");
}

template <class Accept, class Cost>
const Variant* cheapest(const Architecture& arch, Accept accept, Cost cost) {
  const Variant* best = nullptr;
  for (const Variant& variant : arch.others) {
    if (accept(variant) && (best == nullptr || cost(variant) < cost(*best))) {
      best = &variant;
    }
  }
  return best;
}

std::string flags_of(const Variant& variant, const Architecture& arch) {
  return join(changed_flags(variant, arch.baseline), " ");
}

std::string occupancy_of(const Variant& variant) { return percent(variant.occupancy.fraction()); }

std::string spill_of(const Variant& variant) {
  const int bytes = variant.resources.spill_bytes;
  return bytes == 0 ? "no spills" : counted(bytes, "byte") + " of spills";
}

std::string comparison(const std::vector<Architecture>& archs) {
  std::vector<std::string> counts;
  std::vector<std::string> costly;
  std::vector<std::string> harmless;
  bool same_registers = true;
  bool same_occupancy = true;
  const Variant& first = archs.front().baseline;
  for (const Architecture& arch : archs) {
    const Variant& baseline = arch.baseline;
    const int registers = baseline.resources.registers;
    counts.push_back((counts.empty() ? counted(registers, "register") : std::to_string(registers)) +
                     " on " + baseline.arch);
    (registers_cost_warps(baseline) ? costly : harmless).push_back(baseline.arch);
    same_registers = same_registers && registers == first.resources.registers;
    same_occupancy = same_occupancy && baseline.occupancy.fraction() == first.occupancy.fraction();
  }
  std::string text = "The baseline uses ";
  text += same_registers ? counted(first.resources.registers, "register") + " on each architecture."
                         : listed(counts) +
                               ": the compiler picks instructions and allots registers for each "
                               "architecture anew.";
  if (same_occupancy) {
    return text +
           (same_registers ? " Occupancy is " : " That does not change occupancy, which is ") +
           occupancy_of(first) + " on each.";
  }
  if (costly.empty()) {
    return text + " Occupancy differs, but not because of registers.";
  }
  text += " Occupancy differs, and registers limit it on " + listed(costly);
  text += harmless.empty() ? "." : " but not on " + listed(harmless) + ".";
  const bool same_room = std::ranges::all_of(archs, [&](const Architecture& arch) {
    return arch.baseline.occupancy.max_warps == first.occupancy.max_warps;
  });
  return same_room ? text : text + " These GPUs also have room for different numbers of warps.";
}

std::string next_step(const Architecture& arch) {
  const auto gains = [&](const Variant& v) {
    return v.occupancy.warps > arch.baseline.occupancy.warps;
  };
  const auto cost = [&](const Variant& v) {
    return std::tuple(v.occupancy.warps, v.resources.spill_bytes,
                      changed_flags(v, arch.baseline).size());
  };
  const Variant* any = cheapest(arch, gains, cost);
  if (any == nullptr) {
    return " No variant here has more.";
  }
  const Variant* cap = cheapest(
      arch, [&](const Variant& v) { return gains(v) && is_cap_alone(v, arch); }, cost);
  const Variant& step = cap != nullptr ? *cap : *any;
  std::string text = " The next step is " + occupancy_of(step) + ", which " + flags_of(step, arch) +
                     " reaches with " + counted(step.resources.registers, "register") + " and " +
                     spill_of(step);
  if (any->occupancy.warps == step.occupancy.warps &&
      any->resources.spill_bytes < step.resources.spill_bytes) {
    text += " (" + flags_of(*any, arch) + ": " + spill_of(*any) + ")";
  }
  return text + ".";
}

std::string spills(const Architecture& arch) {
  const int bytes = arch.baseline.resources.spill_bytes;
  if (bytes == 0) {
    return "";
  }
  const Variant* relief = cheapest(
      arch,
      [&](const Variant& v) {
        return v.resources.spill_bytes < bytes && v.occupancy.warps > 0 && is_cap_alone(v, arch);
      },
      [](const Variant& v) { return std::tuple(v.resources.spill_bytes, -v.occupancy.warps); });
  const std::string text = " The baseline spills " + counted(bytes, "byte");
  return relief == nullptr ? text + "."
                           : text + "; " + flags_of(*relief, arch) + " has " + spill_of(*relief) +
                                 ", at " + occupancy_of(*relief) + " occupancy.";
}

std::string limit_text(const std::vector<std::string>& limits) {
  std::vector<std::string> names;
  std::ranges::transform(limits, std::back_inserter(names), [](const std::string& limit) {
    return limit == "blocks" || limit == "warps" ? "the number of " + limit : limit;
  });
  return listed(names);
}

std::string account(const Architecture& arch) {
  const Variant& baseline = arch.baseline;
  const Occupancy& occupancy = baseline.occupancy;
  const std::string registers = counted(baseline.resources.registers, "register");
  const std::string warps =
      std::to_string(occupancy.warps) + " of " + counted(occupancy.max_warps, "warp");
  std::string text = "On " + baseline.arch + ", ";
  if (occupancy.warps == 0) {
    text += "the baseline cannot launch with " + counted(baseline.block, "thread") + " a block";
    text += occupancy.limits.empty() ? "." : "; the limit is " + listed(occupancy.limits) + ".";
  } else if (is_full(baseline)) {
    text += registers + " leave occupancy at 100%, so a lower cap cannot add warps.";
  } else if (registers_cost_warps(baseline)) {
    text += registers + " hold occupancy to " + occupancy_of(baseline) + " (" + warps + ").";
  } else {
    text += "occupancy is held to " + occupancy_of(baseline) + " (" + warps + ") by " +
            limit_text(other_limits(baseline)) + ", so fewer than " + registers +
            " would not raise it.";
  }
  return text + (registers_cost_warps(baseline) ? next_step(arch) : "") + spills(arch);
}

}  // namespace

std::vector<Architecture> by_architecture(const Inspection& inspection) {
  std::vector<Architecture> archs;
  for (const Variant& variant : inspection.variants) {
    if (archs.empty() || archs.back().baseline.arch != variant.arch) {
      archs.push_back({variant, {}});
    } else {
      archs.back().others.push_back(variant);
    }
  }
  return archs;
}

std::vector<std::string> changed_flags(const Variant& variant, const Variant& baseline) {
  const std::vector<std::string> base = split(baseline.flags, ' ');
  std::vector<std::string> flags = split(variant.flags, ' ');
  std::erase_if(flags, [&](const std::string& flag) { return std::ranges::count(base, flag) > 0; });
  return flags;
}

std::vector<std::string> explain(const Inspection& inspection) {
  const std::vector<Architecture> archs = by_architecture(inspection);
  std::vector<std::string> paragraphs;
  if (archs.size() > 1) {
    paragraphs.push_back(comparison(archs));
  }
  std::ranges::transform(archs, std::back_inserter(paragraphs), account);
  paragraphs.emplace_back(
      "Nothing was timed. More warps hide latency and spills add memory traffic; only 'hone tune' "
      "on the GPU can tell which variant is faster.");
  return paragraphs;
}

}  // namespace hone::cli
