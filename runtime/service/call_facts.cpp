#include "service/call_facts.hpp"

#include <algorithm>

namespace hone {
namespace {

std::vector<PassedArgument> copy_arguments(const Passed& passed, const Signature& signature) {
  std::vector<PassedArgument> copies;
  copies.reserve(passed.given.size());
  for (std::size_t i = 0; i < passed.given.size(); ++i) {
    const detail::ArgumentData& given = passed.given[i].data();
    copies.push_back(
        {copy_bytes(passed.bound[i], signature.types[signature.parameters[i].type].size),
         given.element, given.has_extent ? std::optional(given.extent) : std::nullopt});
  }
  return copies;
}

}  // namespace

Situation situation_of(const Request& request, const Signature& signature,
                       const cuda::Device& device, const Watcher& watcher) {
  Situation situation{.shape = request.shape,
                      .architecture = device.architecture,
                      .multiprocessors = device.multiprocessors};
  std::vector<ArgumentFacts>& arguments = situation.arguments.emplace();
  for (const Named& parameter : signature.parameters) {
    const auto position = static_cast<Position>(arguments.size());
    const Type& type = signature.types[parameter.type];
    const bool is_pointer = type.kind == TypeKind::pointer;
    arguments.push_back({parameter.name, type.kind, static_cast<std::uint32_t>(type.size),
                         request.passed.bits(position, type.size),
                         signature.has_pointers(is_pointer ? type.target : parameter.type),
                         watcher.keeps_changing(position),
                         is_pointer ? request.passed.reach(position) : std::nullopt});
  }
  situation.has_pointers_in_globals = std::ranges::any_of(
      signature.globals, [&](const Named& global) { return signature.has_pointers(global.type); });
  if (request.source.fixed() == nullptr) {
    situation.shape_for = [&request](const ParameterValues& values) {
      return request.source(values).data();
    };
  }
  if (!request.constraints.empty()) {
    situation.satisfies = [&request](const ParameterValues& values) {
      return satisfies(request.constraints, values);
    };
  }
  return situation;
}

std::vector<Extent> direct_memory(const Passed& passed, const Signature& signature) {
  std::vector<Extent> extents;
  for (Position i = 0; i < signature.parameters.size(); ++i) {
    const TypeId id = signature.parameters[i].type;
    const Type& type = signature.types[id];
    if (signature.has_pointers(type.kind == TypeKind::pointer ? type.target : id)) {
      return {};
    }
    if (const auto reach = type.kind == TypeKind::pointer ? passed.reach(i) : std::nullopt;
        reach && reach->first != reach->second) {
      extents.push_back({reach->first, reach->second - reach->first});
    }
  }
  return extents;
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
