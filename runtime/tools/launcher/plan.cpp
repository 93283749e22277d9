#include "tools/launcher/plan.hpp"

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace hone::launcher {
namespace {

using Path = std::filesystem::path;
using Units = std::vector<Unit>;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

void add(Words& to, const Words& more) { to.insert(to.end(), more.begin(), more.end()); }

std::string value_of(const Arguments& arguments, std::string_view name) {
  const Argument* const argument = last(arguments, name);
  return argument != nullptr ? argument->value : "";
}

bool is_for_linker(const Arguments& arguments, const Argument& input) {
  return last(arguments, "x") == nullptr &&
         is_among(Path(input.value).extension().native(), {".o", ".obj", ".a", ".lib", ".so"});
}

/// Nothing if an input is neither a source nor for the linker.
std::optional<Units> find_units(const Arguments& arguments) {
  const std::string language = value_of(arguments, "x");
  Units units;
  for (const Argument& input : arguments) {
    if (input.role != Role::input || is_for_linker(arguments, input)) {
      continue;
    }
    const std::string extension = Path(input.value).extension();
    if (language.empty() && !is_among(extension, {".cu", ".c", ".cc", ".cpp", ".cxx"})) {
      return std::nullopt;
    }
    units.push_back({.source = input.value,
                     .is_cuda = language.empty() ? extension == ".cu" : language == "cu"});
  }
  return units;
}

/// Whether the objects would lack machine code, for the host or for the device.
bool defers_code(const Argument& argument) {
  if (argument.role == Role::architecture) {
    return contains(argument.value, "lto_");
  }
  return argument.name == "compiler-options" &&
         std::ranges::any_of(items(argument), [](const std::string& item) {
           return item.starts_with("-flto=") ||
                  is_among(item, {"-flto", "-E", "-S", "-M", "-MM", "-fsyntax-only"});
         });
}

bool user_keeps(const Arguments& arguments) {
  return last(arguments, "keep") != nullptr || last(arguments, "save-temps") != nullptr;
}

Path kept_directory(const Arguments& arguments, const Path& scratch) {
  const std::string named = value_of(arguments, "keep-dir");
  return !user_keeps(arguments) ? scratch : Path(named.empty() ? "." : named);
}

/// nvcc names its intermediate files after the source, without its directory.
bool have_distinct_names(const Units& units) {
  std::set<Path> names;
  return std::ranges::all_of(
      units, [&](const Unit& unit) { return names.insert(Path(unit.source).stem()).second; });
}

Path named_after(const Unit& unit, const Path& directory, const char* extension) {
  return directory / Path(unit.source).filename().replace_extension(extension);
}

/// What makes nvcc leave the PTX in `directory`.
Words keeping(const Arguments& arguments, const Units& units, const Path& directory) {
  if (user_keeps(arguments) || std::ranges::none_of(units, &Unit::is_cuda)) {
    return {};
  }
  Words words{"-keep", "-keep-dir", directory};
  // -objtemp asks for objects that repeat, and debug information names an intermediate file. nvcc
  // gives the host compiler's options to a shell unquoted.
  if (last(arguments, "objdir-as-tempdir") != nullptr &&
      std::ranges::all_of(directory.native(), [](char c) {
        return c != '$' && (is_word_character(c) || contains("/.-+", {&c, 1}));
      })) {
    add(words, {"-Xcompiler", cat("-fdebug-prefix-map=", directory.native(), "=.")});
  }
  return words;
}

/// Whether a step of hone's says this in its own way.
bool is_replaced(const Arguments& arguments, const Argument& argument) {
  if (argument.role == Role::intermediates) {
    return !user_keeps(arguments);
  }
  return !only_compiles(arguments) &&
         (argument.role == Role::input || argument.role == Role::language ||
          argument.role == Role::output || argument.role == Role::phase ||
          argument.role == Role::dependencies);
}

/// nvcc warns of an option that a later one overrides, and should do so only once.
bool is_overridden(const Arguments& arguments, const Argument& argument) {
  return (argument.takes == Takes::value || argument.takes == Takes::path) &&
         last(arguments, argument.name) != &argument;
}

std::optional<std::vector<Step>> plan_compile(const Arguments& arguments, Units units,
                                              const Path& scratch) {
  const std::string output = value_of(arguments, "output-file");
  if (!have_distinct_names(units) || (!output.empty() && units.size() > 1)) {
    return std::nullopt;
  }
  Words words;
  for (const Argument& argument : arguments) {
    if (!is_replaced(arguments, argument)) {
      add(words, argument.words);
    }
  }
  add(words, keeping(arguments, units, scratch));
  for (Unit& unit : units) {
    unit.object = output.empty() ? named_after(unit, value_of(arguments, "output-directory"), ".o")
                                 : Path(output);
  }
  return {{{words, units, kept_directory(arguments, scratch)}}};
}

bool writes_dependencies(const Arguments& arguments) {
  return last(arguments, "generate-dependencies-with-compile") != nullptr ||
         last(arguments, "generate-nonsystem-dependencies-with-compile") != nullptr;
}

/// The file and the target that nvcc would have taken from the output of the whole command.
Words dependency_names(const Arguments& arguments, const Unit& unit) {
  const Path output = value_of(arguments, "output-file");
  const Path directory = value_of(arguments, "output-directory");
  Words words;
  if (last(arguments, "dependency-output") == nullptr) {
    add(words, {"-MF", output.empty() ? named_after(unit, directory, ".d")
                                      : Path(output).replace_extension(".d")});
  }
  if (last(arguments, "dependency-target-name") == nullptr) {
    add(words, {"-MT", output.empty() ? named_after(unit, directory, ".o") : output});
  }
  return words;
}

/// nvcc warns of it in a command that only compiles.
bool is_for_device_link(const Arguments& arguments, const Argument& argument) {
  return argument.name == "resource-usage" &&
         value_of(arguments, "relocatable-device-code") == "true";
}

Step compile_step(const Arguments& arguments, const Units& units, const Path& kept, bool is_first) {
  Words words{"-c"};
  for (const Argument& argument : arguments) {
    if ((!is_replaced(arguments, argument) || argument.role == Role::language ||
         argument.role == Role::dependencies) &&
        (is_first || !is_overridden(arguments, argument)) &&
        !is_for_device_link(arguments, argument)) {
      add(words, argument.words);
    }
  }
  if (!is_first) {
    words.emplace_back("-Wno-deprecated-gpu-targets");
  }
  add(words, keeping(arguments, units, kept));
  if (writes_dependencies(arguments)) {
    add(words, dependency_names(arguments, units.front()));
  }
  add(words, units.size() == 1 ? Words{"-o", units.front().object} : Words{"-odir", kept});
  for (const Unit& unit : units) {
    words.push_back(unit.source);
  }
  return {words, units, kept};
}

Step link_step(const Arguments& arguments, const Units& units) {
  Words words{"-Wno-deprecated-gpu-targets"};
  auto unit = units.begin();
  bool lacks_native = false;
  for (const Argument& argument : arguments) {
    if (argument.role == Role::input) {
      words.push_back(is_for_linker(arguments, argument) ? argument.value
                                                         : (unit++)->object.native());
    } else if (&argument == last(arguments, "gpu-architecture") && argument.value == "native" &&
               !argument.words.empty()) {
      lacks_native = true;
    } else if (argument.role == Role::output || argument.role == Role::phase ||
               (!is_replaced(arguments, argument) && !is_overridden(arguments, argument))) {
      add(words, argument.words);
    }
  }
  return {.words = words, .lacks_native = lacks_native};
}

std::optional<std::vector<Step>> plan_link(const Arguments& arguments, Units units,
                                           const Path& scratch) {
  const bool are_distinct = have_distinct_names(units);
  if (!are_distinct && user_keeps(arguments)) {
    return std::nullopt;
  }
  const Path kept = kept_directory(arguments, scratch);
  for (std::size_t i = 0; i < units.size(); ++i) {
    const Path name = named_after(units[i], "", ".o");
    // An archive knows its members by their names alone.
    units[i].object = kept / (are_distinct ? name.native() : cat(i, '_', name.native()));
  }
  std::vector<Step> steps;
  if (are_distinct && !writes_dependencies(arguments)) {
    steps.push_back(compile_step(arguments, units, kept, true));
  } else {
    for (const Unit& unit : units) {
      steps.push_back(compile_step(arguments, {unit}, kept, steps.empty()));
    }
  }
  steps.push_back(link_step(arguments, units));
  return steps;
}

}  // namespace

Words native_words(const std::set<std::string>& architectures) {
  Words words;
  for (const std::string& arch : architectures) {
    words.push_back(cat("-gencode=arch=", arch, ",code=sm", arch.substr(arch.find('_'))));
  }
  return words.empty() ? Words{"-arch=native"} : words;
}

bool only_compiles(const Arguments& arguments) {
  return std::ranges::any_of(arguments, [](const Argument& argument) {
    return is_among(argument.name, {"compile", "device-c", "device-w"});
  });
}

std::optional<std::vector<Step>> plan(const Arguments& arguments, const Path& scratch) {
  const auto units = find_units(arguments);
  const auto is_beyond_reach = [&](const Argument& argument) {
    return argument.words.empty() && is_replaced(arguments, argument);
  };
  if (!units || units->empty() || std::ranges::any_of(arguments, defers_code) ||
      std::ranges::any_of(arguments, is_beyond_reach) ||
      (user_keeps(arguments) && last(arguments, "objdir-as-tempdir") != nullptr)) {
    return std::nullopt;
  }
  return only_compiles(arguments) ? plan_compile(arguments, *units, scratch)
                                  : plan_link(arguments, *units, scratch);
}

}  // namespace hone::launcher
