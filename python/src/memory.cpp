#include "arguments.hpp"
#include "bindings.hpp"
#include "cuda/driver.hpp"
#include "exchange.hpp"

namespace hone::python {
namespace {

using Memory = Held<std::shared_ptr<void>>;
using HostArray = nb::ndarray<nb::c_contig, nb::device::cpu, std::uint8_t>;
using ConstHostArray = nb::ndarray<nb::c_contig, nb::device::cpu, const std::uint8_t>;

/// -1 for memory that every GPU reaches. Nothing for ordinary host memory.
std::optional<int> device_of(std::uintptr_t address) {
  std::array asked{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
  unsigned type = 0;
  unsigned is_managed = 0;
  int device = -1;
  std::array<void*, 3> answers{&type, &is_managed, &device};
  cuda::driver().pointer_attributes(asked.size(), asked.data(), answers.data(), address);
  if (type == 0) {
    return std::nullopt;
  }
  return type == CU_MEMORYTYPE_DEVICE && is_managed == 0 ? device : -1;
}

}  // namespace

void bind_memory(nb::module_& module) {
  module.def("open_capsule", open_capsule);
  module.def("device_of", device_of);
  module.def("synchronize", [](nb::handle stream) {
    Stream queue = as_stream(stream);
    cuda::check(unlocked([&] { return cuda::driver().stream_synchronize(queue); }),
                "wait for an array's stream");
  });
  module.def("allocate", [](std::size_t bytes) {
    return Memory(unlocked([&] { return detail::allocate(bytes, 1); }));
  });
  nb::class_<Memory>(module, "Memory")
      .def("address",
           [](const Memory& self) { return reinterpret_cast<std::uintptr_t>(self->get()); })
      .def("write",
           [](const Memory& self, const ConstHostArray& from) {
             unlocked([&] { detail::upload(self->get(), from.data(), from.size()); });
           })
      .def("read", [](const Memory& self, const HostArray& to) {
        unlocked([&] { detail::download(to.data(), self->get(), to.size()); });
      });
}

}  // namespace hone::python
