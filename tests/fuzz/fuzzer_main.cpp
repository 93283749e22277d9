// One target as a libFuzzer program. With --prepare=DIR it only writes DIR/corpus/seed-* and
// DIR/dictionary.
#include <cstdint>
#include <cstdlib>
#include <filesystem>

#include "fuzz/target.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone::fuzz {
namespace {

void prepare(const Target& target, const std::filesystem::path& directory) {
  int number = 0;
  for (const std::string& seed : target.seeds()) {
    replace_file(directory / "corpus" / cat("seed-", ++number), seed);
  }
  constexpr std::string_view digits = "0123456789abcdef";
  std::string dictionary;
  for (const std::string& word : target.words) {
    dictionary += '"';
    for (const unsigned char c : word) {
      dictionary += cat("\\x", digits[c / 16], digits[c % 16]);
    }
    dictionary += "\"\n";
  }
  replace_file(directory / "dictionary", dictionary);
}

const Target target = HONE_FUZZ_TARGET();

}  // namespace
}  // namespace hone::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" [[gnu::visibility("default")]] int LLVMFuzzerInitialize(int* count, char*** arguments) {
  constexpr std::string_view option = "--prepare=";
  const std::string_view last = (*arguments)[*count - 1];
  if (last.starts_with(option)) {
    hone::fuzz::prepare(hone::fuzz::target, last.substr(option.size()));
    std::_Exit(0);  // NVRTC never frees all that it holds, which the leak check would report
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  hone::fuzz::target.check({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
