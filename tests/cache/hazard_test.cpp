#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "cache/fixture.hpp"
#include "model/codec.hpp"
#include "support/hardships.hpp"

namespace hone::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class CacheHazard : public CacheTest {
 public:
  [[nodiscard]] fs::path file(const std::string& name) const {
    return directory.path() / "c/v1/choices" / name;
  }
  [[nodiscard]] std::uint64_t total_bytes() const {
    std::uint64_t total = 0;
    for (const auto& entry : fs::recursive_directory_iterator(directory.path())) {
      total += entry.is_regular_file() ? entry.file_size() : 0;
    }
    return total;
  }
  static void age(const fs::path& path, int hours) {
    fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::hours(hours));
  }
  static Choice large(const std::string& kernel, std::size_t bytes) {
    Choice choice = choice_for(kernel);
    choice.general.build.image.resize(bytes);
    return choice;
  }
};

TEST_F(CacheHazard, WriterThatIsKilledLeavesAWholeFile) {
  const Cache cache = open({"c"});
  const Choice choice = large("kept", 1U << 20U);
  cache.keep(key, choice);
  for (int round = 0; round < 30; ++round) {
    const pid_t writer = fork();
    if (writer == 0) {
      for (;;) {
        cache.keep(key, choice);
      }
    }
    std::this_thread::sleep_for(std::chrono::microseconds(731 * round));
    kill(writer, SIGKILL);
    waitpid(writer, nullptr, 0);
    ASSERT_EQ(kernel_in(cache), "kept");
  }
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(CacheHazard, FullDiskKeepsTheOldFileAndLeavesNoPart) {
  const Cache cache = open({"c"});
  cache.keep(key, choice_for("old"));
  const std::uint64_t before = total_bytes();
  {
    const FullDisk full(4096);
    cache.keep(key, large("new", 8192));
  }
  EXPECT_EQ(kernel_in(cache), "old");
  EXPECT_EQ(total_bytes(), before);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("will not be remembered")));
}

TEST_F(CacheHazard, LayerThatCannotBeReadIsAMissWithOneWarning) {
  open({"c"}).keep(key, choice_for("k"));
  as_ordinary_user(directory, [&] {
    fs::permissions(directory.path() / "c", fs::perms::none);
    for (const auto& layers : {std::vector<std::string>{"c"}, {"own", "absent", "c"}}) {
      warnings.clear();
      const Cache cache = open(layers);
      EXPECT_EQ(kernel_in(cache), "a miss");
      EXPECT_FALSE(cache.find<Build>(key));
      EXPECT_THAT(warnings, ElementsAre(HasSubstr("cannot read the cache")));
    }
  });
}

TEST_F(CacheHazard, NewerHonesFileIsAMissAndItsDirectoryIsLeftAlone) {
  const Cache cache = open({"c"}, 1);
  const std::string theirs = directory.write("c/v2/choices/" + key, "hone cache 2\n");
  directory.write("c/v1/choices/" + key, "hone cache 3\nanything");
  EXPECT_EQ(kernel_in(cache), "a miss");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("written by a newer hone")));
  cache.keep(key, choice_for("ours"));
  (void)cache.clear();
  EXPECT_TRUE(fs::exists(theirs));
}

TEST_F(CacheHazard, FieldThatANewerHoneAddedIsIgnored) {
  auto record = nlohmann::json::from_cbor(encode(choice_for("newer")));
  record["added_later"] = {1, 2};
  std::string payload;
  nlohmann::json::to_cbor(record, payload);
  directory.write("c/v1/choices/" + key, "hone cache 1\n" + hash_of(payload) + '\n' + payload);
  EXPECT_EQ(kernel_in(open({"c"})), "newer");
}

