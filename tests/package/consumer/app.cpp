#include <hone/hone.hpp>
#include <iostream>
#include <stdexcept>

#include "increment.hpp"

static_assert(__cplusplus == 201703L, "hone must not raise its user's language level");

namespace {

void require(bool condition, const char* what) {
  if (!condition) {
    throw std::logic_error(what);
  }
}

bool rejects_unknown_kernel(const hone::Program& program) {
  try {
    (void)program.kernel("decrement");
  } catch (const hone::CompileError&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  std::cout << "hone " << hone::version() << '\n';
  for (const hone::Check& check : hone::Service::shared().diagnose()) {
    std::cout << check.name << ' ' << check.found << '\n';
  }

  const hone::Program program = increment_program();
  hone::InspectOptions options;
  options.archs = {"sm_80"};
  const hone::Inspection inspection = program.inspect("increment", options);
  require(inspection.parameters.size() == 2, "the signature is wrong");
  require(inspection.variants.at(0).resources.registers > 0, "the baseline has no registers");
  require(rejects_unknown_kernel(program), "an unknown kernel was accepted");
  require(increments_once(program.kernel("increment")), "the launch went wrong, or was not tuned");
}
