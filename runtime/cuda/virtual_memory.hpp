#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "cuda/handles.hpp"
#include "support/io/descriptor.hpp"

// Memory whose address is chosen apart from its allocation, and which processes can share.
namespace hone::cuda {

/// All sizes and addresses here are multiples of this.
[[nodiscard]] std::size_t page_size(CUdevice device);

/// Physical memory, with no address.
using Block = Owned<CUmemGenericAllocationHandle, &Driver::block_release>;

[[nodiscard]] Block create_block(CUdevice device, std::size_t bytes);
/// Pinned host memory. The driver must be 535 or later.
[[nodiscard]] Block create_host_block(CUdevice device, std::size_t bytes);
[[nodiscard]] Descriptor export_block(const Block& block);
[[nodiscard]] Block import_block(const Descriptor& descriptor);

/// The driver grants a wish for an address only at multiples of this.
inline constexpr std::size_t address_alignment = std::size_t{32} << 20;

/// A range of device addresses, and the blocks that are mapped in it.
class AddressRange {
 public:
  [[nodiscard]] static AddressRange anywhere(std::size_t bytes);
  /// Nothing if those addresses are taken. It needs no context, and works best before there is one.
  [[nodiscard]] static std::optional<AddressRange> at(CUdeviceptr address, std::size_t bytes);

  AddressRange(AddressRange&& other) noexcept;
  AddressRange& operator=(AddressRange&&) = delete;
  ~AddressRange();

  /// The mapping keeps the block's memory alive.
  void map(CUdeviceptr address, std::size_t bytes, const Block& block, CUdevice device,
           CUmemAccess_flags access = CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  /// Leaves it to the end of the process.
  void abandon();

  [[nodiscard]] CUdeviceptr address() const { return address_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool holds(CUdeviceptr at) const { return at - address_ < size_; }

 private:
  AddressRange(CUdeviceptr address, std::size_t size) : address_(address), size_(size) {}

  CUdeviceptr address_;
  std::size_t size_;
  std::vector<std::pair<CUdeviceptr, std::size_t>> mappings_;
};

}  // namespace hone::cuda
