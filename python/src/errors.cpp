#include "bindings.hpp"

namespace hone::python {
namespace {

/// A type that is added later is tried earlier.
template <class Thrown>
nb::handle add_error(nb::module_& module, const std::string& name, nb::handle bases) {
  const nb::handle type = PyErr_NewException(("hone." + name).c_str(), bases.ptr(), nullptr);
  module.attr(name.c_str()) = type;
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* python_type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Thrown& error) {
          const nb::handle raised(static_cast<PyObject*>(python_type));
          const nb::object value = raised(decoded(error.what()));
          if constexpr (std::is_same_v<Thrown, DriverError>) {
            value.attr("code") = error.code();
          }
          PyErr_SetObject(raised.ptr(), value.ptr());
        }
      },
      type.ptr());
  return type;
}

}  // namespace

void bind_errors(nb::module_& module) {
  const nb::handle base = add_error<Error>(module, "Error", PyExc_RuntimeError);
  add_error<SettingError>(module, "SettingError", base);
  add_error<CompileError>(module, "CompileError", base);
  add_error<ArgumentError>(module, "ArgumentError", base);
  add_error<UnavailableError>(module, "UnavailableError", base);
  add_error<MissError>(module, "MissError", base);
  add_error<DriverError>(module, "DriverError", base);
}

}  // namespace hone::python
