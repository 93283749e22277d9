#include "hone/program.hpp"

#include "inspect/inspector.hpp"
#include "model/codec.hpp"
#include "support/text.hpp"
#include "team/team_signature.hpp"
#include "tuning/kernel_family.hpp"

namespace hone {
namespace {

Service service_of(const Options& options) {
  return options.service ? *options.service : Service::shared();
}

std::string checked_name(const std::string& kernel) {
  if (trim(kernel).empty() || kernel.find_first_of("\n\r") != std::string::npos) {
    throw CompileError(cat("'", kernel, "' is not a kernel's name"));
  }
  return std::string(trim(kernel));
}

Options over_those_of(const EmbeddedSource& source, Options options) {
  std::string flags;
  std::vector<std::string> defines;
  for (const std::string_view option : split(source.options, '\n')) {
    if (option.starts_with("-D")) {
      defines.emplace_back(option.substr(2));
    } else if (std::ranges::none_of(options.defines, [&](const std::string& define) {
                 return option == "-U" + define.substr(0, define.find_first_of("=("));
               })) {
      flags += cat(option, ' ');
    }
  }
  options.defines.insert(options.defines.begin(), defines.begin(), defines.end());
  options.flags = cat(flags, ';', options.flags);
  return options;
}

}  // namespace

Program::Program(std::shared_ptr<detail::ProgramState> state) : state_(std::move(state)) {}

Program Program::from_file(const std::string& path, const Options& options) {
  const Service service = service_of(options);
  return Program(std::make_shared<detail::ProgramState>(
      service.state_, origin_of_file(path, options.headers), options));
}

Program Program::from_source(const std::string& text, const Options& options) {
  const std::string name = options.name.empty() ? "source.cu" : options.name;
  return Program(std::make_shared<detail::ProgramState>(
      service_of(options).state_, SourceOrigin{name, text, false, options.headers}, options));
}

Program Program::from_embedded(const EmbeddedSource& source, const Options& options) {
  auto whole = decode<Source>({reinterpret_cast<const char*>(source.data), source.size});
  if (whole.files.empty()) {
    throw CompileError("this is no source that hone_embed has made");
  }
  if (!options.headers.empty()) {
    throw SettingError(cat(whole.path(),
                           " is embedded with all its headers, so it cannot take "
                           "Options::headers. Give hone_embed their directory"));
  }
  return Program(std::make_shared<detail::ProgramState>(service_of(options).state_,
                                                        SourceOrigin{.embedded = std::move(whole)},
                                                        over_those_of(source, options)));
}

Kernel Program::kernel(const std::string& name, const KernelOptions& options) const {
  if (options.parameters.empty() && options.constraints.empty()) {
    return Kernel({state_, &state_->kernel(checked_name(name), options)});
  }
  // Constraints cannot be compared, so such a kernel is never taken for one asked for before.
  const auto owner =
      std::make_shared<std::pair<decltype(state_), std::optional<detail::KernelFamily>>>(
          state_, std::nullopt);
  return Kernel({owner, &owner->second.emplace(*state_, checked_name(name), options)});
}

Kernel Program::kernel(Team& team, const std::string& name, const KernelOptions& options) const {
  share_signature(
      team, state_->engine(), [&] { return state_->spec(checked_name(name), options); },
      [&](KernelSpec& spec) { return state_->describe(spec); });
  return kernel(name, options);
}

std::vector<std::string> Program::kernels() const { return state_->list_kernels(); }

void Program::write_global(const std::string& name, const void* data, std::size_t bytes,
                           Stream stream) const {
  state_->set_global(name, data, bytes, stream);
}

void Program::read_global(const std::string& name, void* data, std::size_t bytes,
                          Stream stream) const {
  state_->get_global(name, data, bytes, stream);
}

Inspection Program::inspect(const std::string& kernel, const InspectOptions& options) const {
  return hone::inspect(state_->engine(), state_->spec(checked_name(kernel), {}), options);
}

}  // namespace hone
