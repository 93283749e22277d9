// An application for the tests that need a whole process: reliability_host increment.cu SCENARIO

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string>

#include "hone/hone.hpp"

namespace {

void increment_and_check(const hone::Kernel& increment, int count) {
  std::vector<float> values(count);
  std::iota(values.begin(), values.end(), 0.0F);
  const hone::Buffer<float> data(values);
  increment.launch(hone::threads(count), data, count);
  std::iota(values.begin(), values.end(), 1.0F);
  if (data.read() != values) {
    std::cerr << "wrong result\n";
    _exit(1);
  }
}

/// It is made before anything of hone's or the driver's, and so destroyed after all that.
struct Last {
  Last() = default;
  Last(const Last&) = delete;
  Last& operator=(const Last&) = delete;
  ~Last() {
    try {
      if (launches) {
        increment_and_check(kernel.value(), 5000);
        std::cerr << "at exit: launched\n";
      }
    } catch (const std::exception& error) {
      std::cerr << "at exit: " << error.what() << '\n';
    }
  }

  std::optional<hone::Kernel> kernel;
  std::optional<hone::Buffer<float>> buffer;
  bool launches = false;
} last;

/// The child runs all the destructors of what it has inherited.
void fork_and_wait() {
  const pid_t child = fork();
  if (child == 0) {
    std::exit(0);
  }
  int status = -1;
  if (waitpid(child, &status, 0) != child || status != 0) {
    std::cerr << "the child ended with " << status << '\n';
    _exit(1);
  }
}

void run(const std::string& path, const std::string& scenario) {
  if (scenario.ends_with(".so")) {
    setenv("PLUGIN_SOURCE", path.c_str(), 1);
    if (dlopen(scenario.c_str(), RTLD_NOW) == nullptr) {
      throw std::runtime_error(dlerror());
    }
    return;
  }
  hone::Settings settings;
  if (scenario == "killed") {
    settings.on_progress = [](const hone::Progress& progress) {
      if (progress.done > 1) {
        (void)raise(SIGKILL);
      }
    };
  }
  hone::Options options;
  options.service = scenario == "shared" ? hone::Service::shared() : hone::Service(settings);
  const hone::Kernel& increment =
      last.kernel.emplace(hone::Program::from_file(path, options).kernel("increment"));
  if (scenario == "prefork") {
    // As a server does: the parent compiles and never touches the driver, and a child launches.
    if (const pid_t child = fork(); child != 0) {
      int status = -1;
      waitpid(child, &status, 0);
      std::exit(status == 0 ? 0 : 1);
    }
  }
  increment_and_check(increment, 1000);
  last.buffer.emplace(1);
  if (scenario == "fork") {
    fork_and_wait();
    (void)increment.tune(hone::threads(1000), hone::Buffer<float>(1000), 1000);
    increment_and_check(increment, 3000);
  } else if (scenario == "leak") {
    static const auto* const never_destroyed = new hone::Kernel(increment);
    std::cerr << never_destroyed->name() << " is left\n";
  }
  last.launches = scenario == "shared";
}

}  // namespace

// As NVIDIA's tools replace it. No worker is to start through them.
extern "C" __attribute__((visibility("default"))) int posix_spawn(
    pid_t* pid, const char* path, const posix_spawn_file_actions_t* file_actions,
    const posix_spawnattr_t* attrp, char* const* argv, char* const* envp) {
  if (std::string_view(path).ends_with("hone-worker")) {
    std::abort();
  }
  return reinterpret_cast<decltype(&posix_spawn)>(dlsym(RTLD_NEXT, "posix_spawn"))(
      pid, path, file_actions, attrp, argv, envp);
}

int main(int argc, char** argv) {
  try {
    run(argv[1], argc > 2 ? argv[2] : "");
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