TEST_F(CacheHazard, IsPrivateWhateverTheUmask) {
  const mode_t usual = umask(0);
  open({"c"}).keep(key, choice_for("mine"));
  umask(usual);
  for (const auto& entry : fs::recursive_directory_iterator(directory.path())) {
    EXPECT_EQ(entry.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << entry;
  }
}

TEST_F(CacheHazard, WhatOthersCanWriteIsNotRead) {
  open({"c"}).keep(key, choice_for("planted"));
  for (fs::path path = file(key); path != directory.path(); path = path.parent_path()) {
    fs::permissions(path, fs::perms::others_write, fs::perm_options::add);
    for (const auto& layers : {std::vector<std::string>{"c"}, {"own", "c"}}) {
      warnings.clear();
      const Cache cache = open(layers);
      EXPECT_EQ(kernel_in(cache), "a miss") << path;
      EXPECT_TRUE(cache.entries().empty());
      EXPECT_THAT(warnings, ElementsAre(HasSubstr("anyone can write to it")));
    }
    fs::permissions(path, fs::perms::others_write, fs::perm_options::remove);
  }
  EXPECT_EQ(kernel_in(open({"c"})), "planted");
}

TEST_F(CacheHazard, DirectoryThatOthersCanWriteIsNotWritten) {
  const Cache cache = open({"c"});
  fs::create_directory(directory.path() / "c");
  fs::permissions(directory.path() / "c", fs::perms::all | fs::perms::sticky_bit);
  cache.keep(key, choice_for("mine"));
  EXPECT_TRUE(fs::is_empty(directory.path() / "c"));
}

TEST_F(CacheHazard, AnotherUsersIsOnlyAReadOnlyLayerAndAGroupsNotEvenThat) {
  open({"c"}).keep(key, choice_for("theirs"));
  const fs::path theirs = directory.path() / "c";
  if (chown(theirs.c_str(), 54321, 54321) != 0) {
    GTEST_SKIP() << "only root can give a directory away";
  }
  EXPECT_EQ(kernel_in(open({"c"})), "a miss");
  EXPECT_EQ(kernel_in(open({"own", "c"})), "theirs");
  fs::permissions(theirs, fs::perms::group_write, fs::perm_options::add);
  EXPECT_EQ(kernel_in(open({"own", "c"})), "a miss");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("another user"), HasSubstr("its group")));
}

TEST_F(CacheHazard, BuildsAreEvictedBeforeAnyChoice) {
  constexpr std::uint64_t limit = 100'000;
  const Cache cache = open({"c"}, limit);
  cache.keep(key, large("oldest", 5000));
  for (int i = 0; i < 100; ++i) {
    cache.keep(hash_of(std::to_string(i)), Build{.image = Bytes(3000)});
    ASSERT_LE(total_bytes(), limit);
  }
  EXPECT_GT(total_bytes(), limit / 2);
  EXPECT_EQ(kernel_in(cache), "oldest");
}

TEST_F(CacheHazard, LeastRecentlyUsedChoiceGoesFirstAndNoneOfAReadOnlyLayer) {
  open({"layer"}).keep(hash_of("shipped"), large("shipped", 50'000));
  const Cache cache = open({"c", "layer"}, 30'000);
  const std::string unused = hash_of("unused");
  cache.keep(key, large("used", 10'000));
  cache.keep(unused, large("unused", 10'000));
  age(file(key), 9);
  age(file(unused), 5);
  EXPECT_EQ(kernel_in(cache), "used");
  cache.keep(hash_of("new"), large("new", 10'000));
  EXPECT_TRUE(fs::exists(file(key)));
  EXPECT_FALSE(fs::exists(file(unused)));
  EXPECT_EQ(cache.entries().size(), 3U);
}

TEST_F(CacheHazard, HalfWrittenFileGoesOnceItIsOld) {
  const std::string old = directory.write("c/v1/choices/" + key + ".tmp-aaaaaa", "");
  const std::string fresh = directory.write("c/v1/choices/" + key + ".tmp-bbbbbb", "");
  age(old, 2);
  open({"c"}).keep(key, choice_for("any"));
  EXPECT_FALSE(fs::exists(old));
  EXPECT_TRUE(fs::exists(fresh));
}

}  // namespace
}  // namespace hone::test
