#include "compile/probe.hpp"

#include "compile/wrapper.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

std::string probe_kernel(const std::string& parameters, const std::string& statement) {
  return cat("extern \"C\" __global__ void ", probe_name, '(', parameters, ") {\n", statement,
             ";\n}\n");
}

/// A pointer to a kernel has no default arguments.
std::string_view without_cast(std::string_view kernel) {
  int depth = 0;
  std::size_t at = 0;
  for (; at < kernel.size() && (depth != 0 || contains("(& ", kernel.substr(at, 1))); ++at) {
    depth += kernel[at] == '(' ? 1 : kernel[at] == ')' ? -1 : 0;
  }
  return kernel.substr(at);
}

void add_launch(Recipe& recipe, std::span<const std::string> types) {
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < types.size(); ++i) {
    recipe.probe += cat("using hone_type_", i, " = ", types[i], ";\n");
    arguments.push_back(cat("hone_", i));
    parameters.push_back(cat("hone_type_", i, " hone_", i));
  }
  recipe.probe +=
      probe_kernel(join(parameters, ", "),
                   cat(without_cast(recipe.kernel), " <<<1, 1>>>(", join(arguments, ", "), ')'));
  recipe.options.emplace_back("--relocatable-device-code=true");
}

}  // namespace

Recipe probe_of_call(Recipe recipe, std::span<const std::string> types) {
  add_launch(recipe, types);
  recipe.kernel.clear();
  return recipe;
}

Recipe probe_of_defaults(Recipe recipe, std::size_t given) {
  std::vector<std::string> types(given);
  for (std::size_t i = 0; i < given; ++i) {
    types[i] = parameter_type(i);
  }
  recipe.probe = declare_parameter_types(recipe.kernel);
  add_launch(recipe, types);
  return recipe;
}

Recipe probe_of_variable(Recipe recipe, const std::string& name) {
  recipe.probe =
      probe_kernel("const volatile void** hone_to",
                   cat("*hone_to = &reinterpret_cast<const volatile char&>(", name, ')'));
  return recipe;
}

}  // namespace hone
