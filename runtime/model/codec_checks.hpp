#pragma once

#include <string_view>

#include "hone/report.hpp"
#include "model/geometry.hpp"
#include "model/signature.hpp"

// What decode() refuses beyond what the CBOR reader does. These throw Error.
namespace hone::codec {

[[noreturn]] void refuse(std::string_view problem);

/// Values that later serve as indices.
void check(Status status);
void check(Outcome outcome);
void check(const Signature& signature);
/// And as divisors.
void check(const Tiling& tiling);

}  // namespace hone::codec
