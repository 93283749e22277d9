#include "cuda/child.hpp"

#include <cstdio>
#include <exception>
#include <fstream>
#include <iterator>

#include "cuda/bare_driver.hpp"
#include "cuda/virtual_memory.hpp"

namespace hone::test {
namespace {

ChildExit run(const std::vector<std::string>& arguments) {
  const cuda::Driver& cu = cuda::driver();
  if (arguments.size() == 5) {
    const CUdeviceptr start = std::stoull(arguments[3]);
    const std::size_t bytes = std::stoull(arguments[4]);
    // Before the context, whose own allocations would take the same addresses.
    CUdeviceptr reserved = 0;
    const CUdeviceptr wanted = start / cuda::address_alignment * cuda::address_alignment;
    ok(cu.address_reserve(&reserved, cuda::address_alignment, 0, wanted, 0));
    if (reserved != wanted) {
      return ChildExit::address_taken;
    }
    use_primary_context();
    CUmemGenericAllocationHandle block = 0;
    ok(cu.block_import(&block, reinterpret_cast<void*>(std::intptr_t{block_descriptor}),
                       CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
    map_writable(start, bytes, block);
  }
  use_primary_context();

  std::ifstream file(arguments.at(0), std::ios::binary);
  const LoadedKernel indirect(std::string(std::istreambuf_iterator<char>(file), {}), "indirect");
  const CUdeviceptr table = std::stoull(arguments.at(1));
  ok(indirect.launch({.block = 32}, table, std::stoi(arguments.at(2))));
  const CUresult result = cu.context_synchronize();
  if (result == CUDA_SUCCESS) {
    return ChildExit::ran;
  }
  CUdeviceptr address = 0;
  const bool lasts = cu.context_synchronize() == result && cu.allocate(&address, 16) == result;
  return result == CUDA_ERROR_ILLEGAL_ADDRESS && lasts ? ChildExit::lasting_fault
                                                       : ChildExit::failed;
}

}  // namespace
}  // namespace hone::test

int main(int argc, char** argv) {
  try {
    return static_cast<int>(hone::test::run({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "driver-contract-child: %s\n", error.what());
    return static_cast<int>(hone::test::ChildExit::failed);
  }
}
