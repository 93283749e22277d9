#include "launcher/fixture.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace hone::test {
namespace {

namespace fs = std::filesystem;

/// Makes other tests wait for a build that they want too.
class FileLock {
 public:
  explicit FileLock(const std::string& path)
      : file_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644)) {
    flock(file_, LOCK_EX);
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() { close(file_); }

 private:
  int file_;
};

[[noreturn]] void start(std::vector<std::string> command, const Variables& variables,
                        const fs::path& directory, const fs::path& logs) {
  for (const auto& [name, value] : variables) {
    setenv(name.c_str(), value.c_str(), 1);
  }
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) {
    words.push_back(word.data());
  }
  words.push_back(nullptr);
  dup2(creat((logs / "out").c_str(), 0600), STDOUT_FILENO);
  dup2(creat((logs / "err").c_str(), 0600), STDERR_FILENO);
  if (chdir(directory.c_str()) == 0) {
    execvp(words[0], words.data());
  }
  _exit(127);
}

}  // namespace

void ProgramTest::SetUp() {
  if (!fs::exists(HONE_NVCC)) {
    GTEST_SKIP() << "there is no nvcc";
  }
}

std::vector<std::string> ProgramTest::standin_options() {
  return {"-gencode=arch=compute_90,code=sm_90", "--no-compress"};
}

std::string ProgramTest::standin_runtime() { return build_path("standin/libstandin_runtime.so"); }

std::string ProgramTest::build(const fs::path& source, const std::vector<std::string>& options,
                               Runtime runtime) const {
  std::vector<std::string> command{launcher, "nvcc"};
  if (runtime == Runtime::standin) {
    const auto more = standin_options();
    command.insert(command.end(), more.begin(), more.end());
    command.insert(command.end(),
                   {standin_runtime(), "-Xlinker", "-rpath=" + build_path("standin").native()});
    // With it, a function that the stand-in lacks fails the link. But nvcc links no device code.
    if (std::ranges::count(options, "-rdc=true") == 0) {
      command.emplace_back("-cudart=none");
    }
  }
  command.insert(command.end(), options.begin(), options.end());
  command.push_back(source);

  std::string key = read_text(source);
  for (const std::string& word : command) {
    key += word + '\n';
  }
  // The build removes `built` whenever it makes a new launcher.
  const fs::path built =
      build_path("standin/built") / std::to_string(std::hash<std::string>()(key));
  create_directories(built);
  const FileLock lock(built / "lock");
  const fs::path program = built / source.stem();
  if (!exists(program)) {
    command.insert(command.end(), {"-o", built / "new"});
    const Exit exit = run(command, {{"HONE_UNIT_DIR", built / "units"}});
    if (exit.status != 0 || !exit.err.empty()) {
      throw std::runtime_error("cannot build " + source.native() + ": " + exit.out + exit.err);
    }
    rename(built / "new", program);
  }
  return program;
}

Exit ProgramTest::run(const std::vector<std::string>& command, const Variables& variables) const {
  Variables all = variables;
  all.emplace("HONE_CACHE_DIR", cache());
  all.emplace("HONE_UNIT_DIR", dir.path() / "units");
  all.emplace("NVCC_APPEND_FLAGS", "-Wno-deprecated-gpu-targets");  // 12.9 warns of its own default
  all.emplace("PATH", build_path("bin").native() + ':' +
                          fs::path(HONE_NVCC).parent_path().native() + ':' + std::getenv("PATH") +
                          ':' + fs::path(HONE_CMAKE).parent_path().native());
  const TempDir logs;
  const pid_t child = fork();
  if (child == 0) {
    start(command, all, dir.path(), logs.path());
  }
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          read_text(logs.path() / "out"), read_text(logs.path() / "err")};
}

Exit ProgramTest::run_program(const std::vector<std::string>& command, Variables variables) const {
  variables.emplace("LD_PRELOAD", HONE_PRELOAD);
  if (!variables.contains("HONE_MODE")) {
    variables.emplace("STANDIN_CLOCK_STEP", "0");
  }
  return run(command, variables);
}

}  // namespace hone::test
