#include "cache/cache.hpp"
#include "cli/fixture.hpp"

namespace hone::test {
namespace {

using StoredWinnerWithLines = CommandTest;

TEST_F(StoredWinnerWithLines, StaysAsItIsWhereTheCompilerNowMakesOtherCode) {
  const std::string tune = "tune \"$KERNELS/increment.cu\" increment --threads 256 --json ";
  const std::string arguments = " -- random:256 256";
  ASSERT_EQ(hone(tune + arguments).status, 0);
  const Log log({});
  const Cache cache({dir.path() / "cache"}, log);
  const std::string id = cache.entries().at(0).id;
  Choice choice = cache.find<Choice>(id).value();
  choice.general.build.code = "another compiler's";
  cache.keep(id, choice);

  const Exit profiled = hone(tune + "--flags=-lineinfo" + arguments);
  EXPECT_EQ(profiled.json().at("from_cache"), true);
  EXPECT_THAT(profiled.err,
              ::testing::HasSubstr("runs without line information, since the compiler"));
}

}  // namespace
}  // namespace hone::test
