#include "bindings.hpp"

namespace hone::python {
namespace {

using HeldService = Held<Service>;

template <class Enum>
Enum named(const nb::dict& given, const char* field, Enum last) {
  const auto name = nb::cast<std::string>(nb::str(given[field]));
  std::string names;
  for (int i = 0; i <= static_cast<int>(last); ++i) {
    if (name == to_string(static_cast<Enum>(i))) {
      return static_cast<Enum>(i);
    }
    names += std::string(i == 0 ? "" : ", ") + to_string(static_cast<Enum>(i));
  }
  throw SettingError(std::string("Settings.") + field + " is '" + name + "', but takes " + names);
}

template <class Value>
void read(const nb::dict& given, const char* field, Value& value) {
  if (!nb::try_cast(given[field], value)) {
    throw SettingError(std::string("Settings.") + field + " cannot be " +
                       nb::cast<std::string>(nb::repr(given[field])));
  }
}

void add_callbacks(Settings& settings, nb::object log, nb::object progress) {
  if (!log.is_none()) {
    settings.log_sink = [sink = share(std::move(log))](const LogRecord& record) {
      const Callback callback;
      try {
        if (callback.is_open()) {
          (*sink)(to_string(record.level), decoded(record.message), record.json);
        }
      } catch (nb::python_error& error) {
        // The library lets no sink's error pass, so Ctrl-C is to be raised again later.
        if (error.matches(PyExc_KeyboardInterrupt)) {
          PyErr_SetInterrupt();
        } else {
          error.discard_as_unraisable("hone's log");
        }
      }
    };
  }
  // Python's handlers of signals run in this call, and what they raise ends the tuning.
  settings.on_progress = [show = share(std::move(progress))](const Progress& now) {
    if (const Callback callback; callback.is_open()) {
      (*show)(decoded(now.kernel), now.done, now.total);
    }
  };
}

HeldService make_service(const nb::dict& given, nb::object log, nb::object progress) {
  Settings settings;
  read(given, "flags", settings.flags);
  read(given, "cache_dirs", settings.cache_dirs);
  read(given, "cache_size", settings.cache_size);
  read(given, "log_file", settings.log_file);
  read(given, "jobs", settings.jobs);
  read(given, "max_memory", settings.max_memory);
  read(given, "compile_memory", settings.compile_memory);
  read(given, "nvrtc", settings.nvrtc);
  read(given, "nvcc", settings.nvcc);
  read(given, "delay", settings.delay);
  read(given, "max_classes", settings.max_classes);
  settings.mode = named(given, "mode", Mode::automatic);
  settings.log = named(given, "log", LogLevel::off);
  settings.log_format = named(given, "log_format", LogFormat::json);
  settings.isolation = named(given, "isolation", Isolation::none);
  settings.takeover = named(given, "takeover", Takeover::manual);
  settings.precision = parse_precision(nb::cast<std::string>(given["precision"]));
  settings.budget = parse_budget(nb::cast<std::string>(given["budget"]));
  if (const auto total = nb::cast<std::optional<std::string>>(given["total_budget"])) {
    settings.total_budget = parse_budget(*total);
  }
  add_callbacks(settings, std::move(log), std::move(progress));
  return HeldService(unlocked([&] { return Service(std::move(settings)); }));
}

// Each tuple has the fields of the package's class of the same name, in their order.

nb::tuple fields(const Check& check) {
  return nb::make_tuple(check.name, check.ok, decoded(check.found), decoded(check.advice));
}

nb::tuple fields(const CacheEntry& entry) {
  return nb::make_tuple(entry.id, decoded(entry.path), entry.read_only, entry.bytes, entry.created,
                        to_python(entry.report));
}

nb::tuple fields(const Totals& totals) {
  return nb::make_tuple(totals.launches, totals.gpu_seconds, totals.tuning_seconds,
                        totals.saved_seconds);
}

nb::tuple fields(const SizeClassStats& sizes) {
  return nb::make_tuple(sizes.id, sizes.problem, fields(sizes.totals), sizes.flags,
                        decoded(sizes.reason), sizes.speedup, sizes.with_tolerance);
}

nb::tuple fields(const KernelStats& kernel) {
  return nb::make_tuple(kernel.kernel, decoded(kernel.source), kernel.device, fields(kernel.totals),
                        kernel.speedup, kernel.with_tolerance,
                        listed(kernel.size_classes, [](const auto& one) { return fields(one); }));
}

nb::tuple fields(const ProgramStats& program) {
  return nb::make_tuple(decoded(program.path), program.runs, program.last_run,
                        fields(program.totals),
                        listed(program.kernels, [](const auto& one) { return fields(one); }));
}

template <auto Method>
nb::list list_of(const HeldService& self) {
  return listed(unlocked([&] { return ((*self).*Method)(); }),
                [](const auto& one) { return fields(one); });
}

}  // namespace

nb::tuple to_python(const Report& report) {
  return nb::make_tuple(to_json(report), decoded(to_string(report)));
}

void bind_service(nb::module_& module) {
  using Ids = std::vector<std::string>;
  module.def("make_service", make_service, nb::arg(), nb::arg().none(), nb::arg());
  nb::class_<HeldService>(module, "Service")
      .def("diagnose", list_of<&Service::diagnose>)
      .def("cache_entries", list_of<&Service::cache_entries>)
      .def("untuned_entries", list_of<&Service::untuned_entries>)
      .def("stats", list_of<&Service::stats>)
      .def("remove_from_cache",
           [](const HeldService& self, const std::string& id) {
             return unlocked([&] { return self->remove_from_cache(id); });
           })
      .def("clear_cache",
           [](const HeldService& self) {
             return unlocked([&] { return self->clear_cache().choices; });
           })
      .def("export_cache",
           [](const HeldService& self, const std::string& path, const Ids& ids) {
             return unlocked([&] { return self->export_cache(path, ids); });
           })
      .def("import_cache", [](const HeldService& self, const std::string& path) {
        return unlocked([&] { return self->import_cache(path); });
      });
}

}  // namespace hone::python
