#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cuda/ranges.hpp"
#include "model/guard.hpp"
#include "model/signature.hpp"

namespace hone {

class Modules;

/// The arguments of one launch, as given and as the kernel receives them.
struct Passed {
  std::span<const Argument> given;  ///< none under `hone nvcc`
  void** bound = nullptr;

  /// Of a number or a pointer.
  [[nodiscard]] std::uint64_t bits(Position position, std::size_t size,
                                   std::size_t offset = 0) const {
    // A copy of unknown size goes through memory, and stalls the load that follows.
    const auto read = [&](auto value) -> std::uint64_t {
      std::memcpy(&value, static_cast<const std::byte*>(bound[position]) + offset, sizeof value);
      return value;
    };
    if (size >= 4) {
      return size >= 8 ? read(std::uint64_t{}) : read(std::uint32_t{});
    }
    return size >= 2 ? read(std::uint16_t{}) : size == 1 ? read(std::uint8_t{}) : 0;
  }

  [[nodiscard]] std::uint64_t bits(const Fold& number) const {
    return bits(number.position, number.size, number.offset);
  }

  [[nodiscard]] std::uint64_t address(Position position) const {
    return bits(position, sizeof(std::uint64_t));
  }
  [[nodiscard]] std::uint64_t address(const PointerPlace& place) const {
    return bits(place.position, sizeof(std::uint64_t), place.offset);
  }
  /// From hone::span.
  [[nodiscard]] std::optional<std::uint64_t> extent(Position position) const {
    return !given.empty() && given[position].data().has_extent
               ? std::optional(given[position].data().extent)
               : std::nullopt;
  }

  /// The addresses that a pointer may reach: its span, or else its whole allocation. The driver is
  /// asked each time, since the same address may be another allocation's by the next launch.
  [[nodiscard]] std::optional<cuda::Range> reach(Position position) const;
  /// Whether a pointer with no span is just past an allocation that one of the others points into.
  [[nodiscard]] bool is_end_of_any(const PointerPlace& place,
                                   std::span<const PointerPlace> others) const;
};

/// What a Guard asks of the arguments, in the form that a Plan and a Shortcut both check. A usual
/// one lies wholly within the object, since the driver's launch empties the CPU's caches.
class ArgumentGuard {
 public:
  ArgumentGuard() = default;
  /// The modules say what the constants hold, and must outlive it.
  ArgumentGuard(const Guard& guard, Modules& modules);

  /// The launch's context must be current.
  [[nodiscard, gnu::always_inline]] bool holds(const Passed& passed) const {
    for (const BitTest& test : bit_tests_.items()) {
      if ((passed.bits(test.position, test.size, test.offset) & test.mask) != test.bits) {
        return false;
      }
    }
    return (!has_constants_ || constants_hold()) && (!asks_driver_ || do_not_alias(passed));
  }

 private:
  struct BitTest {
    Position position = 0;
    std::uint16_t size = 0;
    std::uint16_t offset = 0;
    std::uint64_t mask = 0;
    std::uint64_t bits = 0;
  };

  template <class T>
  class ShortList {
   public:
    void assign(const std::vector<T>& items) {
      size_ = items.size();
      if (size_ <= few_.size()) {
        std::ranges::copy(items, few_.begin());
      } else {
        many_ = items;
      }
    }
    [[nodiscard]] std::span<const T> items() const {
      return {size_ <= few_.size() ? few_.data() : many_.data(), size_};
    }

   private:
    std::size_t size_ = 0;
    std::array<T, 8> few_;
    std::vector<T> many_;
  };

  /// A pointer, and those whose memory it must stay out of.
  struct Rivalry {
    PointerPlace place;
    bool is_backward = false;
    std::vector<PointerPlace> rivals;
  };

  [[nodiscard]] bool constants_hold() const;
  [[nodiscard]] bool ends_no_rival(const Passed& passed) const;
  [[nodiscard]] bool do_not_alias(const Passed& passed) const;
  [[nodiscard]] bool reads_nothing_written(const Passed& passed) const;

  bool asks_driver_ = false;
  bool has_constants_ = false;
  ShortList<BitTest> bit_tests_;
  ShortList<NoAlias> no_alias_;
  std::vector<PointerPlace> read_;
  std::vector<PointerPlace> written_;
  ShortList<PointerPlace> signs_;
  bool has_backward_ = false;
  std::vector<Rivalry> rivalries_;
  std::vector<const std::atomic<bool>*> constants_;
};

/// Such as "n=4096, pointers apart".
[[nodiscard]] std::string to_string(const Guard& guard, const Signature& signature);

}  // namespace hone
