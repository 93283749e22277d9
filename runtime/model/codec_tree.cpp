#include "model/codec_tree.hpp"

#include <nlohmann/json.hpp>

#include "model/codec_checks.hpp"
#include "model/codec_outline.hpp"
#include "support/text.hpp"

namespace hone::codec {
namespace {

void expect(bool holds, const char* wanted, const Node& node) {
  if (!holds) {
    refuse(cat("it has ", node.type_name(), " in place of ", wanted));
  }
}

}  // namespace

Tree new_tree() { return std::make_shared<Node>(); }

std::string to_cbor(const Node& root) {
  std::string data;
  Node::to_cbor(root, data);
  return data;
}

Tree from_cbor(std::string_view data) {
  try {
    return std::make_shared<Node>(Node::from_cbor(outline_of(data)));
  } catch (const Node::exception& error) {
    refuse(error.what());
  }
}

void put(Node& node, bool value) { node = value; }
void put(Node& node, std::int64_t value) { node = value; }
void put(Node& node, std::uint64_t value) { node = value; }
void put(Node& node, double value) { node = value; }

void put_bytes(Node& node, const void* data, std::size_t size) {
  const auto* const first = static_cast<const std::uint8_t*>(data);
  node = Node::binary(std::vector(first, first + size));
}

void start_list(Node& node) { node = Node(Node::value_t::array); }
Node& add_element(Node& list) { return list.emplace_back(); }
void start_map(Node& node) { node = Node(Node::value_t::object); }
Node& add_member(Node& map, const std::string& name) { return map[name]; }

bool is_null(const Node& node) { return node.is_null(); }

bool get_bool(const Node& node) {
  expect(node.is_boolean(), "a boolean", node);
  return node.get<bool>();
}

std::uint64_t get_integer(const Node& node, std::int64_t least, std::uint64_t most) {
  if (node.is_number_float()) {
    refuse("an integer is not whole");
  }
  expect(node.is_number(), "an integer", node);
  const auto bits = node.get<std::uint64_t>();
  const auto value = static_cast<std::int64_t>(bits);
  if (node.is_number_unsigned() ? bits > most : value < least || value >= 0) {
    refuse("an integer is out of range");
  }
  return bits;
}

double get_real(const Node& node) {
  expect(node.is_number(), "a number", node);
  return node.get<double>();
}

std::span<const std::uint8_t> get_bytes(const Node& node) {
  expect(node.is_binary(), "bytes", node);
  return follow(node.get_binary());
}

std::size_t count_elements(const Node& list) {
  expect(list.is_array(), "a list", list);
  return list.size();
}

const Node& get_element(const Node& list, std::size_t index) { return list[index]; }

const Node* find_member(const Node& map, const std::string& name) {
  expect(map.is_object(), "a map", map);
  const auto found = map.find(name);
  return found == map.end() ? nullptr : &*found;
}

}  // namespace hone::codec
