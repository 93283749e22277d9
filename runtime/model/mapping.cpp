#include "model/mapping.hpp"

#include <numeric>

#include "hone/error.hpp"

namespace hone {

std::int64_t Mapping::neighbours() const {
  constexpr std::int64_t widest_vector = 4;
  return has_neighbours ? std::gcd(widest_vector, std::gcd(lanes_x, block.x)) : 1;
}

PassStep Mapping::step() const {
  PassStep made{std::string(pass),
                {block.x, block.y, block.z, threads.x, threads.y, threads.z, is_transposed ? 1 : 0,
                 lanes_x, lanes_y, has_neighbours ? 1 : 0}};
  if (grid) {
    made.arguments.insert(made.arguments.end(), {grid->x, grid->y, grid->z});
  }
  return made;
}

Mapping Mapping::of(std::span<const std::int64_t> arguments) {
  constexpr std::size_t without_grid = 10;
  const auto dim = [&](std::size_t i) {
    return Dim(arguments[i], arguments[i + 1], arguments[i + 2]);
  };
  if (arguments.size() == without_grid || arguments.size() == without_grid + 3) {
    const Mapping read{
        dim(0),
        dim(3),
        arguments[6] != 0,
        arguments[7],
        arguments[8],
        arguments[9] != 0,
        arguments.size() > without_grid ? std::optional(dim(without_grid)) : std::nullopt};
    if (is_block(read.block) && is_block(read.threads) &&
        lies_in({read.lanes_x, read.lanes_y}, {max_lanes, max_lanes}) &&
        read.lanes() <= max_lanes && lies_in(read.grid.value_or(Dim()), max_grid)) {
      return read;
    }
  }
  throw CompileError("map-threads takes two blocks, an order, up to 16 lanes and perhaps a grid");
}

}  // namespace hone
