#include "inspect/winners/statement.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>

#include "dispatch/guards.hpp"
#include "hone/settings.hpp"
#include "support/demangle.hpp"
#include "support/lines.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

using Points = std::vector<std::string>;

std::string bullets(const Points& points) {
  std::string text;
  for (const std::string& point : points) {
    text += wrapped("- " + on_one_line(point), "  ");
  }
  return text;
}

std::string labelled(std::string label, const std::string& value) {
  constexpr std::size_t width = 12;
  label.resize(width, ' ');
  return cat(label, on_one_line(value), '\n');
}

std::string as_triple(const Dim& sizes) {
  return cat('(', sizes.x, ", ", sizes.y, ", ", sizes.z, ')');
}

std::string heading_of(const StoredWinner& winner) {
  const Report& report = winner.report;
  const Signature& signature = winner.origin.signature;
  Points parameters;
  for (const Named& named : signature.parameters) {
    parameters.emplace_back(trim(cat(signature.types[named.type].name, ' ', named.name)));
  }
  const auto& time = report.winner.time_us;
  return cat(
      labelled("Kernel", parameters.empty() ? report.kernel
                                            : cat(report.kernel, '(', join(parameters, ", "), ')')),
      labelled("Source", winner.origin.path), labelled("Choice", winner.id),
      labelled("Tuned for", cat(report.device, " (", report.arch, "), ", report.problem)),
      labelled("Precision", precision_text(report.tolerance)),
      labelled("Variant", report.winner.flags),
      labelled("Time", time && report.baseline.time_us
                           ? cat(fixed(*time, 2), " us, against the baseline's ",
                                 fixed(*report.baseline.time_us, 2), " us")
                           : "none: it was pinned, so hone has neither timed nor checked it"));
}

std::string place_in(const StoredWinner& winner, const PointerPlace& place) {
  const Signature& signature = winner.origin.signature;
  const bool is_whole =
      place.position < signature.parameters.size() &&
      signature.types[signature.parameters[place.position].type].kind == TypeKind::pointer;
  return cat(is_whole ? "" : cat("the pointer at byte ", place.offset, " of "),
             winner.argument(place.position));
}

std::string places_in(const StoredWinner& winner, const std::vector<PointerPlace>& places) {
  Points words;
  for (const PointerPlace& place : places) {
    words.push_back(place_in(winner, place));
  }
  return join(words, " or ");
}

/// Such as "be 2, the 4 bytes 0x40000000". `alone` is a guard with only that fold.
std::string required_value(const StoredWinner& winner, const Fold& fold, const Guard& alone) {
  constexpr int hexadecimal = 16;
  std::array<char, 2 * sizeof fold.bits> digits{};
  const std::string bits =
      cat("the bits 0x",
          std::string(digits.data(),
                      std::to_chars(digits.begin(), digits.end(), fold.bits, hexadecimal).ptr),
          " in ", counted(fold.size, "byte"));
  if (winner.origin.signature.parameters.empty()) {
    return cat("have ", bits, '.');
  }
  const std::string term = to_string(alone, winner.origin.signature);
  return cat("be ", term.substr(term.rfind('=') + 1), ": ", bits, '.');
}

Points argument_rules(const StoredWinner& winner) {
  // This stops compiling when a guard has a new field.
  const auto& [values, no_alias, aligned, block, grid, members, pointers, constants] =
      winner.variant.guard;
  Points points;
  for (const Fold& fold : values) {
    points.push_back(cat("The value of ", winner.argument(fold.position), " must ",
                         required_value(winner, fold, {.values = {fold}})));
  }
  for (const Fold& fold : members) {
    points.push_back(cat("The member at byte ", fold.offset, " of ", winner.argument(fold.position),
                         " must ", required_value(winner, fold, {.members = {fold}})));
  }
  if (!constants.empty()) {
    points.push_back(cat("It is right for any __constant__ data, but was timed with ",
                         to_string(Guard{.constants = constants}, {}), '.'));
  }
  std::map<Position, Points> rivals;
  for (const NoAlias& pair : no_alias) {
    rivals[pair.first].push_back(winner.argument(pair.second));
  }
  for (const auto& [position, others] : rivals) {
    points.push_back(cat("The memory behind ", winner.argument(position),
                         " must not overlap that behind ", join(others, " or "), '.'));
  }
  if (!pointers.read.empty() && !pointers.written.empty()) {
    points.push_back(cat("No memory behind ", places_in(winner, pointers.read),
                         " may overlap that behind ", places_in(winner, pointers.written), '.'));
  }
  for (const PointerPlace& place : pointers.backward) {
    points.push_back(cat("The address in ", place_in(winner, place),
                         " must not be the end of another pointer's allocation."));
  }
  std::set<Position> offsets;
  for (const PointerPlace& sign : pointers.signs) {
    offsets.insert(sign.position);
  }
  for (const Position position : offsets) {
    points.push_back(
        cat("If ", winner.argument(position),
            " holds a negative offset, no pointer may be the end of another's allocation."));
  }
  for (const Position position : aligned) {
    points.push_back(cat("The address in ", winner.argument(position), " must be a multiple of ",
                         assumed_alignment, '.'));
  }
  for (const PointerPlace& place : pointers.aligned) {
    points.push_back(cat("The address in ", place_in(winner, place), " must be a multiple of ",
                         assumed_alignment, '.'));
  }
  return points;
}

