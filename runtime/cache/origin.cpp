#include "cache/origin.hpp"

#include <filesystem>

#include "model/codec_fields.hpp"
#include "support/io/files.hpp"

namespace hone {

HONE_FIELDS(Origin, path, signature, nvcc, linked, needs_nvcc);

std::string pack_origin(const Source& source, const Signature& signature) {
  Origin origin{
      source.path(), {signature.types, signature.parameters}, source.nvcc, {}, source.needs_nvcc};
  for (const Source& other : source.linked) {
    origin.linked.push_back(other.path());
  }
  std::error_code error;
  if (const auto whole = std::filesystem::absolute(origin.path, error); !error && is_file(whole)) {
    origin.path = whole;
  }
  if (origin.nvcc) {
    origin.nvcc->ptx.clear();
  }
  return encode(origin);
}

std::optional<Origin> origin_of(const Choice& choice) {
  return choice.packed_origin.empty() ? std::nullopt
                                      : std::optional(decode<Origin>(choice.packed_origin));
}

}  // namespace hone
