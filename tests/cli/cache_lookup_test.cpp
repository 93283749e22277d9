#include "tools/cli/commands/cache_lookup.hpp"

#include <gmock/gmock.h>

#include "hone/error.hpp"

namespace hone::cli {
namespace {

using ::testing::HasSubstr;

const std::vector<CacheEntry> entries{{.id = "add0000001aa", .report = {.kernel = "wave"}},
                                      {.id = "add0000002bb", .report = {.kernel = "wave"}},
                                      {.id = "f00000000000", .report = {.kernel = "add"}}};

std::string found(const std::string& word) {
  try {
    std::string ids;
    for (const CacheEntry& entry : look_up(entries, word)) {
      ids += entry.id + ";";
    }
    return ids;
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(CacheLookup, APrefixMustBeUnique) {
  EXPECT_EQ(found("f"), "f00000000000;");
  EXPECT_EQ(found("ad"), "'ad' starts several ids: add0000001 and add0000002");
  EXPECT_THAT(found("b"), HasSubstr("no choice"));
  EXPECT_THAT(found(""), HasSubstr("no choice"));
}

TEST(CacheLookup, AKernelNameGivesAllItsChoicesAndBeatsAPrefix) {
  EXPECT_EQ(found("wave"), "add0000001aa;add0000002bb;");
  EXPECT_EQ(found("add"), "f00000000000;");
}

TEST(CacheLookup, ListedIdsAreLongEnoughToTellApart) {
  EXPECT_EQ(id_length(entries), 10U);
  EXPECT_EQ(id_length({entries[0], entries[0], entries[2]}), 8U);
}

}  // namespace
}  // namespace hone::cli
