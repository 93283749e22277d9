#include "compile/probe.hpp"

#include "compile/invocation.hpp"
#include "compile/wrapper.hpp"
#include "support/demangle.hpp"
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
  if (!is_relocatable(recipe.options)) {
    recipe.options.insert(recipe.options.end(), {"-rdc=true", cat("-D", probe_hides_rdc)});
  }
  // The host would compute a default argument, and these flags do not reach it.
  std::erase_if(recipe.options, [](std::string_view option) {
    const std::string_view name = option.substr(option.find_first_not_of('-'));
    return name.starts_with("ftz") || name.starts_with("prec-") || name == "use_fast_math";
  });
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

Recipe probe_of_type(Recipe recipe, std::size_t position, const std::string& type) {
  recipe.probe = cat(declare_parameter_types(recipe.kernel), "using hone_type = ", type, ";\n",
                     probe_kernel("", cat("hone_list<hone_type> hone_same = hone_list<",
                                          parameter_type(position), ">()")));
  return recipe;
}

std::string without_versions(std::string name) {
  for (const std::string_view start : {"::THRUST_", "::CUB_", "::__"}) {
    for (std::size_t at = name.find(start); at != std::string::npos; at = name.find(start, at)) {
      const std::size_t number = at + start.size();
      const std::size_t end = name.find_first_of(":<>,*& ", number);
      if (end != std::string::npos && name[end] == ':' && is_digit(name[number])) {
        name.erase(at, end - at);
      } else {
        at = number;
      }
    }
  }
  return name;
}

std::string type_in_source(detail::Spelling spelling) {
  std::string type(detail::name_in(spelling()));
  // Each host compiler has its own word for an unnamed namespace.
  for (const std::string_view scope : {"{anonymous}::", "<unnamed>::"}) {
    for (std::size_t at = type.find(scope); at != std::string::npos; at = type.find(scope)) {
      type.erase(at, scope.size());
    }
  }
  return type.ends_with("nullptr_t") ? "decltype(nullptr)" : without_versions(source_name(type));
}

Recipe probe_of_variable(Recipe recipe, const std::string& name) {
  recipe.probe =
      cat("__device__ char ", probe_size_name, "[sizeof(", name, ")];\n",
          probe_kernel("const volatile void** hone_to",
                       cat("*hone_to = &reinterpret_cast<const volatile char&>(", name, ')')));
  return recipe;
}

}  // namespace hone
