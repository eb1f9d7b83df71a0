#include "Support/Diff.h"

#include <gtest/gtest.h>
#include <random>

using namespace bufferlens;

static std::string randomLines(std::mt19937 &random, size_t count,
                               unsigned kinds) {
  std::string text;
  while (count--)
    text += std::to_string(random() % kinds) + "\n";
  if (!text.empty() && random() % 4 == 0)
    text.pop_back();
  return text;
}

static std::string unified(StringRef before, StringRef after) {
  return formatUnifiedDiff(before, TextEdit{{0, before.size()}, after.str()},
                           "a", "b");
}

TEST(Diff, EditsTurnOneTextIntoTheOther) {
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    size_t most = round % 50 == 0 ? 900 : 12;
    unsigned kinds = 1 + random() % 20;
    std::string before = randomLines(random, random() % most, kinds);
    std::string after = randomLines(random, random() % most, kinds);
    ASSERT_EQ(applyEdits(before, diffLines(before, after)), after);
  }
}

TEST(Diff, TouchesOnlyTheLinesThatDiffer) {
  EXPECT_EQ(diffLines("a\nb\n", "a\nb\n"), TextEdits());
  EXPECT_EQ(diffLines("x\n}\n}\ny\n}\n", "}\n}\nz\n}\n"),
            (TextEdits{{{0, 2}, ""}, {{6, 8}, "z\n"}}));
}

TEST(Diff, FindsEachChangeInALongText) {
  for (unsigned kinds : {7, 100000}) {
    std::string before, after;
    for (unsigned line = 0; line < 100000; ++line) {
      std::string text = std::to_string(line % kinds) + "\n";
      before += text;
      after += line % 100 == 50 ? "changed\n" : text;
    }
    TextEdits edits = diffLines(before, after);
    EXPECT_EQ(edits.size(), 1000U);
    EXPECT_TRUE(applyEdits(before, edits) == after);
  }
}

TEST(Diff, DistantChangesGetHunksOfTheirOwn) {
  EXPECT_EQ(unified("x\n1\n2\n3\n4\n5\n6\n7\n", "1\n2\n3\n4\n5\n6\n7\ny\n"),
            "--- a\n+++ b\n"
            "@@ -1,4 +1,3 @@\n-x\n 1\n 2\n 3\n"
            "@@ -6,3 +5,4 @@\n 5\n 6\n 7\n+y\n");
}

TEST(Diff, KeepsLineEndsAndMarksAMissingOne) {
  EXPECT_EQ(formatUnifiedDiff("a\r\nbc", TextEdit{{4, 5}, "d"}, "a", "b"),
            "--- a\n+++ b\n@@ -1,2 +1,2 @@\n a\r\n"
            "-bc\n\\ No newline at end of file\n"
            "+bd\n\\ No newline at end of file\n");
}

TEST(Diff, EmptyTextsAndEmptyChanges) {
  EXPECT_EQ(unified("", "a\n"), "--- a\n+++ b\n@@ -0,0 +1,1 @@\n+a\n");
  EXPECT_EQ(unified("a\n", "a\n"), "");
}
