#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hone/shape.hpp"
#include "tools/cli/command.hpp"
#include "tools/cli/expression/option_expression.hpp"

namespace hone::cli {

/// The shape that the options of `hone tune` give, which may depend on the parameters. Throws
/// UsageError, also for values that put a size out of range.
class LaunchShape {
 public:
  LaunchShape(const Given& given, const std::vector<UserParameter>& parameters);

  [[nodiscard]] Shape operator()(const ParameterValues& values) const;

  /// Empty if it depends on the parameters.
  [[nodiscard]] std::optional<Shape> fixed() const;

 private:
  struct Sizes {
    std::string option;
    std::vector<OptionExpression> parts;  ///< none if the option is not given

    [[nodiscard]] Dim dim(const ParameterValues& values) const;
    [[nodiscard]] std::int64_t bytes(const ParameterValues& values) const;
  };

  Sizes extent_;
  Sizes block_;
  Sizes shared_bytes_;
  Sizes shared_bytes_per_thread_;
  std::vector<std::int64_t> block_limits_;
  std::vector<std::int64_t> keys_;
  bool has_grid_stride_;
};

}  // namespace hone::cli
