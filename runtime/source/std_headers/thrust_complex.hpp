#pragma once

#include <optional>
#include <string>
#include <vector>

namespace hone::standard {

/// The toolkit's thrust::complex, whose headers take a host compiler for granted.
struct ThrustComplex {
  std::string header;    ///< thrust/complex.h, with its host functions declared for the device
  std::string all_code;  ///< of that and the headers behind it, with no comments
};

/// Nothing before Thrust 3, whose other headers NVRTC refuses.
[[nodiscard]] std::optional<ThrustComplex> find_thrust_complex(
    const std::vector<std::string>& include_dirs);

}  // namespace hone::standard
