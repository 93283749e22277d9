#include "support/io/output_file.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <iterator>

#include "hone/error.hpp"
#include "support/hardships.hpp"
#include "support/io/files.hpp"
#include "support/text.hpp"

namespace hone::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

class Output : public testing::Test {
 protected:
  static OutputFile note(const std::string& name) {
    return {name, {"a note", [](std::string_view start) { return start.starts_with("note"); }}};
  }

  static std::string error_of(const std::function<void()>& work) {
    try {
      work();
      return "no error";
    } catch (const Error& error) {
      return error.what();
    }
  }

  /// What is said before any work is done.
  static std::string refusal(const std::string& name) {
    return error_of([&] { (void)note(name); });
  }

  [[nodiscard]] std::ptrdiff_t file_count() const {
    return std::distance(fs::directory_iterator(dir.path()), {});
  }

  TempDir dir;
  std::string path = dir.path() / "a";
};

TEST_F(Output, MakesNothingUntilItIsWritten) {
  const OutputFile file = note(path);
  EXPECT_EQ(file_count(), 0);
  file.write("note 1");
  EXPECT_EQ(read_text(path), "note 1");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Output, ReplacesAnEmptyFileAndItsOwnKindByRename) {
  dir.write("a", "");
  note(path).write("note 1");
  const Descriptor reader(open(path.c_str(), O_RDONLY));
  note(path).write("note 2");
  EXPECT_EQ(read_file(reader), "note 1");
  EXPECT_EQ(read_text(path), "note 2");
}

TEST_F(Output, RefusesAnotherKindEvenIfThatCameDuringTheWork) {
  const OutputFile file = note(path);
  dir.write("a", "int x;");
  const std::string message = cat("cannot write ", path, ": it exists, and is not a note. ",
                                  "Give another name, or remove it first");
  EXPECT_EQ(refusal(path), message);
  EXPECT_EQ(error_of([&] { file.write("note"); }), message);
  EXPECT_EQ(read_text(path), "int x;");
}

TEST_F(Output, RefusesWhatCanBeNoFile) {
  fs::create_symlink("loop", dir.path() / "loop");
  EXPECT_THAT(refusal(dir.path()), HasSubstr("it is a directory"));
  EXPECT_THAT(refusal(path + "/b"), HasSubstr("Make the directory " + path));
  EXPECT_THAT(refusal(path + "/"), HasSubstr("Make the directory " + path));
  EXPECT_THAT(refusal(dir.write("file", "") + "/b"), HasSubstr("Not a directory"));
  EXPECT_THAT(refusal(dir.path() / "loop"), HasSubstr("symbolic links"));
  EXPECT_THAT(refusal(""), HasSubstr("is empty"));
}

TEST_F(Output, TakesTheLongestName) {
  const std::string name = dir.path() / std::string(255, 'n');
  note(name).write("note");
  EXPECT_EQ(read_text(name), "note");
}

TEST_F(Output, WritesThroughLinksAndKeepsThem) {
  fs::create_directory(dir.path() / "sub");
  fs::create_symlink("sub/next", path);
  fs::create_symlink("target", dir.path() / "sub/next");
  for (const char* text : {"note 1", "note 2"}) {
    note(path).write(text);
    EXPECT_TRUE(fs::is_symlink(path));
    EXPECT_EQ(read_text(dir.path() / "sub/target"), text);
  }
  dir.write("sub/target", "int x;");
  EXPECT_THAT(refusal(path), HasSubstr("is not a note"));
}

TEST_F(Output, NewFileHeedsTheUmaskAndAnOldOneKeepsItsMode) {
  const mode_t usual = umask(027);
  note(path).write("note");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms{0640});
  fs::permissions(path, fs::perms{0664});
  note(path).write("note");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms{0664});
  umask(usual);
}

TEST_F(Output, OldFileKeepsItsOwner) {
  if (chown(dir.write("a", "note").c_str(), 1234, 5678) != 0) {
    GTEST_SKIP() << "only root can give a file away";
  }
  note(path).write("note 2");
  struct stat status {};
  stat(path.c_str(), &status);
  EXPECT_EQ(status.st_uid, 1234U);
  EXPECT_EQ(status.st_gid, 5678U);
}

TEST_F(Output, HeedsPermissions) {
  dir.write("a", "note");
  const fs::path inner = dir.write("closed/a", "note");
  as_ordinary_user(dir, [&] {
    fs::permissions(path, fs::perms{0444});
    EXPECT_THAT(refusal(path), AllOf(HasSubstr("Permission denied"), HasSubstr("writable")));
    fs::permissions(path, fs::perms{0200});
    EXPECT_THAT(refusal(path), HasSubstr("cannot be read to see what it is"));
    fs::permissions(inner.parent_path(), fs::perms{0555});
    EXPECT_THAT(refusal(inner), HasSubstr("a new file in " + inner.parent_path().string()));
  });
}

TEST_F(Output, FullDiskLeavesTheOldFileAndNoOther) {
  dir.write("a", "note 1");
  const std::string error = error_of([&] {
    const FullDisk full(100);
    note(path).write(std::string(200, 'n'));
  });
  EXPECT_THAT(error, HasSubstr("cannot write " + path));
  EXPECT_EQ(read_text(path), "note 1");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Output, PipesAndDevicesAreWrittenAndStay) {
  ASSERT_EQ(mkfifo(path.c_str(), 0600), 0);
  const OutputFile file = note(path);
  const Descriptor reader(open(path.c_str(), O_RDONLY | O_NONBLOCK));
  file.write("note");
  EXPECT_EQ(read_file(reader), "note");
  ASSERT_TRUE(fs::is_fifo(path));
  note("/dev/null").write("note");
  EXPECT_TRUE(fs::is_character_file("/dev/null"));
  EXPECT_THAT(error_of([] { note("/dev/full").write("note"); }), HasSubstr("No space left"));
}

TEST_F(Output, DescriptorIsWrittenWhereItStands) {
  dir.write("a", "before ");
  const Descriptor appending(open(path.c_str(), O_WRONLY | O_APPEND));
  const Descriptor reading(open(path.c_str(), O_RDONLY));
  note(cat("/dev/fd/", appending.get())).write("note");
  EXPECT_EQ(read_text(path), "before note");
  EXPECT_THAT(refusal(cat("/dev/fd/", reading.get())), HasSubstr("only for reading"));
  EXPECT_EQ(descriptor_named("/dev/stdout"), 1);
  fs::create_symlink("a", dir.path() / "1");
  EXPECT_EQ(descriptor_named(dir.path() / "1"), std::nullopt);
}

}  // namespace
}  // namespace hone::test
