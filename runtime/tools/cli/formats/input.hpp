#pragma once

#include <cstdio>
#include <stdexcept>
#include <string>
#include <string_view>

namespace hone::cli {

/// A file of problems, results or tunings, or an expression in one, cannot be used.
class FormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What `work` gives. A FormatError of its gets `where` in front.
template <class Work>
auto within(const std::string& where, Work work) {
  try {
    return work();
  } catch (const FormatError& error) {
    throw FormatError(where + ": " + error.what());
  }
}

/// A file or a pipe of at most `most` bytes. Throws FormatError, which does not name the file.
[[nodiscard]] std::string read_bytes(const std::string& path,
                                     std::size_t most = std::size_t{1} << 28U);
[[nodiscard]] std::string read_bytes(std::FILE* file, std::size_t most);

/// As to_utf8, but it throws FormatError.
[[nodiscard]] std::string as_utf8(std::string_view bytes);

/// The same with every line ended by a newline, and with no no-break space, nor a byte-order mark
/// where files were joined.
[[nodiscard]] std::string decoded(std::string_view bytes);

}  // namespace hone::cli
