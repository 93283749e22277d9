#include "model/signature.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace hone {
namespace {

// Each run costs a kernel launch in every check, so the rest of a very mixed type is plain bytes.
constexpr std::size_t max_runs = 256;
// A type can double at each level without a new run, so the walk has a limit of its own.
constexpr std::size_t max_steps = std::size_t{1} << 20U;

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

class Flattener {
 public:
  explicit Flattener(const std::vector<Type>& types) : types_(types) {}

  std::vector<Run> runs_of(TypeId id) {
    std::vector<Run> runs;
    flatten(id, 0, runs);
    pad_to(runs, types_.at(id).size);
    return runs;
  }

 private:
  [[nodiscard]] bool may_go_on(const std::vector<Run>& runs) const {
    return runs.size() < max_runs && steps_ < max_steps;
  }

  void flatten(TypeId id, std::uint64_t offset, std::vector<Run>& runs) {
    const Type& type = types_.at(id);
    ++steps_;
    if (type.kind == TypeKind::unknown || type.size == 0 || !may_go_on(runs)) {
      return;
    }
    if (type.kind != TypeKind::record) {
      add_run(runs, {offset, 1, type.kind, type.size, type.target});
      return;
    }
    for (const Member& member : type.members) {
      if (member.offset < type.size && types_.at(member.type).size <= type.size - member.offset) {
        flatten(member.type, offset + member.offset, runs);
      }
    }
    const std::uint64_t step = types_.at(type.target).size;
    const std::uint64_t count = step == 0 ? 0 : type.size / step;
    if (count == 0) {
      return;
    }
    if (const std::vector<Run> element = runs_of(type.target); element.size() == 1) {
      Run whole = element.front();
      whole.offset = offset;
      whole.count *= count;
      add_run(runs, whole);
      return;
    }
    for (std::uint64_t i = 0; i < count && may_go_on(runs); ++i) {
      flatten(type.target, offset + i * step, runs);
    }
  }

  const std::vector<Type>& types_;
  std::size_t steps_ = 0;
};

}  // namespace

std::vector<Run> Signature::runs(TypeId type) const { return Flattener(types).runs_of(type); }

std::vector<Parameter> Signature::public_parameters() const {
  std::vector<Parameter> list;
  for (const Named& named : parameters) {
    const Type& type = types.at(named.type);
    Parameter parameter{named.name, type.name, type.kind, type.size};
    const std::vector<Run> element =
        runs(type.kind == TypeKind::pointer ? type.target : named.type);
    for (const Run& run : element) {
      parameter.layout.push_back({run.offset, run.count, run.kind, run.size});
    }
    if (type.kind == TypeKind::pointer) {
      parameter.element_size = types.at(type.target).size;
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
