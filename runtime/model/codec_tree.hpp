#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>

// The tree that lies between a value and its CBOR. The JSON library is slow to compile, so only
// codec_tree.cpp sees it. What reads a node throws Error if it holds something else.
namespace hone::codec {

using Node = nlohmann::json;
using Tree = std::shared_ptr<Node>;

[[nodiscard]] Tree new_tree();
[[nodiscard]] std::string to_cbor(const Node& root);
/// Its bytes stay in `data`.
[[nodiscard]] Tree from_cbor(std::string_view data);

void put(Node& node, bool value);
void put(Node& node, std::int64_t value);
void put(Node& node, std::uint64_t value);
void put(Node& node, double value);
void put_bytes(Node& node, const void* data, std::size_t size);
void start_list(Node& node);
[[nodiscard]] Node& add_element(Node& list);
void start_map(Node& node);
[[nodiscard]] Node& add_member(Node& map, const std::string& name);

[[nodiscard]] bool is_null(const Node& node);
[[nodiscard]] bool get_bool(const Node& node);
/// In two's complement.
[[nodiscard]] std::uint64_t get_integer(const Node& node, std::int64_t least, std::uint64_t most);
[[nodiscard]] double get_real(const Node& node);
/// Only of a tree that was read.
[[nodiscard]] std::span<const std::uint8_t> get_bytes(const Node& node);
[[nodiscard]] std::size_t count_elements(const Node& list);
[[nodiscard]] const Node& get_element(const Node& list, std::size_t index);
/// Null if it has none of that name.
[[nodiscard]] const Node* find_member(const Node& map, const std::string& name);

}  // namespace hone::codec
