#include <nanobind/stl/pair.h>

#include "arguments.hpp"
#include "bindings.hpp"

namespace hone::python {
namespace {

using HeldProgram = Held<Program>;
using Strings = std::vector<std::string>;
using Text = std::optional<std::string>;
using NamedValues = std::vector<std::pair<std::string, Strings>>;

struct HeldKernel {
  Held<Kernel> kernel;
  Takes takes;
};

nb::dict as_dict(const ParameterValues& values) {
  nb::dict dict;
  for (const auto& [name, value] : values.entries()) {
    dict[name.c_str()] = value.is_integer() ? nb::cast(value.integer()) : nb::cast(value.text());
  }
  return dict;
}

template <class Either>
void set_limits(Either& options, const Text& precision, const Text& budget) {
  if (precision) {
    options.precision = parse_precision(*precision);
  }
  if (budget) {
    options.budget = parse_budget(*budget);
  }
}

HeldProgram make_program(const Held<Service>& service, const std::string& name, const Text& source,
                         const std::string& flags, const Text& precision, const Text& budget,
                         const Strings& include_dirs, const Strings& defines,
                         const std::map<std::string, std::string>& headers,
                         const Strings& link_files) {
  return HeldProgram(unlocked([&] {
    Options options{flags, {}, {}, include_dirs, defines, headers, name, *service, link_files};
    set_limits(options, precision, budget);
    return source ? Program::from_source(*source, options) : Program::from_file(name, options);
  }));
}

HeldKernel make_kernel(const HeldProgram& program, const std::string& name,
                       const std::string& flags, const Text& precision, const Text& budget,
                       const NamedValues& parameters, const nb::list& constraints,
                       std::optional<std::int64_t> delay) {
  KernelOptions options{.flags = flags, .delay = delay};
  set_limits(options, precision, budget);
  for (const auto& [parameter, values] : parameters) {
    options.parameters.push_back({parameter, {values.begin(), values.end()}});
  }
  for (const nb::handle constraint : constraints) {
    options.constraints.emplace_back(
        [holds = share(nb::borrow(constraint))](const ParameterValues& values) {
          const Callback callback;
          callback.require_open();
          return static_cast<bool>(nb::bool_((*holds)(as_dict(values))));
        });
  }
  Kernel kernel = unlocked([&] { return program->kernel(name, options); });
  Takes takes{kernel.signature()};
  return {Held(std::move(kernel)), std::move(takes)};
}

nb::tuple parameter_fields(const Parameter& parameter) {
  const auto part_fields = [](const Parameter::Part& part) {
    return nb::make_tuple(part.offset, part.count, static_cast<int>(part.kind), part.size);
  };
  return nb::make_tuple(parameter.name, parameter.type, static_cast<int>(parameter.kind),
                        parameter.size, parameter.element_size,
                        listed(parameter.layout, part_fields));
}

Launch launch_from(nb::handle shape) {
  if (!nb::isinstance<Launch>(shape)) {
    throw ArgumentError(
        "a launch takes hone.threads(...), hone.grid(...) or a function that gives "
        "one, but got " +
        nb::cast<std::string>(nb::repr(shape)));
  }
  return nb::cast<const Launch&>(shape);
}

/// Calls `use` with the shape and the arguments, and without the GIL.
template <class Use>
auto call(const HeldKernel& self, nb::handle shape, const nb::tuple& values, const Use& use) {
  if (PyCallable_Check(shape.ptr()) == 0) {
    const Launch launch = launch_from(shape);
    const Arguments arguments(self.takes, values, launch.stream);
    return unlocked([&] { return use(launch.shape.stream(arguments.stream()), arguments.list()); });
  }
  const Arguments arguments(self.takes, values, std::nullopt);
  const auto shape_for = [&](const ParameterValues& parameters) {
    const Callback callback;
    callback.require_open();
    const Launch launch = launch_from(shape(as_dict(parameters)));
    Stream stream = launch.stream.value_or(arguments.stream());
    unlocked([&] { arguments.make_ready_for(stream); });
    return launch.shape.stream(stream);
  };
  return unlocked([&] { return use(shape_for, arguments.list()); });
}

void bind_kernel(nb::module_& module) {
  nb::class_<HeldKernel>(module, "Kernel")
      .def("signature",
           [](const HeldKernel& self) { return listed(self.takes.parameters, parameter_fields); })
      .def("set_converter",
           [](HeldKernel& self, nb::object converter) {
             self.takes.fits = nb::cast<nb::list>(converter.attr("fits"));
             self.takes.converter = std::move(converter);
           })
      .def("launch",
           [](const HeldKernel& self, nb::handle shape, const nb::tuple& values) {
             call(self, shape, values, [&](const ShapeSource& source, ArgumentList list) {
               self.kernel->launch(source, list);
             });
           })
      .def("tune",
           [](const HeldKernel& self, nb::handle shape, const nb::tuple& values) {
             return to_python(
                 call(self, shape, values, [&](const ShapeSource& source, ArgumentList list) {
                   return self.kernel->tune(source, list);
                 }));
           })
      .def("retune", [](const HeldKernel& self) { unlocked([&] { self.kernel->retune(); }); })
      .def("take_over", [](const HeldKernel& self) {
        return unlocked([&] { return self.kernel->take_over(); });
      });
}

nb::tuple inspect(const HeldProgram& self, const std::string& kernel, const Strings& archs,
                  std::int64_t block, std::size_t shared_bytes) {
  const Inspection found = unlocked([&] {
    return self->inspect(kernel, {archs, block, shared_bytes});
  });
  const auto variant_fields = [](const InspectedVariant& variant) {
    const Resources& needs = variant.resources;
    return nb::make_tuple(variant.arch, variant.flags, variant.code, needs.registers,
                          needs.spill_bytes, needs.stack_bytes, needs.shared_bytes, variant.block,
                          variant.occupancy.fraction(), variant.is_baseline);
  };
  return nb::make_tuple(found.kernel, decoded(found.source), found.compiler,
                        listed(found.variants, variant_fields), listed(found.notes, decoded));
}

}  // namespace

void bind_program(nb::module_& module) {
  bind_kernel(module);
  const auto any = nb::arg().none();
  module.def("make_program", make_program, any, any, any, any, any, any, any, any, any, any);
  nb::class_<HeldProgram>(module, "Program")
      .def("kernel", make_kernel, any, any, any, any, any, any, any)
      .def("kernels",
           [](const HeldProgram& self) { return unlocked([&] { return self->kernels(); }); })
      .def("inspect", inspect)
      .def("set_global",
           [](const HeldProgram& self, const std::string& name, const nb::bytes& value,
              nb::handle stream) {
             const void* const data = value.data();
             const std::size_t bytes = value.size();
             Stream queue = as_stream(stream);
             unlocked([&] { self->set_global(name, data, bytes, queue); });
           })
      .def("get_global", [](const HeldProgram& self, const std::string& name, std::size_t bytes,
                            nb::handle stream) {
        std::string value(bytes, '\0');
        Stream queue = as_stream(stream);
        unlocked([&] { self->get_global(name, value.data(), bytes, queue); });
        return nb::bytes(value.data(), bytes);
      });
}

}  // namespace hone::python
