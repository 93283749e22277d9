#include "support/io/files.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <iterator>
#include <thread>

#include "common/environment.hpp"
#include "hone/error.hpp"

namespace hone::test {
namespace {

namespace fs = std::filesystem;

TEST(WholeFile, PipeIsReadWholeThoughItGivesNoSize) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  const std::string text = "start" + std::string(300000, 'x') + "end";
  const std::jthread writer([&] { EXPECT_TRUE(write_all(Descriptor(ends[1]), text)); });
  EXPECT_EQ(read_file(Descriptor(ends[0])), text);
}

TEST(WholeFile, FileOverAGibibyteIsRefused) {
  const TempDir dir;
  replace_file(dir.path() / "a", "");
  resize_file(dir.path() / "a", (1U << 30U) + 1);
  EXPECT_FALSE(read_file(dir.path() / "a"));
  EXPECT_EQ(errno, EFBIG);
}

TEST(WholeFile, ReplacingLeavesNoOldFileAndTakesNoDirectorysName) {
  const TempDir dir;
  replace_file(dir.path() / "a", "old");
  replace_file(dir.path() / "a", "new");
  EXPECT_EQ(read_file(dir.path() / "a"), "new");

  create_directory(dir.path() / "b");
  EXPECT_THROW(replace_file(dir.path() / "b", "new"), Error);
  EXPECT_TRUE(is_directory(dir.path() / "b"));
  EXPECT_EQ(std::distance(fs::directory_iterator(dir.path()), {}), 2);
}

}  // namespace
}  // namespace hone::test
