#include "tools/cli/output/inspection_text.hpp"

#include <algorithm>
#include <functional>

#include "support/table.hpp"
#include "tools/cli/output/explain.hpp"
#include "tools/cli/text.hpp"

namespace hone::cli {
namespace {

std::vector<std::string> row(const InspectedVariant& variant, const std::string& flags) {
  return {std::to_string(variant.resources.registers),
          std::to_string(variant.resources.spill_bytes),
          std::to_string(variant.resources.stack_bytes),
          std::to_string(variant.resources.shared_bytes),
          percent(variant.occupancy.fraction()),
          join(variant.occupancy.limits, ", "),
          flags};
}

std::string section(Architecture arch, const InspectOptions& options) {
  std::ranges::stable_sort(arch.others, std::greater(), [](const InspectedVariant& variant) {
    return variant.resources.registers;
  });
  constexpr auto right = Table::Align::right;
  Table table({{"registers", right},
               {"spill B", right},
               {"stack B", right},
               {"shared B", right},
               {"occupancy", right},
               {"limited by"},
               {"flags"}});
  table.add(row(arch.baseline, "baseline"));
  int flag_sets = arch.baseline.flag_sets;
  for (const InspectedVariant& variant : arch.others) {
    table.add(row(variant, join(changed_flags(variant, arch.baseline), " ")));
    flag_sets += variant.flag_sets;
  }
  std::string title =
      arch.baseline.arch + ", " + counted(arch.baseline.block, "thread") + " a block";
  if (options.shared_bytes > 0) {
    title += ", " + counted(options.shared_bytes, "byte") + " of dynamic shared memory";
  }
  return title + ": " + counted(arch.others.size() + 1, "distinct machine code") + " from " +
         counted(flag_sets, "flag set") + "\n" + table.text();
}

}  // namespace

std::string inspection_text(const Inspection& inspection, const InspectOptions& options) {
  std::string text = signature_lines(inspection.kernel, inspection.parameters);
  text += inspection.source + ", " + inspection.compiler + "\n";
  if (!inspection.variants.empty()) {
    text += "baseline: " + inspection.variants.front().flags + "\n";
  }
  for (const Architecture& arch : by_architecture(inspection)) {
    text += '\n' + section(arch, options);
  }
  text += inspection.notes.empty() ? "" : "\n";
  for (const std::string& note : inspection.notes) {
    text += wrapped("note: " + note, "      ");
  }
  for (const std::string& paragraph : explain(inspection)) {
    text += '\n' + wrapped(paragraph);
  }
  return text;
}

}  // namespace hone::cli
