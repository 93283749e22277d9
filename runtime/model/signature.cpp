#include "model/signature.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hone {
namespace {

// Each run costs a kernel launch in every check, so the rest of a very mixed type is plain bytes.
constexpr std::size_t max_runs = 256;

std::uint64_t end_of(const std::vector<Run>& runs) {
  return runs.empty() ? 0 : runs.back().offset + runs.back().count * runs.back().size;
}

void pad_to(std::vector<Run>& runs, std::uint64_t offset) {
  if (const std::uint64_t end = end_of(runs); end < offset) {
    runs.push_back({.offset = end, .count = offset - end, .size = 1});
  }
}

void add_run(std::vector<Run>& runs, const Run& run) {
  if (run.offset < end_of(runs)) {
    return;  // bases and members may share their bytes
  }
  pad_to(runs, run.offset);
  if (!runs.empty() && runs.back().kind == run.kind && runs.back().size == run.size &&
      runs.back().target == run.target) {
    runs.back().count += run.count;
  } else {
    runs.push_back(run);
  }
}

void flatten(const Signature& signature, TypeId id, std::uint64_t offset, std::vector<Run>& runs) {
  const Type& type = signature.types.at(id);
  if (type.kind == TypeKind::unknown || runs.size() >= max_runs) {
    return;
  }
  if (type.kind != TypeKind::record) {
    add_run(runs, {offset, 1, type.kind, type.size, type.target});
    return;
  }
  for (const Member& member : type.members) {
    flatten(signature, member.type, offset + member.offset, runs);
  }
  const std::uint64_t step = signature.types.at(type.target).size;
  const std::vector<Run> element = signature.runs(type.target);
  if (element.size() == 1 && type.size >= step) {
    Run whole = element.front();
    whole.offset = offset;
    whole.count *= type.size / step;
    add_run(runs, whole);
    return;
  }
  for (std::uint64_t at = 0; step != 0 && at < type.size && runs.size() < max_runs; at += step) {
    flatten(signature, type.target, offset + at, runs);
  }
}

}  // namespace

std::vector<Run> Signature::runs(TypeId type) const {
  std::vector<Run> found;
  flatten(*this, type, 0, found);
  pad_to(found, types.at(type).size);
  return found;
}

std::vector<Parameter> Signature::public_parameters() const {
  std::vector<Parameter> list;
  for (const Named& named : parameters) {
    const Type& type = types.at(named.type);
    Parameter parameter{named.name, type.name, type.kind, type.size};
    if (type.kind == TypeKind::pointer) {
      parameter.element_size = types.at(type.target).size;
      const std::vector<Run> element = runs(type.target);
      if (element.size() == 1 && element[0].kind != TypeKind::pointer &&
          element[0].kind != TypeKind::unknown) {
        parameter.scalar_kind = element[0].kind;
        parameter.scalar_size = element[0].size;
      }
    }
    list.push_back(std::move(parameter));
  }
  return list;
}

std::string Signature::text(const std::string& kernel) const {
  std::vector<std::string> names(parameters.size());
  std::ranges::transform(parameters, names.begin(),
                         [&](const Named& named) { return types.at(named.type).name; });
  return cat(kernel, '(', join(names, ", "), ')');
}

}  // namespace hone
