#include <hone/embedded/increment.cu.hpp>
#include <iostream>

static_assert(*hone::embedded::increment_cu.options == 0, "it carries a macro that it never names");

int main() {
  for (const auto& kernel : hone::Program::from_embedded(hone::embedded::increment_cu).kernels()) {
    std::cout << kernel << '\n';
  }
}
