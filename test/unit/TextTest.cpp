#include "Support/Text.h"

#include <gtest/gtest.h>
#include <random>

using namespace bufferlens;

static TextEdits randomEdits(std::mt19937 &random, size_t size) {
  TextEdits edits;
  for (size_t at = random() % 4; at <= size; at += random() % 6) {
    size_t end = std::min<size_t>(size, at + random() % 4);
    edits.push_back(
        {{at, end},
         std::string(random() % 4, static_cast<char>('A' + random() % 26))});
    at = end;
  }
  return edits;
}

TEST(Text, ComposedEditsEqualBothInTurn) {
  std::mt19937 random(1);
  std::string text = "abcdefghijklmnopqrstuvwxyz";
  for (int round = 0; round < 2000; ++round) {
    TextEdits first = randomEdits(random, text.size());
    std::string between = applyEdits(text, first);
    TextEdits second = randomEdits(random, between.size());
    ASSERT_EQ(applyEdits(text, composeEdits(first, between, second)),
              applyEdits(between, second));
  }
}

TEST(Text, OverlappingEditsAreRefused) {
  TextEdits overlapping = {{{2, 5}, ""}, {{0, 3}, ""}};
  EXPECT_TRUE(failed(sortEdits(overlapping)));
  TextEdits adjacent = {{{3, 5}, ""}, {{3, 3}, "x"}, {{0, 3}, ""}};
  ASSERT_TRUE(succeeded(sortEdits(adjacent)));
  EXPECT_EQ(applyEdits("abcdef", adjacent), "xf");
}

TEST(Text, OffsetsMapAcrossEdits) {
  OffsetMap map(TextEdits{{{2, 4}, "12345"}, {{6, 6}, "x"}});
  EXPECT_EQ(map.toOriginal(1), 1U);
  EXPECT_EQ(map.toOriginal(5), 2U);
  EXPECT_EQ(map.toOriginal(7), 4U);
  EXPECT_EQ(map.toOriginal(10), 6U);
  EXPECT_EQ(map.toEdited(4), 7U);
  EXPECT_EQ(map.toEdited(7), 11U);
}

TEST(Text, LineEndsKnowCarriageReturns) {
  StringRef text = "a\r\n\tb\r\nc";
  EXPECT_EQ(findLineEnd(text, 3), 5U);
  EXPECT_EQ(findNextLine(text, 3), 7U);
  EXPECT_EQ(getIndentation(text, 4), "\t");
  EXPECT_EQ(getNewline(text, 8), "\r\n");
  EXPECT_EQ(getNewline("a", 0), "\n");
}
