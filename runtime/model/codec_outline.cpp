#include "model/codec_outline.hpp"

#include <cstring>
#include <memory>
#include <vector>

#include "model/codec_checks.hpp"

namespace hone::codec {
namespace {

/// Of arrays and maps. Our own records need less than half of it.
constexpr std::size_t max_nesting = 32;

enum class Major : std::uint8_t { positive, negative, bytes, text, array, map, tag, simple };

std::string_view take(std::string_view& data, std::uint64_t count) {
  if (count > data.size()) {
    refuse("it is cut short");
  }
  const std::string_view taken = data.substr(0, count);
  data.remove_prefix(count);
  return taken;
}

/// An item's type, and its value or length.
std::pair<Major, std::uint64_t> take_head(std::string_view& data) {
  const auto first = static_cast<unsigned char>(take(data, 1)[0]);
  const auto major = static_cast<Major>(first >> 5U);
  const unsigned small = first & 31U;
  if (small > 27 || major == Major::tag) {
    refuse("it has a tag, or an item of no stated length");
  }
  if (small < 24) {
    return {major, small};
  }
  std::uint64_t number = 0;
  for (const char byte : take(data, 1U << (small - 24))) {
    number = number << 8U | static_cast<unsigned char>(byte);
  }
  return {major, number};
}

struct Stretch {
  const char* first;
  std::size_t size;
};

void append_reference(std::string& outline, std::string_view bytes) {
  const Stretch stretch{std::to_address(bytes.begin()), bytes.size()};
  outline += static_cast<char>(static_cast<unsigned>(Major::bytes) << 5U | sizeof stretch);
  outline.append(reinterpret_cast<const char*>(&stretch), sizeof stretch);
}

}  // namespace

std::string outline_of(std::string_view data) {
  std::string outline;
  std::vector<std::uint64_t> items_left{1};
  while (!items_left.empty()) {
    if (items_left.back()-- == 0) {
      items_left.pop_back();
      continue;
    }
    const std::string_view item = data;
    const auto [major, number] = take_head(data);
    if (major == Major::bytes) {
      append_reference(outline, take(data, number));
      continue;
    }
    if (major == Major::text) {
      take(data, number);
    } else if (major == Major::array || major == Major::map) {
      if (items_left.size() > max_nesting || number > data.size()) {
        refuse("it is nested too deep, or cut short");
      }
      items_left.push_back(major == Major::map ? 2 * number : number);
    }
    outline += item.substr(0, item.size() - data.size());
  }
  if (!data.empty()) {
    refuse("it goes on after its end");
  }
  return outline;
}

std::span<const std::uint8_t> follow(std::span<const std::uint8_t> reference) {
  Stretch stretch{};
  std::memcpy(&stretch, reference.data(), sizeof stretch);
  return {reinterpret_cast<const std::uint8_t*>(stretch.first), stretch.size};
}

}  // namespace hone::codec
