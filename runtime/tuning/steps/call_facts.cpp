#include "tuning/steps/call_facts.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hone {
namespace {

std::vector<PassedArgument> copy_arguments(const Passed& passed, const Signature& signature) {
  std::vector<PassedArgument> copies;
  copies.reserve(signature.parameters.size());
  for (Position i = 0; i < signature.parameters.size(); ++i) {
    copies.push_back(
        {copy_bytes(passed.bound[i], signature.types[signature.parameters[i].type].size),
         passed.given.empty() ? detail::HostType() : passed.given[i].data().element,
         passed.extent(i)});
  }
  return copies;
}

bool is_pointer_at(const Signature& signature, Position position) {
  return signature.types[signature.parameters[position].type].kind == TypeKind::pointer;
}

/// Nothing if another argument may lead to the same memory by other addresses.
std::optional<std::pair<std::uint64_t, std::uint64_t>> own_reach(const Passed& passed,
                                                                 const Signature& signature,
                                                                 Position position) {
  const auto ours = passed.reach(position);
  for (Position i = 0; ours && !ours->is_sole && i < signature.parameters.size(); ++i) {
    const auto theirs = is_pointer_at(signature, i) ? passed.reach(i) : std::nullopt;
    if (theirs && (theirs->end <= ours->begin || ours->end <= theirs->begin) &&
        !cuda::are_distinct(*ours, *theirs)) {
      return std::nullopt;
    }
  }
  return ours ? std::optional(std::pair(ours->begin, ours->end)) : std::nullopt;
}

/// Whether its types show that the kernel reaches more than its pointer arguments do.
bool has_indirect_pointers(const Signature& signature) {
  return std::ranges::any_of(signature.parameters, [&](const Named& parameter) {
    const Type& type = signature.types[parameter.type];
    return signature.has_pointers(type.kind == TypeKind::pointer ? type.target : parameter.type);
  });
}

/// Those in structs too.
std::vector<PointerFacts> facts_of_pointers(const Passed& passed, const Signature& signature) {
  std::vector<PointerFacts> pointers;
  for (Position i = 0; i < signature.parameters.size(); ++i) {
    const auto& [name, type] = signature.parameters[i];
    const bool is_struct = !is_pointer_at(signature, i);
    for (const Run& run : signature.runs(type)) {
      const std::uint64_t end = std::min(run.offset + run.count * run.size, foldable_bytes);
      for (auto at = run.offset; run.kind == TypeKind::pointer && at < end; at += run.size) {
        const PointerPlace place{i, static_cast<std::uint32_t>(at)};
        const std::uint64_t address = passed.address(place);
        const cuda::Range range =
            address != 0 ? cuda::range_around(address) : cuda::Range{0, 0, true};
        const bool is_known = range.is_sole && (address == 0 || range.begin != range.end);
        pointers.push_back(
            {place, is_struct ? member_name(name, place.offset) : name, address,
             is_known ? std::optional(std::pair(range.begin, range.end)) : std::nullopt,
             signature.has_pointers(run.target)});
      }
    }
  }
  return pointers;
}

/// As in LaunchInfo.
std::vector<std::pair<PointerPlace, PointerPlace>> ends_among(
    const Passed& passed, const std::vector<PointerPlace>& places) {
  std::vector<std::pair<PointerPlace, PointerPlace>> ends;
  for (const PointerPlace& end : places) {
    // Each test is a question to the driver, and most pointers end nothing.
    if (!passed.is_end_of_any(end, places)) {
      continue;
    }
    for (const PointerPlace& other : places) {
      if (passed.address(other) < passed.address(end) && passed.is_end_of_any(end, {&other, 1})) {
        ends.emplace_back(end, other);
      }
    }
  }
  return ends;
}

bool has_pointers_in_globals(const Signature& signature) {
  return std::ranges::any_of(
      signature.globals, [&](const Named& global) { return signature.has_pointers(global.type); });
}

}  // namespace

