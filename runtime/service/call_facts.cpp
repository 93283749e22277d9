#include "service/call_facts.hpp"

#include <algorithm>

namespace hone {
namespace {

bool has_pointers(const Signature& signature, TypeId type) {
  return std::ranges::count(signature.runs(type), TypeKind::pointer, &Run::kind) != 0;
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
                         has_pointers(signature, is_pointer ? type.target : parameter.type),
                         watcher.keeps_changing(position),
                         is_pointer ? request.passed.reach(position) : std::nullopt});
  }
  situation.has_pointers_in_globals = std::ranges::any_of(
      signature.globals, [&](const Named& global) { return has_pointers(signature, global.type); });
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

}  // namespace hone
