#include "model/codec_fields.hpp"

namespace hone {

// Keys and identities are made of these, so that no field can be left out of one.
template std::string encode(const Recipe&);
template std::string encode(const Geometry&);
template std::string encode(const LaunchRule&);

HONE_CODEC(NvccUnit);
HONE_CODEC(UnitIndex);

}  // namespace hone
