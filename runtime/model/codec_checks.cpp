#include "model/codec_checks.hpp"

#include <algorithm>
#include <vector>

#include "hone/error.hpp"
#include "support/text.hpp"

namespace hone::codec {
namespace {

/// Of structs and arrays within one another; a std::tuple has a level for each element.
constexpr int max_type_depth = 1024;

class TypeChecker {
 public:
  explicit TypeChecker(const std::vector<Type>& types) : types_(types), heights_(types.size()) {}

  void check_id(TypeId id) const {
    if (id >= types_.size()) {
      refuse("it names a type that it does not have");
    }
  }

  /// How many levels the type has. `above` is how many lie around it.
  int height(TypeId id, int above) {
    check_id(id);
    if (above + heights_[id] > max_type_depth) {
      refuse("a type holds itself, or is nested too deep");
    }
    if (heights_[id] == 0) {
      const Type& type = types_[id];
      check_id(type.target);
      int inner = 0;
      if (type.kind == TypeKind::record) {
        inner = height(type.target, above + 1);
        for (const Member& member : type.members) {
          inner = std::max(inner, height(member.type, above + 1));
        }
      }
      heights_[id] = inner + 1;
    }
    return heights_[id];
  }

 private:
  const std::vector<Type>& types_;
  std::vector<int> heights_;  ///< 0 until known
};

}  // namespace

void refuse(std::string_view problem) { throw Error(cat("malformed record: ", problem)); }

// These have no default, so that the compiler points here when an enumerator is added.
void check(Status status) {
  switch (status) {
    case Status::ok:
    case Status::untimed:
    case Status::duplicate:
    case Status::wrong:
    case Status::compile_failed:
    case Status::cannot_launch:
    case Status::crashed:
    case Status::timed_out:
    case Status::needs_tolerance:
      return;
  }
  refuse("a trial's status is unknown");
}

void check(Outcome outcome) {
  switch (outcome) {
    case Outcome::tuned:
    case Outcome::cached:
    case Outcome::pinned:
    case Outcome::untuned:
      return;
  }
  refuse("a report's outcome is unknown");
}

void check(const Signature& signature) {
  TypeChecker checker(signature.types);
  checker.check_id(unknown_type);
  for (TypeId id = 0; id < signature.types.size(); ++id) {
    checker.height(id, 0);
  }
  for (const auto* list : {&signature.parameters, &signature.globals}) {
    for (const Named& named : *list) {
      checker.check_id(named.type);
    }
  }
}

void check(const Tiling& tiling) {
  if (!fits_within({1, 1, 1}, tiling.tile)) {
    refuse("a tile is empty");
  }
}

}  // namespace hone::codec
