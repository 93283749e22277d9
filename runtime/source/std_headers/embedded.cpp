#include "source/std_headers/embedded.hpp"

#include <stdexcept>

#include "support/text.hpp"

namespace hone::standard {

std::string_view text_of(std::string_view path) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == path) {
      return file.text;
    }
  }
  throw std::logic_error(cat("hone was built without its header ", path));
}

}  // namespace hone::standard
