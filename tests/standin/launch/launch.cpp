#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>
#include <span>
#include <thread>

#include "standin/context.hpp"
#include "standin/device.hpp"
#include "standin/launch/execution.hpp"
#include "standin/settings.hpp"
#include "standin/stream.hpp"

namespace standin {
namespace {

struct Launch {
  const Function& function;
  Dim3 grid;
  Dim3 block;
  unsigned shared_bytes;
  CUstream stream;
  bool overlaps = false;
  bool is_cooperative = false;
  Dim3 cluster{1, 1, 1};
  bool is_forwards = false;
  bool is_backwards = false;
};

void take_attribute(Launch& launch, const CUlaunchAttribute& attribute) {
  if (attribute.id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION) {
    launch.overlaps = attribute.value.programmaticStreamSerializationAllowed != 0;
  } else if (attribute.id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) {
    launch.is_cooperative = attribute.value.cooperative != 0;
  } else {
    require(attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
    const auto [x, y, z] = attribute.value.clusterDim;
    launch.cluster = {x, y, z};
  }
}

/// By kernel name, over all modules, and by name_with_code().
using LaunchCounts = std::map<std::string, std::uint64_t>;

double volume(Dim3 size) { return static_cast<double>(size.x) * size.y * size.z; }

bool within(Dim3 size, const std::array<unsigned, 3>& most) {
  return volume(size) != 0 && size.x <= most[0] && size.y <= most[1] && size.z <= most[2];
}

void check_limits(const Launch& launch) {
  const CubinKernel& kernel = launch.function.kernel;
  const double threads = volume(launch.block);
  require(within(launch.grid, max_grid) && within(launch.block, max_block));
  require(threads <= (kernel.max_threads != 0 ? kernel.max_threads : max_block_threads));
  require(launch.shared_bytes <= launch.function.max_dynamic_shared_bytes);
  require(threads <= max_threads_for_registers(kernel), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  const auto [x, y, z] = launch.cluster;
  require(x * y * z != 0 && x * y * z <= launch.function.max_cluster_blocks &&
              launch.grid.x % x == 0 && launch.grid.y % y == 0 && launch.grid.z % z == 0,
          CUDA_ERROR_INVALID_CLUSTER_SIZE);
  require(!launch.is_cooperative ||
              volume(launch.grid) <=
                  multiprocessors *
                      resident_blocks(kernel, static_cast<unsigned>(threads), launch.shared_bytes),
          CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
}

std::string name_with_code(const Function& function) {
  return function.name + ' ' + std::to_string(function.kernel.code);
}

Effects effects_on(const Launch& launch, std::uint64_t count) {
  const std::string rules = settings::rules();
  if (rules.empty()) {
    return {};
  }
  const CubinKernel& kernel = launch.function.kernel;
  return apply_rules(rules, launch.function.name,
                     {{"block", volume(launch.block)},
                      {"block_x", launch.block.x},
                      {"block_y", launch.block.y},
                      {"block_z", launch.block.z},
                      {"grid", volume(launch.grid)},
                      {"shared", launch.shared_bytes},
                      {"registers", kernel.registers},
                      {"maxrregcount", kernel.register_cap},
                      {"code", kernel.code},
                      {"ftz", kernel.ftz},
                      {"lines", kernel.has_lines},
                      {"precise_div", kernel.precise_div},
                      {"precise_sqrt", kernel.precise_sqrt},
                      {"overlap", launch.overlaps && current_context().ends_in_kernel},
                      {"again", current_context().last_function == &launch.function},
                      {"forwards", launch.is_forwards},
                      {"backwards", launch.is_backwards},
                      {"turned", launch.is_backwards != current_context().was_backwards},
                      {"cooperative", launch.is_cooperative},
                      {"cluster", volume(launch.cluster)},
                      {"stack", current_context().stack_bytes},
                      {"heap", current_context().heap_bytes},
                      {"launch", count},
                      {"run", the<LaunchCounts>()[name_with_code(launch.function)]},
                      {"worker", settings::in_worker()}});
}

double duration_us(const Effects& effects, std::uint64_t count) {
  if (effects.noise == 0) {
    return effects.time_us;
  }
  std::mt19937_64 random((settings::seed() << 32U) + count);
  return effects.time_us * (1 + effects.noise * std::uniform_real_distribution(-1.0, 1.0)(random));
}

// One short write to a file in append mode, so that the lines of several processes do not mix.
void log(const Launch& launch) {
  const std::string path = settings::launch_log();
  if (path.empty()) {
    return;
  }
  std::FILE* const file = std::fopen(path.c_str(), "ae");
  if (file == nullptr) {
    unsupported("cannot append to STANDIN_LAUNCH_LOG, " + path);
  }
  const Function& function = launch.function;
  const Dim3 grid = launch.grid;
  const Dim3 block = launch.block;
  std::fprintf(file,
               "pid=%d process=%s kernel=%s grid=%ux%ux%u block=%ux%ux%u registers=%u shared=%u "
               "stream=0x%zx code=0x%08x\n",
               getpid(), settings::process_name().c_str(), function.name.c_str(), grid.x, grid.y,
               grid.z, block.x, block.y, block.z, function.kernel.registers, launch.shared_bytes,
               reinterpret_cast<std::size_t>(launch.stream), function.kernel.code);
  std::fclose(file);
}

[[noreturn]] void abort_without_core() {
  const rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
  std::abort();
}

// Other threads may use the driver meanwhile, as they may beside a hung kernel.
void hang(double seconds) {
  constexpr double longest = 10;
  the<std::mutex>().unlock();
  std::this_thread::sleep_for(std::chrono::duration<double>(std::min(seconds, longest)));
  the<std::mutex>().lock();
}

void spin(double cpu_seconds) {
  for (const std::clock_t start = std::clock();
       static_cast<double>(std::clock() - start) < cpu_seconds * CLOCKS_PER_SEC;) {
  }
}

/// Where the cubin says that each argument lies in a launch's buffer.
std::vector<void*> unpack(const Function& function, void** extra) {
  require(extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER && extra[2] == CU_LAUNCH_PARAM_BUFFER_SIZE &&
          extra[4] == CU_LAUNCH_PARAM_END);
  const std::vector<std::size_t>& offsets = function.kernel.parameter_offsets;
  require(!offsets.empty() && *static_cast<std::size_t*>(extra[3]) ==
                                  offsets.back() + function.kernel.parameter_bytes.back());
  std::vector<void*> arguments(offsets.size());
  std::ranges::transform(offsets, arguments.begin(),
                         [&](std::size_t offset) { return static_cast<char*>(extra[1]) + offset; });
  return arguments;
}

}  // namespace

void api::launch(const CUlaunchConfig* config, CUfunction handle, void** arguments, void** extra) {
  require(config != nullptr);
  const Function& function = the<Handles<Function>>().in_current_context(handle);
  Launch launch{function,
                {config->gridDimX, config->gridDimY, config->gridDimZ},
                {config->blockDimX, config->blockDimY, config->blockDimZ},
                config->sharedMemBytes,
                config->hStream};
  for (const CUlaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
    take_attribute(launch, attribute);
  }
  check_limits(launch);
  std::vector<void*> unpacked;
  if (extra != nullptr) {
    require(arguments == nullptr && !launch.is_cooperative);
    unpacked = unpack(function, extra);
    arguments = unpacked.data();
  }
  require(arguments != nullptr || function.kernel.parameter_bytes.empty());
  if (function.host == nullptr) {
    unsupported("no host function has the name and parameter sizes of " + function.kernel.symbol +
                "; add tests/standin/kernels/" + function.name + ".cu");
  }
  if (!runs_work(config->hStream)) {
    return;
  }
  const std::vector<std::size_t>& sizes = function.kernel.parameter_bytes;
  const std::size_t own = function.host->parameters.size();
  const bool is_regrouped = sizes.size() > own && sizes[own] == sizeof(Dim3);
  if (sizes.size() > own && sizes.back() == sizeof(unsigned)) {
    launch.is_backwards = *static_cast<unsigned*>(arguments[sizes.size() - 1]) != 0;
    launch.is_forwards = !launch.is_backwards;
  }
  const std::uint64_t count = ++the<LaunchCounts>()[function.name];
  ++the<LaunchCounts>()[name_with_code(function)];
  const Effects effects = effects_on(launch, count);
  require(!effects.refuse, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  log(launch);
  if (effects.abort) {
    abort_without_core();
  }
  // As on a GPU, the launch succeeds and the next call reports the fault.
  Context& context = current_context();
  context.sticky_error = execute(
      function, is_regrouped ? *static_cast<Dim3*>(arguments[own]) : launch.grid,
      is_regrouped ? Dim3{1, 1, 1} : launch.block, config->sharedMemBytes, arguments, effects);
  context.ends_in_kernel = true;
  context.last_function = &function;
  context.was_backwards = launch.is_backwards;
  context.clock_us += duration_us(effects, count);
  if (effects.sleep_seconds > 0) {
    hang(effects.sleep_seconds);
  }
  if (effects.spin_seconds > 0) {
    spin(effects.spin_seconds);
  }
}

}  // namespace standin
