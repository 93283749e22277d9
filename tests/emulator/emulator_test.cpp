#include "emulator/emulator.hpp"

#include <gmock/gmock.h>

#include "ptx/parser.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

/// What the statements leave in eight bytes at %out, which start as zeros.
Bytes emulated(const std::string& statements, const Geometry& geometry = {}) {
  Bytes memory(8);
  emulator::launch(
      ptx::parse(
          cat(".entry k() { .reg .b64 %out; .reg .b32 %r<3>; .reg .pred %p; .shared .b8 s[4];"
              "mov.u64 %out, ",
              emulator::global_base, ";", statements, "}")),
      "k", geometry, {}, memory);
  return memory;
}

TEST(Emulator, ComputesAsTheTypesSay) {
  EXPECT_EQ(
      emulated("mov.u32 %r0, -7; div.s32 %r1, %r0, 2; shr.u32 %r2, %r0, 28;"
               "st.global.v2.u8 [%out], {%r1, %r2}; setp.lt.u32 %p, %r0, 1;"
               "@!%p st.global.u8 [%out+2], 9; @%p st.global.u8 [%out+3], 9;"
               "fma.rn.f32 %r0, 0f40000000, 0f40400000, 0f3F800000; st.global.f32 [%out+4], %r0;"),
      (Bytes{253, 15, 9, 0, 0, 0, 0xe0, 0x40}));
}

TEST(Emulator, RunsEveryThreadOnceAndHoldsThemAtABarrier) {
  EXPECT_EQ(emulated("mov.u32 %r0, %tid.y; st.shared.u32 [s], %r0; bar.sync 0;"
                     "ld.shared.u32 %r0, [s]; atom.global.add.u32 %r1, [%out], %r0;",
                     {{2, 1, 3}, {2, 4}})[0],
            6 * 8 * 3);
}

TEST(Emulator, RefusesWhatAGpuWouldOrItDoesNotKnow) {
  const auto fails = [](const char* statement, const char* words) {
    EXPECT_THAT([&] { emulated(statement); },
                testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(words)));
  };
  fails("st.global.u32 [%out+8], 1;", "out of bounds");
  fails("st.global.v2.u16 [%out+2], {1, 1};", "misaligned");
  fails("mov.u32 %r3, 1;", "does not declare %r3");
  fails("popc.b32 %r0, 1;", "lacks popc");
}

}  // namespace
}  // namespace hone::test
