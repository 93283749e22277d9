#include <hone/embedded/increment.cu.hpp>
#include <iostream>

int main() {
  for (const auto& kernel : hone::Program::from_embedded(hone::embedded::increment_cu).kernels()) {
    std::cout << kernel << '\n';
  }
}
