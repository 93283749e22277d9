#include "compile/unit.hpp"

#include <algorithm>
#include <array>

#include "compile/probe.hpp"
#include "compile/wrapper.hpp"
#include "source/lexing.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// Messages and __FILE__ then name the user's file, whatever NVRTC knows it as.
std::string line_directive(std::size_t line, const std::string& path) {
  std::string quoted;
  for (const char c : path) {
    quoted += c == '"' || c == '\\' ? cat('\\', c) : cat(c == '\n' ? ' ' : c);
  }
  return cat("#line ", line, " \"", quoted, "\"\n");
}

/// A parameter goes through a second macro, so that it can be seen whether it still does.
std::string define_parameters(const Recipe& recipe) {
  std::string text;
  for (const auto& [name, value] : recipe.macros) {
    text +=
        cat("#undef ", name, "\n#define ", name, " hone_value_of_", name, "\n#undef hone_value_of_",
            name, "\n#define hone_value_of_", name, ' ', value, '\n');
  }
  return text;
}

/// It is an error if the source has defined one for itself.
std::string hide_parameters(const Recipe& recipe) {
  std::string text;
  for (const auto& [name, value] : recipe.macros) {
    text +=
        cat("#undef hone_value_of_", name, "\n#define hone_value_of_", name, " 1234567891\n#ifdef ",
            name, "\n#if ", name, " + 0 != 1234567891\n#error the source defines ", name,
            ", which is a user parameter. Put that definition within #ifndef ", name,
            "\n#endif\n#endif\n#undef ", name, '\n');
  }
  return text;
}

std::string defined_name(const std::string& option) {
  return option.substr(2, option.find_first_of("=(") - 2);
}

/// Whether the text undefines the macro, or defines it other than as a default.
bool changes_macro(const std::string& text, std::string_view name) {
  const auto is_it = [&](std::optional<std::string_view> rest) {
    return rest && rest->starts_with(name) &&
           (rest->size() == name.size() || !is_word_character((*rest)[name.size()]));
  };
  const std::string clean = blank_comments(text);
  bool is_default = false;
  for (const std::string_view line : split(clean, '\n')) {
    if (is_it(directive(line, "undef")) || (is_it(directive(line, "define")) && !is_default)) {
      return true;
    }
    if (trim(line).starts_with('#')) {
      is_default =
          is_it(directive(line, "ifndef")) || directive(line, "if") == cat("!defined(", name, ')');
    }
  }
  return false;
}

/// Sends each #include of a header that is not the user's through one that hides the parameters,
/// since libraries use such names as BLOCK_THREADS for their own ends.
std::string shield_includes(const SourceFile& file, const Recipe& recipe, const Extras& extras,
                            Unit& unit) {
  std::string hide = hide_parameters(recipe);
  std::string restore = define_parameters(recipe);
  for (const std::string& option : extras.private_defines) {
    hide += cat("#undef ", defined_name(option), '\n');
    restore += cat("#undef ", defined_name(option), '\n', define_directive(option));
  }
  const std::string clean = blank_comments(file.text);
  std::string text;
  std::size_t copied = 0;
  std::size_t line_number = 1;
  for (const std::string_view line : split(clean, '\n')) {
    const std::string_view header = directive(line, "include").value_or("");
    if ((!header.starts_with('<') && !header.starts_with('"')) ||
        contains(header, "hone-header-")) {
      continue;
    }
    const auto at = static_cast<std::size_t>(header.data() - clean.data());
    const std::string_view passed = std::string_view(file.text).substr(copied, at - copied);
    line_number += std::ranges::count(passed, '\n');
    const std::string name = cat("hone-shield-", unit.own_files.size());
    unit.own_files.push_back({name, cat(hide, line_directive(line_number, file.path), "#include ",
                                        header, '\n', restore)});
    text += cat(passed, '"', name, '"');
    copied = at + header.size();
  }
  return text + file.text.substr(copied);
}

std::string body_of(const Recipe& recipe) {
  const std::string hidden = cat("#ifdef ", probe_hides_rdc, "\n#undef __CUDACC_RDC__\n#endif\n",
                                 "#ifdef ", probe_hides_arch, "\n#undef __CUDA_ARCH__\n#endif\n");
  return cat(recipe.probe.empty() ? "" : hidden, define_parameters(recipe),
             recipe.wrapper ? wrapper_prologue() : "", "#include \"", header_name(0), "\"\n",
             hide_parameters(recipe));
}

std::string epilogue_of(const Recipe& recipe) {
  return recipe.wrapper ? wrapper_kernel(recipe.kernel, *recipe.wrapper) : recipe.probe;
}

}  // namespace

std::string define_directive(const std::string& option) {
  const std::size_t equals = option.find('=');
  return equals == std::string::npos
             ? cat("#define ", option.substr(2), " 1\n")
             : cat("#define ", option.substr(2, equals - 2), ' ', option.substr(equals + 1), '\n');
}

bool can_be_private(const std::string& option, const Source& source) {
  constexpr std::array prefixes{"_",   "NDEBUG", "CCCL_", "CUB_",        "CUDA",   "CURAND",
                                "CU_", "NV_",    "NVTX",  "LIBCUDACXX_", "THRUST_"};
  if (!option.starts_with("-D")) {
    return false;
  }
  const std::string name = defined_name(option);
  return std::ranges::none_of(prefixes,
                              [&](const char* start) { return name.starts_with(start); }) &&
         std::ranges::none_of(
             source.files, [&](const SourceFile& file) { return changes_macro(file.text, name); });
}

std::string compose_main(const Recipe& recipe) { return body_of(recipe) + epilogue_of(recipe); }

Unit compose(const Source& source, const Recipe& recipe, const Extras& extras) {
  Unit unit{.prologue = extras.standard.prologue, .epilogue = epilogue_of(recipe)};
  for (const std::string& option : extras.private_defines) {
    unit.body += define_directive(option);
  }
  unit.body += body_of(recipe);
  unit.kernel = recipe.wrapper ? wrapper_name(recipe.kernel) : recipe.kernel;
  if (recipe.wrapper) {
    check_wrappable(source);
  }
  for (std::size_t i = 0; i < source.files.size(); ++i) {
    const SourceFile& file = source.files[i];
    const std::string text = recipe.macros.empty() && extras.private_defines.empty()
                                 ? file.text
                                 : shield_includes(file, recipe, extras, unit);
    unit.own_files.push_back({header_name(i), line_directive(1, file.path) + text});
  }
  for (const auto& [alias, name] : source.aliases) {
    unit.named_files.push_back({alias, cat("#include \"", name, "\"\n")});
  }
  for (const auto& [name, text] : extras.standard.headers) {
    if (std::ranges::count(source.aliases, name, &std::pair<std::string, std::string>::first) ==
        0) {
      unit.named_files.push_back({name, text});
    }
  }
  return unit;
}

}  // namespace hone
