#include "tools/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iterator>

#include "hone/version.hpp"
#include "tools/cli/text.hpp"
#include "tools/cli/usage_error.hpp"

namespace hone::cli {
namespace {

bool is_positional(const Option& option) { return !option.name.starts_with('-'); }

bool takes_the_rest(const Option& option) {
  return is_positional(option) && option.count == Option::Count::repeated;
}

void declare(CLI::App& app, const Option& option) {
  if (option.value.empty() && !is_positional(option)) {
    app.add_flag(option.name)->description(option.help)->disable_flag_override();
    return;
  }
  CLI::Option* added = app.add_option(option.name)->description(option.help);
  added->type_name(option.value)->option_text(is_positional(option) ? " " : option.value);
  added->required(option.count == Option::Count::required);
  if (option.count == Option::Count::repeated) {
    // Without the last call, "-I dir FILE" would take FILE for a second directory.
    added->expected(1, -1)->take_all()->allow_extra_args(is_positional(option));
  }
}

void declare(CLI::App& app, const Command& command) {
  app.footer(command.footer);
  app.require_subcommand(0, 1);
  for (const Option& option : command.options) {
    declare(app, option);
  }
  if (command.run != nullptr) {
    declare(app, Option{"--json", "", "Print one JSON object"});
  }
  for (const Command& subcommand : command.subcommands) {
    declare(*app.add_subcommand(subcommand.name, subcommand.summary), subcommand);
  }
}

// As far as the parse got, also where it failed.
struct Chosen {
  const Command* command;
  const CLI::App* app;
  std::string path;
};

Chosen chosen(const Command& root, const CLI::App& app) {
  Chosen found{&root, &app, root.name};
  while (!found.app->get_subcommands().empty()) {
    found.app = found.app->get_subcommands().front();
    found.command =
        &*std::ranges::find(found.command->subcommands, found.app->get_name(), &Command::name);
    found.path += " " + found.command->name;
  }
  return found;
}

[[noreturn]] void refuse(const Chosen& at, const std::string& problem) {
  throw UsageError(problem + "\nSee '" + at.path + " --help'.");
}

[[noreturn]] void refuse_extras(const Chosen& at, const std::vector<std::string>& extras) {
  if (at.command->subcommands.empty() || extras.empty() || extras.front().starts_with('-')) {
    refuse(at, "'" + at.path + "' does not take " + join(extras, " "));
  }
  std::vector<std::string> names;
  std::ranges::transform(at.command->subcommands, std::back_inserter(names), &Command::name);
  refuse(at, "'" + extras.front() + "' is not a command; " + at.path + " has " + listed(names));
}

Given collect(const Chosen& at, const std::vector<std::string>& rest) {
  Given::Values values{{"--json", at.app->get_option("--json")->results()}};
  for (const Option& option : at.command->options) {
    const CLI::Option* parsed = at.app->get_option(option.name);
    // CLI11 reads "[]" as no values, and `cache clear` with none removes everything.
    if (parsed->empty() && std::ranges::count(at.app->parse_order(), parsed) > 0) {
      refuse(at, option.name + " is empty");
    }
    values[option.name] = parsed->results();
  }
  if (!rest.empty()) {
    const auto taker = std::ranges::find_if(at.command->options, takes_the_rest);
    if (taker == at.command->options.end()) {
      refuse_extras(at, rest);
    }
    std::ranges::copy(rest, std::back_inserter(values[taker->name]));
  }
  return Given(std::move(values));
}

}  // namespace

Result run(const Command& root, const std::vector<std::string>& words) {
  CLI::App app(root.summary, root.name);
  app.get_formatter()->column_width(34);
  app.set_version_flag("--version", root.name + " " + version());
  declare(app, root);

  // CLI11 never sees what follows "--", where "-inf" is a number and "cache" may be anything.
  const auto mark = std::ranges::find(words, "--");
  const std::vector<std::string> rest(mark == words.end() ? mark : mark + 1, words.end());
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(mark), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return {app.help()};
  } catch (const CLI::CallForVersion& version_text) {
    return {std::string(version_text.what()) + "\n"};
  } catch (const CLI::ExtrasError&) {
    refuse_extras(chosen(root, app), app.remaining(true));
  } catch (const CLI::ParseError& error) {
    refuse(chosen(root, app), error.what());
  }

  const Chosen at = chosen(root, app);
  return at.command->run != nullptr ? at.command->run(collect(at, rest)) : Result{app.help()};
}

bool asks_for_json(const std::vector<std::string>& words) {
  const auto mark = std::ranges::find(words, "--");
  return std::find(words.begin(), mark, "--json") != mark;
}

}  // namespace hone::cli
