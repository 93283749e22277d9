#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "common/environment.hpp"
#include "hone/program.hpp"
#include "workloads/workload.hpp"

namespace hone::test {
namespace {

TEST(Catalogue, EveryKernelHasAWorkloadAndIsInTheReadme) {
  const std::string readme = read_text(source_path("kernels_src/README.md"));
  std::vector<std::string> kernels;
  for (const auto& file : std::filesystem::directory_iterator(source_path("kernels_src"))) {
    if (file.path().extension() == ".cu") {
      kernels.push_back(file.path().stem());
      EXPECT_THAT(readme, ::testing::HasSubstr("| `" + kernels.back() + "` |"));
    }
  }
  EXPECT_THAT(kernels, ::testing::UnorderedElementsAreArray(workloads::names()));
}

TEST(Catalogue, Lorenz96NeedsMoreThan64Registers) {
  const Options pinned{.flags = "-ftz=false -prec-div=true -prec-sqrt=true -maxrregcount=none"};
  const Inspection inspection = Program::from_file(source_path("kernels_src/lorenz96.cu"), pinned)
                                    .inspect("lorenz96", {.archs = {"sm_90"}});
  EXPECT_GT(inspection.variants.at(0).resources.registers, 64);
}

}  // namespace
}  // namespace hone::test
