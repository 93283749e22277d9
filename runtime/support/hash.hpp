#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <vector>

namespace hone {

/// 128 bits of XXH3, as 32 hexadecimal digits.
[[nodiscard]] std::string hash_of(std::string_view data);

/// Hashes a sequence of values, keeping their boundaries.
class Hasher {
 public:
  Hasher& add(std::string_view text) {
    data_ += std::to_string(text.size()) + ':';
    data_ += text;
    return *this;
  }
  Hasher& add(std::integral auto number) { return add(std::to_string(number)); }
  Hasher& add(const std::vector<std::string>& texts) {
    add(texts.size());
    for (const std::string& text : texts) {
      add(text);
    }
    return *this;
  }

  [[nodiscard]] std::string digest() const { return hash_of(data_); }

 private:
  std::string data_;
};

}  // namespace hone
