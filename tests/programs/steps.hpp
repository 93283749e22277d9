#pragma once

#include <algorithm>
#include <sstream>

#include "launcher/fixture.hpp"

namespace hone::test {

/// Runs sources/steps.cu on the stand-in, where every variant takes half the time of nvcc's code.
class StepsTest : public ProgramTest {
 protected:
  void SetUp() override {
    ProgramTest::SetUp();
    if (!IsSkipped()) {
      program = build(source_path("tests/programs/sources/steps.cu"));
      plain_output = steps({"plain", "1"}, {{"HONE_MODE", "off"}}).out;
      own_code = launched.at(0);
      set_speed("", "0.5");
    }
  }

  /// What variants take, of the baseline's time, under the stand-in's `condition`.
  void set_speed(const std::string& condition, const std::string& factor) {
    rules = "divide: " + condition + " code!=" + own_code + " -> time*" + factor;
  }

  Exit steps(std::vector<std::string> arguments, Variables variables = {}) {
    const std::filesystem::path log = dir.path() / "launches";
    remove(log);
    variables.insert(
        {{"STANDIN_LAUNCH_LOG", log}, {"STANDIN_RULES", rules}, {"HONE_FLAGS", flags}});
    arguments.insert(arguments.begin(), program);
    Exit exit = run_program(arguments, variables);
    launched.clear();
    trials = 0;
    std::istringstream lines(exists(log) ? read_text(log) : "");
    for (std::string line; std::getline(lines, line);) {
      if (line.find("process=hone-worker") != std::string::npos) {
        ++trials;
      } else {
        launched.push_back(line.substr(line.rfind('=') + 1));
      }
    }
    return exit;
  }

  Exit tune(const std::string& scene = "plain") {
    return steps({scene, "40"}, {{"HONE_MODE", "tune"}});
  }

  /// Of the last run's launches.
  [[nodiscard]] std::size_t by_variants() const {
    return launched.size() - std::ranges::count(launched, own_code);
  }

  /// Of the first size class of the first kernel.
  [[nodiscard]] Json stats() const {
    return run({"hone", "stats", "--json"}).json()["programs"][0]["kernels"][0]["size_classes"][0];
  }

  std::string program;
  std::string plain_output;
  std::string own_code;
  std::string rules;
  std::string flags = "-rest=baseline -dlcm=auto";
  std::vector<std::string> launched;  ///< the code of each of the program's own launches
  int trials = 0;                     ///< launches by the trial worker
};

}  // namespace hone::test
