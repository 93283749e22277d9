#include "compile/unit.hpp"

#include <algorithm>

#include "compile/lexing.hpp"
#include "compile/wrapper.hpp"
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

/// Sends each #include of a header that is not the user's through one that hides the parameters,
/// since libraries use such names as BLOCK_THREADS for their own ends.
std::string shield_includes(const SourceFile& file, const Recipe& recipe, Unit& unit) {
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
    unit.header_names.push_back(cat("hone-shield-", unit.header_names.size()));
    unit.header_texts.push_back(cat(hide_parameters(recipe), line_directive(line_number, file.path),
                                    "#include ", header, '\n', define_parameters(recipe)));
    text += cat(passed, '"', unit.header_names.back(), '"');
    copied = at + header.size();
  }
  return text + file.text.substr(copied);
}

}  // namespace

std::string compose_main(const Recipe& recipe) {
  return cat(define_parameters(recipe), recipe.wrapper ? wrapper_prologue() : "", "#include \"",
             header_name(0), "\"\n", hide_parameters(recipe),
             recipe.wrapper ? wrapper_kernel(recipe.kernel, *recipe.wrapper) : "");
}

Unit compose(const Source& source, const Recipe& recipe) {
  Unit unit{compose_main(recipe)};
  unit.kernel = recipe.wrapper ? wrapper_name(recipe.kernel) : recipe.kernel;
  if (recipe.wrapper) {
    check_wrappable(source);
  }
  for (std::size_t i = 0; i < source.files.size(); ++i) {
    const SourceFile& file = source.files[i];
    const std::string text =
        recipe.macros.empty() ? file.text : shield_includes(file, recipe, unit);
    unit.header_names.push_back(header_name(i));
    unit.header_texts.push_back(line_directive(1, file.path) + text);
  }
  for (const auto& [alias, name] : source.aliases) {
    unit.header_names.push_back(alias);
    unit.header_texts.push_back(cat("#include \"", name, "\"\n"));
  }
  return unit;
}

}  // namespace hone