Points shape_rules(const StoredWinner& winner) {
  const CompiledVariant& variant = winner.variant;
  const std::string& problem = winner.report.problem;
  Points points{cat("The block must be ",
                    as_triple(variant.guard.block.value_or(variant.launch.block)), '.')};
  if (variant.guard.grid) {
    points.push_back(cat("The grid must be ", as_triple(*variant.guard.grid), '.'));
  }
  if (variant.launch.max_blocks < max_grid.x) {
    points.push_back(
        cat("The kernel strides over its range. Launch enough blocks to cover that, "
            "but no more than ",
            variant.launch.max_blocks, '.'));
  } else if (contains(problem, " threads")) {
    points.emplace_back(
        "In each dimension, the grid is the number of threads that you need, divided by this block "
        "and rounded up.");
  }
  if (constexpr std::string_view lead = " in clusters of "; contains(problem, lead)) {
    const std::string rest = problem.substr(problem.find(lead) + lead.size());
    points.push_back(cat("Launch it in clusters of ", rest.substr(0, rest.find_first_of(", ")),
                         " blocks. For more than 8, first set the function's "
                         "NON_PORTABLE_CLUSTER_SIZE_ALLOWED."));
  }
  if (contains(problem, ", cooperative")) {
    points.emplace_back("The launch must be cooperative.");
  }
  if (!variant.parameters.empty()) {
    Points values;
    for (const auto& [name, value] : variant.parameters) {
      values.push_back(cat(name, '=', value));
    }
    points.push_back(cat("It is built with ", join(values, ", "),
                         ". Work out the grid, the shared memory and all else that follows your "
                         "parameters from these values, and keep to your constraints on them."));
  }
  points.emplace_back(
      contains(problem, "shared bytes")
          ? "Give it the dynamic shared memory that the kernel needs for this block. Above 48 KiB, "
            "first raise the function's MAX_DYNAMIC_SHARED_SIZE_BYTES."
          : "It was tuned with no dynamic shared memory.");
  if (variant.launch.carveout >= 0) {
    points.push_back(cat("For its speed, set the function's PREFERRED_SHARED_MEMORY_CARVEOUT to ",
                         variant.launch.carveout, '.'));
  }
  return points;
}

Points regrouping_rules(const CompiledVariant& variant) {
  const Tiling& tiling = variant.launch.tiling.value();
  const Dim block = variant.guard.block.value_or(variant.launch.block);
  Points points{
      cat("Its threads are regrouped, so DO NOT launch it with the grid and block above. Let T be "
          "that grid times that block, in each dimension. T.x must be at most ",
          Tiling::max_threads_across, '.'),
      cat("Launch blocks of ", as_triple(tiling.block), ", in a grid of T divided by ",
          as_triple(tiling.tile), " and rounded up."),
      cat("Pass T as argument ", tiling.parameters + 1,
          ", after the kernel's own: a uint3, which is three 32-bit numbers.")};
  if (variant.guard.grid) {
    const Geometry real = geometry_of(variant.launch, grid(*variant.guard.grid, block).data());
    if (real.extra) {
      points.push_back(cat("Here T is ", as_triple(real.extra->threads),
                           ", and the grid to launch is ", as_triple(real.grid), '.'));
    }
  }
  return points;
}

