#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace hone::cli {

struct Option {
  enum class Count : std::uint8_t { optional, required, repeated };

  std::string name;   ///< "--arch", "-I", or "FILE" for a positional
  std::string value;  ///< what the help calls its value; an option with none is a switch
  std::string help;
  Count count = Count::optional;
};

/// What the command line gave for each of a command's options, as text.
class Given {
 public:
  using Values = std::map<std::string, std::vector<std::string>>;

  explicit Given(Values values) : values_(std::move(values)) {}

  [[nodiscard]] const std::vector<std::string>& all(const std::string& name) const {
    return values_.at(name);
  }
  [[nodiscard]] bool has(const std::string& name) const { return !all(name).empty(); }
  [[nodiscard]] const std::string& one(const std::string& name) const { return all(name).at(0); }
  [[nodiscard]] bool json() const { return has("--json"); }

 private:
  Values values_;
};

struct Result {
  std::string output;
  /// Set by a command that failed and still has output to show.
  std::optional<std::string> failure;
};

/// A subcommand. To add one, write a function like those below and list it in main.cpp. Each that
/// has `run` takes --json, and the words after "--" go to its repeated positional.
struct Command {
  std::string name;
  std::string summary;
  std::string footer;  ///< ends its help, with examples
  std::vector<Option> options;
  Result (*run)(const Given&) = nullptr;
  std::vector<Command> subcommands;
};

[[nodiscard]] Command inspect_command();
[[nodiscard]] Command tune_command();
[[nodiscard]] Command replay_command();
[[nodiscard]] Command doctor_command();
[[nodiscard]] Command cache_command();
[[nodiscard]] Command report_command();
[[nodiscard]] Command stats_command();

}  // namespace hone::cli
