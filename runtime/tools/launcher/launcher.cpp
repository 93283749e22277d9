#include "tools/launcher/launcher.hpp"

#include <algorithm>
#include <iostream>
#include <iterator>
#include <optional>
#include <set>
#include <utility>

#include "hone/error.hpp"
#include "interpose/recording.hpp"
#include "support/build_variables.hpp"
#include "support/io/files.hpp"
#include "support/io/scratch.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"
#include "tools/launcher/ccache.hpp"
#include "tools/launcher/children.hpp"
#include "tools/launcher/description.hpp"
#include "tools/launcher/graft.hpp"
#include "tools/launcher/kept_ptx.hpp"
#include "tools/launcher/plan.hpp"

namespace hone::launcher {
namespace {

/// A command that hone serves.
struct Job {
  std::string nvcc;
  Arguments arguments;
  std::vector<Step> steps;
  std::filesystem::path scratch;
  Installation installation;
  bool embeds = false;
};

bool is_program(const std::string& word, std::string_view pattern) {
  return matches_glob(pattern, std::filesystem::path(word).filename().native());
}

bool is_nvcc(const std::string& word) {
  return is_program(word, "nvcc") || is_program(word, "nvcc-1*");
}

void say_plain(std::string_view what, std::string_view reason) {
  std::cerr << cat("hone: ", what, " stays plain: ", split(reason, '\n').front(), '\n');
}

void finish_object(const Job& job, const Unit& unit, const KeptPtx& kept, const Children& children,
                   std::set<std::string>& architectures) {
  // Such as /dev/null, in a test of the compiler.
  if (!is_file(unit.object)) {
    return;
  }
  try {
    const auto object = read_file(unit.object);
    if (!object) {
      throw Error("cannot read its object: " + system_error_text());
    }
    const Need need = need_of(*object);
    std::string index;
    if (need == Need::stub_and_index && unit.is_cuda) {
      NvccCompile compile = describe(job.arguments, unit.source, std::filesystem::current_path());
      compile.ptx = kept.read(unit.source);
      for (const UnitPtx& ptx : compile.ptx) {
        architectures.insert(ptx.arch);
      }
      index = record_unit(compile, job.embeds);
    }
    if (need != Need::nothing) {
      graft(unit.object, index, job.installation, job.scratch, children);
    }
  } catch (const std::exception& error) {
    say_plain(unit.source, error.what());
  }
}

/// The status of the last run of nvcc, as waitpid gives it.
int run_steps(const Job& job, const Children& children) {
  std::set<std::string> architectures;
  for (const Step& step : job.steps) {
    Words variables = environment();
    // The user's own program sees the environment as it was.
    if (!step.units.empty() || last(job.arguments, "run") == nullptr) {
      set_variable(variables, "TMPDIR", job.scratch);
      // "nvcc" may be a link to ccache.
      set_variable(variables, "CCACHE_DISABLE", "1");
    }
    Words command{job.nvcc};
    command.insert(command.end(), step.words.begin(), step.words.end());
    if (step.lacks_native) {
      std::ranges::move(native_words(architectures), std::back_inserter(command));
    }
    const KeptPtx kept(step.kept);
    if (const int status = children.run(std::move(command), std::move(variables)); status != 0) {
      return status;
    }
    for (const Unit& unit : step.units) {
      finish_object(job, unit, kept, children, architectures);
    }
  }
  return 0;
}

/// Nothing if nvcc could not be run in this way.
std::optional<int> serve(const Job& job) {
  try {
    const Children children;
    std::optional<Scratch> scratch;
    try {
      scratch.emplace(job.scratch);
    } catch (const Error& error) {
      say_plain(job.steps.front().units.front().source, error.what());
      return std::nullopt;
    }
    return run_steps(job, children);
  } catch (const Error&) {
    return std::nullopt;
  } catch (const Interrupted&) {
    // The signal has ended the process on the way here. Without a handler, nothing would unwind.
    return SIGTERM;
  }
}

std::optional<Job> make_job(const std::string& nvcc, const Words& words,
                            const BuildVariables& variables) {
  auto arguments = read_arguments(words, variables.prepended_flags, variables.appended_flags);
  const std::filesystem::path scratch = fresh_scratch_path();
  auto steps = arguments ? plan(*arguments, scratch) : std::nullopt;
  if (!steps) {
    return std::nullopt;
  }
  std::error_code ignored;
  return Job{nvcc,
             std::move(*arguments),
             std::move(*steps),
             scratch,
             {std::filesystem::read_symlink("/proc/self/exe", ignored)},
             variables.embeds};
}

}  // namespace

int launch(Words command) {
  const std::size_t nvcc = command.size() > 1 && is_program(command[0], "ccache") ? 1 : 0;
  if (!is_nvcc(command[nvcc])) {
    return become(std::move(command), environment());
  }
  BuildVariables variables = build_variables();
  variables.embeds = std::erase(command, "--hone-embed") > 0 || variables.embeds;
  const bool is_marked = take_mark(command);
  const auto job = make_job(command[nvcc], {command.begin() + nvcc + 1, command.end()}, variables);
  if (!job) {
    return become(std::move(command), environment());
  }
  if (only_compiles(job->arguments)) {
    if (nvcc == 1) {
      return become_ccache(std::move(command), variables, job->installation);
    }
    if (!is_marked && shares_plain_keys(variables)) {
      say_plain(job->steps.front().units.front().source,
                "ccache would mix hone's objects with plain ones. Set CCACHE_NAMESPACE=hone too, "
                "or build with 'hone ccache nvcc'");
      return become(std::move(command), environment());
    }
  }
  const auto status = serve(*job);
  return status ? end_like(*status) : become(std::move(command), environment());
}

}  // namespace hone::launcher
