// Uses hone while it is being loaded, and so under the loader's lock.

#include <cstdlib>
#include <iostream>
#include <vector>

#include "hone/hone.hpp"

namespace {

[[gnu::constructor]] void launch_at_load() {
  const hone::Kernel increment =
      hone::Program::from_file(std::getenv("PLUGIN_SOURCE")).kernel("increment");
  const hone::Buffer<float> data(std::vector<float>(1000, 1));
  increment.launch(hone::threads(1000), data, 1000);
  (void)increment.tune(hone::threads(1000), data, 1000);
  std::cerr << "the plugin has " << data.read().back() << '\n';
}

}  // namespace
