#include "interpose/unit_store.hpp"

#include "cache/cache.hpp"
#include "model/codec.hpp"
#include "support/hash.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

constexpr std::uint64_t most_unit_bytes = std::uint64_t{4} << 30U;

}  // namespace

void keep_unit(const NvccUnit& unit, UnitIndex& index) {
  index.key = hash_of(encode(unit));
  index.directory = unit_directory();
  const Log silent({.log = LogLevel::off});
  const Cache units({index.directory}, silent, most_unit_bytes);
  units.keep(index.key, unit);
  if (!units.has_kept<NvccUnit>(index.key)) {
    throw Error(cat(units.write_failure(), ". Set HONE_UNIT_DIR, or HONE_EMBED=1"));
  }
}

NvccUnit find_unit(const UnitIndex& index) {
  const Log silent({.log = LogLevel::off});
  auto unit = !index.embedded.empty()
                  ? decode<NvccUnit>(index.embedded)
                  : Cache({unit_directory(), index.directory}, silent).find<NvccUnit>(index.key);
  if (!unit || unit->kernels.size() != index.kernels.size()) {
    throw Declined(cat("its PTX is no longer in ", index.directory,
                       "; build it again, with HONE_EMBED=1 if it is to run elsewhere"));
  }
  return std::move(*unit);
}

}  // namespace hone
