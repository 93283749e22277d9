#include "tools/launcher/stub/stub.hpp"

namespace hone_stub {

// Alone in its file, where no optimiser can take these zeros for the final contents.
[[gnu::section(".rodata.hone_payload")]] const Payload payload{};

}  // namespace hone_stub
