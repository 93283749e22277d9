#include "inspect/winners/source_build.hpp"

#include <algorithm>
#include <filesystem>

#include "compile/nvcc.hpp"
#include "compile/unit.hpp"
#include "compile/wrapper.hpp"
#include "model/constants.hpp"
#include "source/gather.hpp"
#include "source/lexing.hpp"
#include "space/argument_axis.hpp"
#include "space/stored_recipe.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

bool suits_nvcc(std::string_view option) {
  return is_plain_for_nvcc(option, option.starts_with("--ptxas-options=") ? ","
                                   : option.starts_with("-I")             ? "/ "
                                                                          : "");
}

bool fits_on_one_line(std::string_view text) {
  return !text.ends_with('\\') &&
         std::ranges::none_of(text, [](unsigned char c) { return c < ' ' && c != '\t'; });
}

std::vector<std::string> flags_that_rewrite(const StoredWinner& winner) {
  const Pinned pinned = pinned_by(winner.report.winner, winner.variant, winner.report.kernel);
  std::vector<std::string> flags;
  for (const Axis* axis : all_axes()) {
    const std::string* const value = pinned.pin_of(*axis);
    if (value == nullptr || *value == axis->plain) {
      continue;
    }
    std::vector<std::string> parts;
    if (axis->stage == Stage::passes ||
        (axis->name == "restrict" && !winner.variant.guard.pointers.read.empty())) {
      parts.push_back(*value);
    } else if (axis->is_list) {
      // A wrapper cannot name a member, nor fold a variable.
      for (const std::string_view name : names_of(*value)) {
        if (contains(name, "+") ||
            std::ranges::count(winner.variant.guard.constants, name, name_of) != 0) {
          parts.emplace_back(name);
        }
      }
    }
    if (!parts.empty()) {
      flags.push_back(cat('-', axis->name, '=', join(parts, ",")));
    }
  }
  return flags;
}

/// Under `hone nvcc` a recipe has only what differs from the program's build, and there the plain
/// value of a maths flag stands for the build's own.
Recipe over_own_build(Recipe recipe, const NvccKernel& kernel) {
  std::vector<std::string> options = kernel.options;
  for (const std::string& change : recipe.options) {
    if (change != "--ftz=false" && change != "--prec-div=true" && change != "--prec-sqrt=true" &&
        change != "--fmad=true") {
      const std::string name = change.substr(0, change.rfind('=') + 1);
      std::erase_if(options, [&](auto& own) { return !name.empty() && own.starts_with(name); });
      options.push_back(change);
    }
  }
  recipe.kernel = kernel.name;
  recipe.options = std::move(options);
  return recipe;
}

/// Empty if there is none.
std::string obstacle_to_building(const Recipe& recipe, const std::string& target) {
  // As a lambda's type has.
  if (contains(recipe.kernel, "{") || !fits_on_one_line(recipe.kernel)) {
    return "the kernel's name cannot be written in C++";
  }
  for (const std::string& option : recipe.options) {
    if (option.starts_with("-D") ? !fits_on_one_line(option) : !suits_nvcc(option)) {
      return cat("nvcc cannot be given the option ", option);
    }
  }
  for (const auto& [name, value] : recipe.macros) {
    if (!fits_on_one_line(name + value)) {
      return cat("the value of ", name, " is more than a line");
    }
  }
  return suits_nvcc(target) ? "" : "its architecture is unknown";
}

