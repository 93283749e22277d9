#include "trial/values.hpp"

#include <algorithm>
#include <cstring>

#include "trial/lanes.hpp"

namespace hone {
namespace {

/// A product by such a number, as by 0, 1 or 2.5, is often exact.
bool is_dull(std::uint64_t bits, Format format) {
  return (bits & hone_verify::low_bits(hone_verify::fraction_bits(format) / 2)) == 0;
}

/// They move far less than the numbers of an array, since one may scale every index.
void perturb_dull_numbers(Bytes& bytes, const std::vector<Run>& value) {
  for (const Lane& lane : lanes_of({.element = value})) {
    const std::uint64_t width = hone_verify::width(lane.format);
    const std::uint64_t end = std::min<std::uint64_t>(lane.actual + lane.run * width, bytes.size());
    for (std::uint64_t at = lane.actual; is_floating(lane.format) && at + width <= end;
         at += width) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &bytes[at], width);
      if (is_dull(bits, lane.format)) {
        bits = hone_verify::perturbed(bits, lane.format, Perturbation::positive, at ^ bits,
                                      hone_verify::fraction_bits(lane.format) / 2);
        std::memcpy(&bytes[at], &bits, width);
      }
    }
  }
}

std::vector<Run> runs_of_global(const Signature& signature, const std::string& name) {
  const auto named = std::ranges::find(signature.globals, name, &Named::name);
  return signature.runs(named != signature.globals.end() ? named->type : unknown_type);
}

}  // namespace

void describe_values(const Call& call, Layout& layout) {
  const Signature& signature = call.signature;
  for (const PassedArgument& argument : call.arguments) {
    layout.values.arguments.push_back(argument.bytes);
  }
  layout.values.globals = call.globals;
  layout.variables = call.variables;
  layout.original = call.original;
  Values& perturbed = layout.perturbed_values = layout.values;
  for (std::size_t i = 0; i < perturbed.arguments.size(); ++i) {
    perturb_dull_numbers(perturbed.arguments[i], signature.runs(signature.parameters[i].type));
  }
  for (GlobalValue& global : perturbed.globals) {
    perturb_dull_numbers(global.bytes, runs_of_global(signature, global.name));
  }
  for (const Global& global : call.baseline.globals) {
    if (global.written) {
      layout.written_globals.push_back({global.name, runs_of_global(signature, global.name)});
    }
  }
}

}  // namespace hone
