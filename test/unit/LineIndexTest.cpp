#include "Support/LineIndex.h"

#include <gtest/gtest.h>

using namespace bufferlens;

TEST(LineIndex, ColumnsOnALongLineFollowEdits) {
  std::string text = "first\n";
  for (int i = 0; i < 300; ++i)
    text += "a\xC3\xA9\xF0\x9F\x98\x80";
  LineIndex lines(text);
  auto expectColumns = [&] {
    for (size_t offset = text.size(); offset > 6; offset -= 7)
      ASSERT_EQ(
          lines.getPosition(text, offset),
          (LineColumn{1, countUtf16Units(StringRef(text).slice(6, offset))}));
  };
  expectColumns();
  lines.replace({6, 13}, "1234567");
  text.replace(6, 7, "1234567");
  expectColumns();
  EXPECT_EQ(lines.getPosition(text, text.size()).column, 7U + 299 * 4);
}