std::optional<Source> read_source(const std::string& path,
                                  const std::vector<std::string>& options) {
  try {
    return is_file(path) ? std::optional(gather_source(origin_of_file(path), options))
                         : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::vector<std::string> doubts_about(const StoredWinner& winner, const std::string& path,
                                      const Recipe& recipe) {
  std::vector<std::string> doubts;
  const std::optional<Source> source = read_source(path, recipe.options);
  const char* const risk = " The guard holds only for the source that was tuned.";
  if (!source) {
    doubts.push_back(cat("There is no source at ", path, ", so correct the #include.", risk));
  } else if (winner.source_hash.empty()) {
    doubts.push_back(cat("The choice does not show whether ", path, " has changed.", risk));
  } else if (source->hash != winner.source_hash) {
    doubts.push_back(cat("Either ", path,
                         " or a header has changed since the tuning, or the program found other "
                         "headers: name their directories with -I.",
                         risk));
  }
  const auto launches = [](const SourceFile& file) {
    return contains(blank_comments(file.text), "<<<");
  };
  if (source && recipe.wrapper && std::ranges::any_of(source->files, launches)) {
    doubts.emplace_back(
        "The wrapper makes device functions of the source's kernels, so its <<<>>> launches will "
        "not compile. Move the kernel to a file that has none, and include that.");
  }
  if (!winner.knows_options) {
    doubts.emplace_back(
        "The choice does not record the macros and options that the program gave in its code. Add "
        "them to nvcc's flags.");
  }
  return doubts;
}

std::string include_line(const std::string& path) {
  return fits_on_one_line(path) && !contains(path, "\"")
             ? cat("#include \"", path, "\"\n")
             : "#error Include the source here. C++ cannot spell its path.\n";
}

/// `scope` takes the place of hone_tuned, so that one program can link several wrappers.
std::string text_around(const std::string& include, const Recipe& recipe,
                        const std::string& scope) {
  std::string before;
  std::string after;
  for (const auto& [name, value] : recipe.macros) {
    before += cat("#define ", name, ' ', value, '\n');
    after += cat("#undef ", name, '\n');
  }
  if (!recipe.wrapper) {
    // Only a use instantiates a template, which its arguments or a cast may name.
    return cat(before, include,
               recipe.kernel.find_first_of("<(") != std::string::npos
                   ? cat(after, "\nconst void* ", scope, "() { return (const void*)(",
                         recipe.kernel, "); }\n")
                   : "");
  }
  for (const char* macro : {"__global__", "__launch_bounds__", "__maxnreg__"}) {
    before += cat("#pragma push_macro(\"", macro, "\")\n");
    after += cat("#pragma pop_macro(\"", macro, "\")\n");
  }
  return cat("// The source's kernels become device functions, and a new kernel calls one.\n",
             before, wrapper_prologue(), include, after, "\n#define hone_tuned ", scope,
             wrapper_kernel(recipe.kernel, *recipe.wrapper), "#undef hone_tuned\n");
}

}  // namespace

SourceBuild source_build_of(const StoredWinner& winner,
                            const std::vector<std::string>& include_dirs) {
  SourceBuild build{.left_out = flags_that_rewrite(winner)};
  const CompiledVariant& variant = winner.variant;
  if (!variant.recipe) {
    build.obstacle = "the cache no longer has the names of the kernel's parameters";
    return build;
  }
  Recipe recipe =
      winner.origin.nvcc ? over_own_build(*variant.recipe, *winner.origin.nvcc) : *variant.recipe;
  build.obstacle = obstacle_to_building(recipe, winner.target);
  if (!build.obstacle.empty()) {
    return build;
  }
  // They were for the blocks that the threads are regrouped into.
  if (const std::int64_t threads = variant.launch.block.count();
      recipe.wrapper && recipe.wrapper->max_threads != 0 && recipe.wrapper->max_threads < threads) {
    recipe.wrapper->max_threads = threads;
    recipe.wrapper->min_blocks = 0;
  }

  std::error_code ignored;
  for (const std::string& directory : include_dirs) {
    recipe.options.push_back("-I" + std::filesystem::absolute(directory, ignored).string());
  }
  const std::string& given = winner.origin.path;
  const std::string path =
      is_file(given) ? std::filesystem::absolute(given, ignored).string() : given;
  build.warnings = doubts_about(winner, path, recipe);
  build.flags.push_back("-arch=" + winner.target);
  for (const std::string& option : recipe.options) {
    if (suits_nvcc(option)) {
      build.flags.push_back(option);
    } else if (option.starts_with("-D")) {
      build.text += define_directive(option);
    } else {
      build.warnings.push_back(cat("nvcc would misread ", option,
                                   ", so the flags lack it. Give it a link with a plainer name."));
    }
  }
  const std::string scope = "hone_" + winner.stem.substr(winner.stem.rfind('-') + 1);
  build.text += text_around(include_line(path), recipe, scope);
  const std::string wrapper = wrapper_name(recipe.kernel);
  build.kernel = recipe.wrapper ? scope + wrapper.substr(wrapper.find("::")) : recipe.kernel;
  return build;
}

}  // namespace hone
