#pragma once

#include "model/codec_fields.hpp"
#include "worker/protocol.hpp"

namespace hone {

HONE_FIELDS(protocol::Failure, type, message, code);

}  // namespace hone
