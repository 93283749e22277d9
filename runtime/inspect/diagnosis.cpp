#include "inspect/diagnosis.hpp"

#include <algorithm>

#include "compile/invocation.hpp"
#include "cuda/device.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

/// An error's last sentence says what to do.
Check failed(std::string name, const Error& error) {
  const std::string message = error.what();
  const std::size_t stop = message.rfind(". ");
  return {std::move(name), false, message.substr(0, stop),
          stop == std::string::npos ? "" : message.substr(stop + 2)};
}

std::vector<cuda::Device> check_gpus(const Settings& settings, std::vector<Check>& checks) {
  const int version = cuda::driver_version();
  const Check driver{"driver", true,
                     cat("supports CUDA ", version / 1000, '.', version % 1000 / 10)};
  try {
    const auto devices = cuda::devices();
    checks.push_back(driver);
    for (const cuda::Device& device : devices) {
      const bool ok = device.unshareable.empty() || settings.isolation == Isolation::none;
      checks.push_back({"gpu", ok,
                        cat(device.name, " (", device.architecture.name(), "), ",
                            counted(device.multiprocessors, "multiprocessor"),
                            device.unshareable.empty() ? "" : "; ", device.unshareable),
                        ok ? ""
                           : "Tune on a GPU of this model that is in the default mode and share "
                             "the cache, or set HONE_ISOLATION=none"});
    }
    return devices;
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with("no GPU")) {
      checks.push_back(driver);
      checks.push_back(failed("gpu", error));
    } else {
      checks.push_back(failed("driver", error));
      checks.push_back({"gpu", false, "no GPU can be reached without a driver",
                        "`hone inspect` works without one"});
    }
    return {};
  }
}

Check check_worker(const Settings& settings) {
  const std::string path = worker_path(settings.worker);
  try {
    Worker(path, "compile").greet({});
    return {"worker", true, path};
  } catch (const Error& error) {
    return failed("worker", error);
  }
}

/// NVRTC does not promise to take PTX, so this tries.
Check check_assembler(Compiler& compiler, const Toolchain& toolchain) {
  try {
    (void)compiler.assemble({.ptx = ".version 7.0 .target sm_50 .address_size 64 .entry k() {}",
                             .symbol = "k",
                             .arch = cat("sm_", std::ranges::min(toolchain.archs))});
    return {"assembler", true, "takes rewritten PTX"};
  } catch (const Error& error) {
    return {"assembler", false, error.what(),
            "Set HONE_NVRTC to another NVRTC, or HONE_NVCC to an nvcc"};
  }
}

void check_nvrtc(Compiler& compiler, const std::vector<cuda::Device>& devices,
                 std::vector<Check>& checks) {
  try {
    const Toolchain toolchain = compiler.toolchain();
    std::string found = cat("NVRTC ", toolchain.version, ", sm_", std::ranges::min(toolchain.archs),
                            " to sm_", std::ranges::max(toolchain.archs), ", ", toolchain.path);
    for (const cuda::Device& device : devices) {
      const std::string arch = device.architecture.name();
      if (const std::string target = choose_target(toolchain, arch); target != arch) {
        found += cat("; ", arch, " gets ", target, " code");
      }
    }
    checks.push_back({"nvrtc", true, found});
    checks.push_back(check_assembler(compiler, toolchain));
    // Most kernels include nothing of the toolkit's, so to lack its headers is no failure.
    checks.push_back(
        {"headers", true,
         toolchain.include_dirs.empty()
             ? "none beside NVRTC; a kernel that includes cuda_fp16.h or the like needs -I"
             : join(toolchain.include_dirs, ", ")});
    const bool is_missing = contains(toolchain.nvcc, "/") && !is_file(toolchain.nvcc);
    checks.push_back({"nvcc", !is_missing,
                      toolchain.nvcc.empty()
                          ? "none; only a source that NVRTC refuses needs it"
                          : cat(toolchain.nvcc, is_missing ? " is not there" : ""),
                      is_missing ? "Set HONE_NVCC to an nvcc, or to none" : ""});
  } catch (const Error& error) {
    checks.push_back(failed("nvrtc", error));
  }
}

Check check_cache(const Engine& engine) {
  if (std::string failure = engine.cache().write_failure(); !failure.empty()) {
    return {"cache", false, std::move(failure),
            "Set HONE_CACHE_DIR to a directory that can be written, or every run will tune anew"};
  }
  if (std::string failure = engine.cache().read_failure(); !failure.empty()) {
    return {"cache", false, std::move(failure),
            "Mend that, or take it out of HONE_CACHE_DIR; its choices are not used"};
  }
  return {"cache", true,
          cat(join(engine.settings().cache_dirs, ":"), ", ",
              counted(engine.cache().entries().size(), "choice"))};
}

}  // namespace

std::vector<Check> diagnose(Engine& engine) {
  std::vector<Check> checks;
  const auto devices = check_gpus(engine.settings(), checks);
  checks.push_back(check_worker(engine.settings()));
  if (checks.back().ok) {
    check_nvrtc(engine.compiler(), devices, checks);
  } else {
    checks.push_back({"nvrtc", false, "not looked for, since only the worker loads it",
                      "Mend the worker first"});
  }
  checks.push_back(check_cache(engine));
  return checks;
}

}  // namespace hone
