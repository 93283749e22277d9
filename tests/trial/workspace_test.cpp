#include "trial/workspace.hpp"

#include <gtest/gtest.h>

#include "hone/error.hpp"

namespace hone {
namespace {

CUdeviceptr free_address() {
  constexpr std::size_t step = cuda::address_alignment;
  return (cuda::AddressRange::anywhere(2 * step).address() / step + 1) * step;
}

TEST(Workspace, TrialsCanWriteTheirCopyButNotTheSnapshot) {
  const cuda::Device device = cuda::devices().front();
  cuda::use_primary_context(device.handle);
  const std::size_t page_bytes = cuda::page_size(device.handle);
  const Extent data{free_address(), page_bytes};
  const cuda::Block snapshot = cuda::create_block(device.handle, page_bytes);

  const auto workspace = Workspace::open(device.uuid, lay_out({.extents = {data}}, page_bytes),
                                         cuda::export_block(snapshot), {});
  if (!workspace) {
    FAIL() << "the addresses are taken";
  }
  EXPECT_NO_THROW(cuda::fill(data.address, 1, page_bytes, workspace->stream()));
  EXPECT_THROW(cuda::fill(workspace->areas().front().before, 1, page_bytes, workspace->stream()),
               DriverError);
}

}  // namespace
}  // namespace hone