LaunchInfo launch_info_of(const Request& request, const Signature& signature,
                          const cuda::Device& device, Modules& modules,
                          const std::vector<Word>& changing) {
  LaunchInfo launch_info{.shape = request.shape,
                         .architecture = device.architecture,
                         .multiprocessors = device.multiprocessors};
  std::vector<ArgumentFacts>& arguments = launch_info.arguments.emplace();
  for (const Named& parameter : signature.parameters) {
    const auto position = static_cast<Position>(arguments.size());
    const Type& type = signature.types[parameter.type];
    const bool is_pointer = type.kind == TypeKind::pointer;
    arguments.push_back(
        {parameter.name, type.kind, static_cast<std::uint32_t>(type.size),
         request.passed.bits(position, type.size),
         signature.has_pointers(is_pointer ? type.target : parameter.type),
         lies_in_any({position, static_cast<std::uint32_t>(std::min(type.size, foldable_bytes))},
                     changing),
         is_pointer ? own_reach(request.passed, signature, position) : std::nullopt});
  }
  for (Fold member : foldable_members(signature)) {
    member.bits = request.passed.bits(member);
    arguments[member.position].members.push_back({member, lies_in_any(member, changing)});
  }
  const std::vector<PointerFacts> pointers = facts_of_pointers(request.passed, signature);
  std::vector<PointerPlace> places;
  std::ranges::transform(pointers, std::back_inserter(places), &PointerFacts::place);
  launch_info.ends = ends_among(request.passed, places);
  if (std::ranges::any_of(places, [&](const PointerPlace& place) {
        return !is_pointer_at(signature, place.position);
      })) {
    launch_info.pointers = pointers;
  }
  launch_info.grid_keeps_changing = std::ranges::count(changing, grid_word) != 0;
  launch_info.variables = modules.steady_bytes();
  launch_info.has_pointers_in_globals = has_pointers_in_globals(signature);
  if (request.source.fixed() == nullptr) {
    launch_info.shape_for = [&request](const ParameterValues& values) {
      return request.source(values).data();
    };
  }
  if (!request.constraints.empty()) {
    launch_info.satisfies = [&request](const ParameterValues& values) {
      return satisfies(request.constraints, values);
    };
  }
  return launch_info;
}

std::vector<Extent> direct_memory(const Passed& passed, const Signature& signature) {
  std::vector<Extent> extents;
  const std::size_t count = has_indirect_pointers(signature) ? 0 : signature.parameters.size();
  for (Position i = 0; i < count; ++i) {
    if (const auto reach = is_pointer_at(signature, i) ? passed.reach(i) : std::nullopt;
        reach && reach->begin != reach->end) {
      extents.push_back({reach->begin, reach->end - reach->begin});
    }
  }
  return extents;
}

bool may_reach_peers(const Request& request, const Signature& signature,
                     const cuda::Device& device) {
  if (has_indirect_pointers(signature) || reaches_indirectly(request.shape) ||
      has_pointers_in_globals(signature)) {
    return cuda::devices().size() > 1;
  }
  for (Position i = 0; i < signature.parameters.size(); ++i) {
    if (is_pointer_at(signature, i) &&
        cuda::place_of(request.passed.bits(i, 8), device.handle) == cuda::Place::peer) {
      return true;
    }
  }
  return false;
}

std::string kinds_of_arguments(const Request& request, const Signature& signature,
                               const cuda::Device& device) {
  std::string kinds = cat(std::ranges::distance(request.shape.hints), " hints,");
  for (Position i = 0; i < signature.parameters.size(); ++i) {
    if (is_pointer_at(signature, i)) {
      kinds += cat(' ', static_cast<int>(cuda::place_of(request.passed.bits(i, 8), device.handle)),
                   request.passed.extent(i) ? "s" : "");
    } else if (const Type& type = signature.types[signature.parameters[i].type];
               is_integer(type.kind) || type.kind == TypeKind::boolean) {
      kinds += request.passed.bits(i, type.size) == 0 ? " zero" : " some";
    }
  }
  return kinds;
}

Call call_of(const Request& request, const Signature& signature, const Build& baseline,
             Modules& modules, Isolation isolation) {
  return {.signature = signature,
          .shape = request.shape,
          .baseline = baseline,
          .arguments = copy_arguments(request.passed, signature),
          .globals = modules.global_values(request.shape.stream),
          .is_in_place = isolation == Isolation::none};
}

}  // namespace hone
