#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cuda/child.hpp"
#include "cuda/driver_fixture.hpp"

namespace hone::test {
namespace {

using ProcessContract = DriverTest;

ChildExit run_child(const std::vector<unsigned long long>& numbers, int descriptor = -1) {
  const TempDir directory;
  std::vector<std::string> words{
      build_path("bin/driver-contract-child"),
      directory.write("indirect.cubin", compile(test_kernel_source("indirect")))};
  for (const auto number : numbers) {
    words.push_back(std::to_string(number));
  }
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) {
    argv[i] = words[i].data();
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (descriptor >= 0) {
    posix_spawn_file_actions_adddup2(&actions, descriptor, block_descriptor);
  }
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  const bool exited = error == 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
  return exited ? static_cast<ChildExit>(WEXITSTATUS(status)) : ChildExit::failed;
}

TEST_F(ProcessContract, AnotherProcessFollowsOurPointersInACopy) {
  const CUdeviceptr table = on_device({0, 0, 0, 0, 1, 2, 3, 4, 0, 0, 0, 0});
  const CUdeviceptr in = table + 16;
  const CUdeviceptr out = table + 32;
  upload(table, std::vector{out, in});

  const CUmemAllocationProp properties = block_properties();
  std::size_t page = 0;
  ok(cu().granularity(&page, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  const CUdeviceptr start = table / page * page;
  CUmemGenericAllocationHandle block = 0;
  CUdeviceptr copy = 0;
  ok(cu().block_create(&block, page, &properties, 0));
  ok(cu().address_reserve(&copy, page, 0, 0, 0));
  map_writable(copy, page, block);
  ok(cu().copy_on_device(copy + (table - start), table, 48, nullptr));
  ok(cu().context_synchronize());
  int descriptor = -1;
  ok(cu().block_export(&descriptor, block, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));

  // The address is only a hint, and a new process now and then has something there.
  ChildExit outcome = ChildExit::address_taken;
  for (int attempt = 0; attempt < 5 && outcome == ChildExit::address_taken; ++attempt) {
    outcome = run_child({table, 4, start, page}, descriptor);
  }
  EXPECT_EQ(outcome, ChildExit::ran);
  EXPECT_EQ(download(copy + (out - start), 4), (Floats{2, 4, 6, 8}));
  EXPECT_EQ(download(out, 4), (Floats{0, 0, 0, 0}));

  close(descriptor);
  ok(cu().unmap(copy, page));
  ok(cu().address_free(copy, page));
  ok(cu().block_release(block));
}

TEST_F(ProcessContract, FaultLastsInItsOwnProcessAndReachesNoOther) {
  const LoadedKernel increment = load_test_kernel("increment");
  const CUdeviceptr data = on_device({1});
  const CUdeviceptr null_table = 0;
  EXPECT_EQ(run_child({null_table, 4}), ChildExit::lasting_fault);
  EXPECT_EQ(increment.launch({}, data, 1), CUDA_SUCCESS);
  EXPECT_EQ(download(data, 1), Floats{2});
}

}  // namespace
}  // namespace hone::test
