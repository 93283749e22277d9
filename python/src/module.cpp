#include "bindings.hpp"

// NOLINTNEXTLINE(readability-identifier-naming,performance-unnecessary-value-param)
NB_MODULE(_hone, module) {
  using namespace hone::python;
  // A constraint that refers to its own kernel makes a cycle that Python cannot see.
  nb::set_leak_warnings(false);
  watch_interpreter();
  module.attr("version") = hone::version();
  bind_errors(module);
  bind_shapes(module);
  bind_service(module);
  bind_program(module);
  bind_memory(module);
}