Points variable_rules(const StoredWinner& winner) {
  const Build& build = winner.variant.build;
  Points points;
  if (const auto& nvcc = winner.origin.nvcc) {
    for (std::size_t i = 0; i < nvcc->variables.size(); ++i) {
      if (std::ranges::count(build.globals, address_slot(i), &Global::name) != 0) {
        points.push_back(cat(
            "Before the first launch, copy the 8-byte device address of the "
            "program's variable ",
            source_name(nvcc->variables[i]), " (cudaGetSymbolAddress) into the module's global ",
            address_slot(i), " (cuModuleGetGlobal)."));
      }
    }
    return points;
  }
  for (const Global& global : build.globals) {
    points.push_back(cat("The module has its own copy of the variable ", global.name, ", of ",
                         counted(global.size, "byte"),
                         ". Where the program sets or reads that, use cuModuleGetGlobal with the "
                         "symbol ",
                         global.symbol, '.',
                         global.written || global.escapes
                             ? " All kernels that share it must come from this one module."
                             : ""));
  }
  return points;
}

std::string section_on_code(const StoredWinner& winner) {
  const CompiledVariant& variant = winner.variant;
  Points points{"Load it with cuModuleLoad, and find the symbol with cuModuleGetFunction."};
  if (variant.launch.tiling) {
    std::ranges::move(regrouping_rules(variant), std::back_inserter(points));
  }
  if (variant.launch.direction) {
    points.push_back(cat("Pass an unsigned int as argument ", *variant.launch.direction + 1,
                         ", after all others. With 1 its blocks run backwards, and with 0 "
                         "forwards. For its speed, pass each in turn. It is right with either."));
  }
  if (variant.launch.overlaps) {
    points.emplace_back(
        "It waits for the kernel before it. For its speed, launch it with cuLaunchKernelEx and "
        "CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION set to 1, except while a graph is "
        "being captured. It is right without that too.");
  }
  std::ranges::move(variable_rules(winner), std::back_inserter(points));
  return cat(labelled("File", WinnerFiles(winner).code), labelled("Symbol", variant.build.symbol),
             '\n', bullets(points));
}

std::string section_on_source(const StoredWinner& winner, const SourceBuild& build) {
  if (!build.obstacle.empty()) {
    return bullets({cat("There is no file for nvcc, since ", build.obstacle, '.')});
  }
  Points words{"nvcc"};
  for (const std::string& flag : build.flags) {
    words.push_back(contains(flag, " ") ? shell_word(flag) : flag);
  }
  const std::string file = WinnerFiles(winner).source;
  Points points = build.warnings;
  points.emplace_back(
      "Add the code that launches it to the end of that file, or build with -cubin in place of -c. "
      "Launch it with the kernel's own arguments, and the grid and block of the guard.");
  if (const auto& others = winner.origin.linked; !others.empty()) {
    points.push_back(
        cat("Compile ", join(others, ", "), " with the same flags, and link them all."));
  }
  if (!build.left_out.empty()) {
    points.push_back(cat("No flag of nvcc reproduces ", join(build.left_out, " "),
                         ". So this is another variant than the winner, which hone may never have "
                         "timed or checked. Compare its results with the plain build's."));
  } else {
    points.emplace_back(
        "nvcc does not always make the winner's machine code, even in the release of hone's NVRTC. "
        "Compare its results with the plain build's.");
  }
  if (winner.variant.launch.overlaps) {
    points.emplace_back(
        "It does not wait for the kernel before it, so NEVER launch it with "
        "PROGRAMMATIC_STREAM_SERIALIZATION.");
  }
  if (!winner.variant.build.globals.empty()) {
    points.emplace_back(
        "The file has its own copy of each __device__ and __constant__ variable, which the rest of "
        "the program does not see. Set and read them from this file.");
  }
  points.emplace_back(
      "Link no other build of a kernel that has the same name, and tune again after any edit to "
      "the source.");
  return cat(labelled("Command", cat(join(words, " "), " -c ", file)),
             labelled("Launch", build.kernel), '\n', bullets(points));
}

}  // namespace

std::string statement_of(const StoredWinner& winner, const SourceBuild& build,
                         const StoredWinner& general) {
  Points rules = argument_rules(winner);
  std::ranges::move(shape_rules(winner), std::back_inserter(rules));
  if (winner.report.tolerance > ieee) {
    rules.emplace_back(
        "Its results may differ from the plain build's. They were within the precision above on "
        "the data of one launch.");
  }
  return cat(heading_of(winner), "\nTHE GUARD AND THE LAUNCH\n\n",
             wrapped(cat("Nothing checks these any more, and a launch that breaks one can give "
                         "wrong results with no error. For any other launch, use ",
                         winner.report.guard.empty() ? "the plain build."
                                                     : cat("the general winner, in ",
                                                           WinnerFiles(general).statement, '.'))),
             '\n', bullets(rules), "\nEITHER LOAD THE WINNER'S CODE\n\n", section_on_code(winner),
             "\nOR BUILD THE SOURCE WITH NVCC\n\n", section_on_source(winner, build));
}

}  // namespace hone
