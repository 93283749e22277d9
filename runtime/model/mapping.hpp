#pragma once

#include <optional>
#include <span>

#include "model/geometry.hpp"
#include "model/source.hpp"

namespace hone {

/// How the threads that a call asks for are dealt out to real ones. Each of the former has a place,
/// blockIdx * blockDim + threadIdx, and each real block covers a tile of those places.
struct Mapping {
  Dim block;    ///< as the kernel's source sees it
  Dim threads;  ///< how one real block's threads lie over the places
  /// Neighbours in a warp are neighbours in y, and not in x.
  bool is_transposed = false;
  /// How many places each real thread has in x and y. They lie a whole block apart.
  std::int64_t lanes_x = 1;
  std::int64_t lanes_y = 1;
  /// Up to four of a thread's places in x are neighbours, so that their accesses can merge.
  bool has_neighbours = false;
  /// As the source sees it, where that is known when the code is built.
  std::optional<Dim> grid;

  static constexpr std::string_view pass = "map-threads";
  static constexpr std::int64_t max_lanes = 16;

  [[nodiscard]] std::int64_t lanes() const { return lanes_x * lanes_y; }
  [[nodiscard]] Dim real_block() const {
    return is_transposed ? Dim(threads.y, threads.x, threads.z) : threads;
  }
  [[nodiscard]] Dim tile() const { return {threads.x * lanes_x, threads.y * lanes_y, threads.z}; }
  /// How many places in a row are neighbours. They are all of one of the source's blocks.
  [[nodiscard]] std::int64_t neighbours() const;

  [[nodiscard]] PassStep step() const;
  /// From that step's arguments. Throws CompileError.
  [[nodiscard]] static Mapping of(std::span<const std::int64_t> arguments);
};

}  // namespace hone
