#pragma once

#include <string>
#include <vector>

#include "hone/options.hpp"
#include "hone/service.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/output/progress_bar.hpp"

// What several commands need before they start.
namespace hone::cli {

/// The library's, but that choices are not logged: the command prints them itself.
[[nodiscard]] Settings default_settings();

/// A bad HONE_ variable is a plain Error here, since it is no fault of the command line.
[[nodiscard]] Service open_service(Settings settings = default_settings());

/// `bar` must outlive all work on the Service.
[[nodiscard]] Service open_service(Settings settings, ProgressBar& bar);

/// FILE, KERNEL, -I, -D and --flags, and then `more`.
[[nodiscard]] std::vector<Option> with_source_options(const std::vector<Option>& more);

/// From those options.
[[nodiscard]] Options program_options(const Given& given, const Service& service);

/// Whether a file to write is stdout, which then takes nothing else. Throws UsageError with --json.
[[nodiscard]] bool takes_stdout(const Given& given, const std::string& path);

}  // namespace hone::cli
