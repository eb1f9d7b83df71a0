#include "Dialects/FormatMatch.h"
#include "Support/Markdown.h"
#include "TableGen/Reader.h"

#include <gtest/gtest.h>

using namespace bufferlens;

/// These use every directive between them.
TEST(TableGen, UpstreamFormatsAreUnderstood) {
  TableGenIndex index = indexTableGen({});
  for (const char *name : {"memref", "linalg", "cf", "gpu", "omp"}) {
    const TableGenInput &input =
        index.inputs[index.dialects.at(name).inputs[0]];
    auto ops = readOps(
        input, name, [](const std::string &error) { ADD_FAILURE() << error; });
    ASSERT_TRUE(ops && !ops->empty()) << name;
    for (const OpDefinition &op : *ops)
      EXPECT_EQ(parseFormat(op).has_value(), op.format.has_value()) << op.name;
  }
}

static FormatMatch::Verdict judge(const std::string &format, StringRef text) {
  OpDefinition op{.format = format,
                  .fields = {{"a", OpField::Operand, OpField::Variadic},
                             {"b", OpField::Operand, OpField::Variadic}}};
  SyntaxTree tree(text);
  return matchFormat(op, *parseFormat(op), text, tree.statements.front())
      .verdict;
}

TEST(TableGen, ACustomDirectiveLeavesOnlyWhatIsUnambiguous) {
  EXPECT_EQ(judge("custom<X>($a) `to` $b", "x.y (%p) to %q"),
            FormatMatch::Fits);
  EXPECT_EQ(judge("custom<X>($a) $b", "x.y %p, %q"), FormatMatch::Unknown);
  EXPECT_EQ(judge("custom<X>($a) `to` $b", "x.y %p"), FormatMatch::Unknown);
  EXPECT_EQ(judge("$a `to` $b", "x.y %p"), FormatMatch::DoesNotFit);
}

TEST(TableGen, BacktrackingEnds) {
  std::string format;
  std::string text = "x.y";
  for (int count = 0; count < 60; ++count) {
    format += "(`?`)? ";
    text += count % 2 ? " ?" : "";
  }
  EXPECT_EQ(judge(format + "`end`", text), FormatMatch::Unknown);
}

TEST(TableGen, ADescriptionKeepsItsCodeAndGainsNoMarkup) {
  EXPECT_EQ(confineMarkdown("`a<b>` ![i](u) <p>"), "`a<b>` !\\[i\\](u) \\<p>");
  EXPECT_EQ(confineMarkdown("x\n```\n[0]"), "x\n```mlir\n[0]\n```\n");
  EXPECT_EQ(toPlainText("`a\\b` \\[c\n```mlir\nd\n```\n"), "a\\b [c\nd\n");
}
