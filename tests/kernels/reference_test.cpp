#include <gmock/gmock.h>

#include <cmath>
#include <type_traits>
#include <variant>
#include <vector>

#include "kernels/fixture.hpp"

namespace hone::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Optional;
using workloads::Array;
using workloads::Expected;
using workloads::make_workload;
using workloads::Memory;
using workloads::Size;
using workloads::Workload;

Kernel baseline(const std::string& name) { return load(name, {.mode = Mode::baseline}); }

template <class T>
void expect_corruption_found(const Memory& memory, const Array<T>& array) {
  SCOPED_TRACE(array.name());
  const std::vector<T> right = array.buffer().read();
  std::vector<T> wrong = right;
  T& element = wrong[wrong.size() / 2];
  element += std::is_integral_v<T> ? T{1} : (1 + std::abs(element)) / 1000;
  array.buffer().write(wrong);
  EXPECT_THAT(memory.mismatch(), Optional(HasSubstr(array.name())));
  EXPECT_THAT(memory.changed(), Contains(array.name()));
  array.buffer().write(right);
}

using Reference = KernelTest;

TEST_P(Reference, AcceptsTheBaselineAndRejectsOneWrongElement) {
  const Workload work = make_workload(GetParam(), Size::small);
  EXPECT_FALSE(matches_reference(work)) << "before any launch";

  baseline(GetParam()).launch(work.shape, work.arguments);
  ASSERT_TRUE(matches_reference(work));
  for (const Memory::Entry& entry : work.memory.entries()) {
    std::visit([&](const auto& array) { expect_corruption_found(work.memory, array); },
               entry.array);
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Reference, ::testing::ValuesIn(workloads::names()));

using InPlaceReference = KernelTest;

TEST_P(InPlaceReference, RejectsASecondLaunch) {
  const Workload work = make_workload(GetParam(), Size::small);
  const Kernel kernel = baseline(GetParam());
  kernel.launch(work.shape, work.arguments);
  ASSERT_TRUE(matches_reference(work));
  kernel.launch(work.shape, work.arguments);
  EXPECT_FALSE(matches_reference(work));
}

INSTANTIATE_TEST_SUITE_P(Kernels, InPlaceReference,
                         ::testing::Values("adam", "dot_product", "saxpy", "wave"));

using SampledReference = DeviceTest;

TEST_F(SampledReference, FindsAnUnwrittenElementOutsideTheSample) {
  Memory memory;
  const auto out = memory.poisoned("out", 1000);
  const auto one = [](std::size_t) { return Expected{1, 0}; };
  memory.expect(out, one, 2);

  std::vector<float> values(out.size(), 1);
  out.buffer().write(values);
  ASSERT_EQ(memory.mismatch(), std::nullopt);
  values[123] = workloads::poison<float>;
  out.buffer().write(values);
  EXPECT_THAT(memory.mismatch(), Optional(HasSubstr("out[123]")));
}

}  // namespace
}  // namespace hone::test
