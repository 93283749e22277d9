#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/choice.hpp"
#include "model/signature.hpp"
#include "model/source.hpp"

namespace hone {

/// What it takes, beside its variants, to use a choice without hone. It holds no source text.
struct Origin {
  std::string path;  ///< the source's, and absolute if that is a file
  Signature signature;
  std::optional<NvccKernel> nvcc;   ///< under `hone nvcc`; without its PTX
  std::vector<std::string> linked;  ///< the paths of the files that it is linked with
  bool needs_nvcc = false;          ///< as Source has it
};

/// For Choice::packed_origin.
[[nodiscard]] std::string pack_origin(const Source& source, const Signature& signature);

/// Nothing for a record that is older than the field. Throws Error.
[[nodiscard]] std::optional<Origin> origin_of(const Choice& choice);

}  // namespace hone
