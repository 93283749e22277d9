// Inputs that once broke a reader, cut down to what matters.
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <array>

#include "compile/readers/cubin.hpp"
#include "fuzz/seeds.hpp"
#include "ipc/channel.hpp"
#include "ptx/analyses/analysis.hpp"
#include "ptx/parser.hpp"
#include "space/pins.hpp"
#include "support/text.hpp"
#include "worker/protocol.hpp"

namespace hone::fuzz {
namespace {

using testing::ElementsAre;

TEST(Flags, ColonInAQuotedFirstFlagEndsNoPattern) {
  for (const char* text : {"'-DX=a ? b : c'", "\"-DX=a ? b : c\""}) {
    EXPECT_THAT(pins_for(parse_flags(text, "FLAGS"), "k").options, ElementsAre("-DX=a ? b : c"));
  }
}

TEST(Flags, EveryKindOfSpaceSurvivesQuoting) {
  for (const std::string option : {"-DX=\f", "-DX=\v"}) {
    EXPECT_THAT(pins_for(parse_flags(quote_flag(option), "FLAGS"), "k").options,
                ElementsAre(option));
  }
}

TEST(Flags, ZeroByteIsRefusedAndNotDropped) {
  EXPECT_THROW((void)parse_flags(cat("-DX=1", '\0', '2'), "FLAGS"), SettingError);
}

TEST(Flags, EmptyValueLeavesNoOptionThatWouldTakeTheNextWord) {
  EXPECT_THAT(pins_for(parse_flags("-I '' -I =x", "FLAGS"), "k").options,
              ElementsAre("-I./", "-I./=x"));
  EXPECT_THROW((void)parse_flags("-D ''", "FLAGS"), SettingError);
}

TEST(PtxasLog, NumberTooLargeForAnIntIsTheLargestInt) {
  const auto used = parse_resources("Compiling entry function 'k' 4294967295 registers", "k");
  EXPECT_EQ(used.registers, INT32_MAX);
}

TEST(Ptx, ComputationWithoutOperandsIsPassedOver) {
  const ptx::Module module =
      ptx::parse(".entry k() { mul.f32; cvt.rzi; cvta.to.global; div.rn.f32; membar.gl; }");
  const Traits traits = analyze_kernel(module, *module.find("k"));
  EXPECT_FALSE(traits.quotient_becomes_integer);
  EXPECT_TRUE(traits.accesses.communicates);
}

TEST(Ptx, ProductOfBoundsDoesNotOverflow) {
  const ptx::Module module = ptx::parse(".entry k() .maxntid 9223372036854775807, 2 {}");
  EXPECT_EQ(module.find("k")->product_of(".maxntid"), INT64_MAX);
}

std::int64_t peak_kib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

TEST(Wire, DeclaredLengthCostsNoMemoryUntilTheBytesCome) {
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  const ipc::Channel channel{Descriptor(ends[0])};
  const std::string_view gibibyte("hone\1\0\0\0\0\0\0\x40\0\0\0\0", 16);
  ASSERT_EQ(write(Descriptor(ends[1]).get(), gibibyte.data(), gibibyte.size()), 16);
  const std::int64_t before = peak_kib();
  EXPECT_THAT([&] { return channel.receive({}); },
              testing::ThrowsMessage<ipc::Disconnected>(testing::HasSubstr("closed")));
  EXPECT_LT(peak_kib() - before, 64 << 10);
}

TEST(Record, DeepNestingIsRefused) {
  // An array of one, and an array and a string of no stated length.
  for (const char opener : {'\x81', '\x9f', '\x7f'}) {
    EXPECT_THROW((void)decode<Build>(std::string(1 << 20, opener)), Error);
  }
}

TEST(Record, BytesAfterItsEndAreRefused) {
  const std::string record = encode(Measurement{.note = "whole"});
  EXPECT_EQ(decode<Measurement>(record).note, "whole");
  EXPECT_THROW((void)decode<Measurement>(record + '\0'), Error);
}

TEST(Record, NumberThatDoesNotFitItsFieldIsRefused) {
  const auto code_in = [](const std::string& number) {
    return decode<protocol::Failure>(std::string("\xa1\x64") + "code" + number).code;
  };
  EXPECT_EQ(code_in("\x1a\x7f\xff\xff\xff"), INT32_MAX);
  EXPECT_EQ(code_in("\x3a\x7f\xff\xff\xff"), INT32_MIN);
  EXPECT_THROW(code_in("\x1a\xff\xff\xff\xff"), Error);
  EXPECT_THROW(code_in("\xfa\x7e\xff\xff\xff"), Error);  // 1.7e38
}

TEST(Record, UnknownEnumeratorIsRefused) {
  EXPECT_THROW((void)decode<Measurement>(encode(Measurement{.status = Status{200}})), Error);
  const std::string choice = cat("c\xa1\x66", "report", "\xa1\x67", "outcome");
  EXPECT_TRUE(record_target().check(choice + "\x01"));
  EXPECT_FALSE(record_target().check(choice + "\x17"));
}

TEST(Record, SignatureThatNamesAMissingTypeOrHoldsItselfIsRefused) {
  const auto is_refused = [](auto spoil) {
    Signature signature = sample_signature();
    spoil(signature);
    return !unless_refused<Error>([&] { return decode<Signature>(encode(signature)); });
  };
  EXPECT_FALSE(is_refused([](Signature&) {}));
  EXPECT_TRUE(is_refused([](Signature& s) { s = {.types = {}}; }));
  EXPECT_TRUE(is_refused([](Signature& s) { s.parameters[0].type = 6; }));
  EXPECT_TRUE(is_refused([](Signature& s) { s.globals[0].type = 6; }));
  EXPECT_TRUE(is_refused([](Signature& s) { s.types[4].target = 6; }));
  EXPECT_TRUE(is_refused([](Signature& s) { s.types[3].members[0].type = 6; }));
  EXPECT_TRUE(is_refused([](Signature& s) { s.types[2].target = 5; }));
}

TEST(Runs, LeaveOutAMemberThatLiesPastTheEnd) {
  Signature signature = sample_signature();
  signature.types[3].members = {{22, 1}, {UINT64_MAX, 1}};
  EXPECT_THAT(signature.runs(3), ElementsAre(hone::Run{.count = 24, .size = 1}));
}

TEST(Runs, EndForATypeThatDoublesAtEachLevel) {
  Signature signature;
  for (TypeId inner = 0; inner < 64; ++inner) {
    signature.types.push_back(
        {.kind = TypeKind::record, .size = 1, .members = {{0, inner}, {0, inner}}});
  }
  EXPECT_THAT(signature.runs(64), ElementsAre(hone::Run{.count = 1, .size = 1}));
}

}  // namespace
}  // namespace hone::fuzz
