#include "SyntaxInvariants.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>
#include <random>

using namespace bufferlens;

/// Like `func.func@f(%a){^bb1 return}`; a '?' stands for a missing brace.
static std::string describe(StringRef text, ArrayRef<Statement> statements) {
  SmallVector<std::string> all;
  for (const Statement &statement : statements) {
    std::string &line = all.emplace_back(statement.head.name.getName());
    if (!statement.symbol.is(Token::End))
      line += "@" + statement.symbol.getName().str();
    for (const RegionSyntax &region : statement.regions) {
      for (Span argument : region.arguments)
        line += "(" + argument.of(text).str() + ")";
      line += region.isOpened ? "{" : "?";
      for (const BlockLabel &label : region.labels)
        line += label.name.of(text).str() + " ";
      line += describe(text, region.statements) + (region.isClosed ? "}" : "?");
    }
  }
  return llvm::join(all, " ");
}

static std::string read(StringRef text) {
  EXPECT_EQ(checkDocument(Document(text.str())).str(), "");
  SyntaxTree tree(text);
  return describe(text, tree.statements) +
         std::string(tree.strayBraces.size(), '!');
}

TEST(SyntaxTree, OpsNeedNoLinesOfTheirOwn) {
  EXPECT_EQ(
      read("func.func @f(%a: i1) { %b = x.y %a %c:2 = x.z %b } func.func @g()"),
      "func.func@f(%a){x.y x.z} func.func@g");
  EXPECT_EQ(read("%a = x.y\n  %b,\n  %c : i1\nx.z"), "x.y x.z");
}

TEST(SyntaxTree, DictionariesAreNoRegions) {
  EXPECT_EQ(read("x.y {a = {b}, c.d} {\n  x.z {e.f}\n} else {\n  x.yield\n}"),
            "x.y{x.z}{x.yield}");
  EXPECT_EQ(read("module attributes {a.b} {\n}"), "module{}");
  EXPECT_EQ(read("#a = {\n  b = 1\n}\n!c = i1"), "#a !c");
}

TEST(SyntaxTree, GenericForm) {
  EXPECT_EQ(
      read("\"builtin.module\"() ({\n^bb0:\n  \"x.y\"() ({}, {}) : () -> ()\n"
           "}) {sym_name = \"m\"} : () -> ()"),
      "builtin.module@m{^bb0 x.y{}{}}");
}

TEST(SyntaxTree, LabelsDefineTheirArguments) {
  StringRef text = "func.func @f() {\n  x.br ^next\n^next(%a: i1):\n  x.loop "
                   "%a, %i {\n    x.yield\n  }\n}";
  EXPECT_EQ(read(text), "func.func@f{^next x.br x.loop(%i){x.yield}}");
  EXPECT_EQ(
      SyntaxTree(text).statements[0].regions[0].labels[0].span.of(text).str(),
      "^next(%a: i1):");
}

TEST(SyntaxTree, AnUndefinedOperandIsNoArgumentFurtherIn) {
  EXPECT_EQ(read("x.if %p {\n  x.yield\n} else {\n  x.for %p, %i {\n    "
                 "x.yield\n  }\n}"),
            "x.if(%p){x.yield}{x.for(%i){x.yield}}");
}

TEST(SyntaxTree, OnlySomeSymbolsAreDefined) {
  EXPECT_EQ(read("x.global \"private\" {to = @a} kind(@b) @c : @d"),
            "x.global@c");
  EXPECT_EQ(read("x.call @a\n%r = x.get @b\nx.set %r, @c\nx.link to = @d"),
            "x.call x.get x.set x.link");
}

TEST(SyntaxTree, CommentsBelongToTheInnermostStatement) {
  SyntaxTree tree("// a\nx.y { // b\n  x.z %v, // c\n    %w // d\n}");
  std::string owners;
  tree.walkTokens([&](const Token &token, const Statement *owner) {
    if (token.is(Token::Comment))
      owners += (token.text.take_back() + ":" +
                 (owner ? owner->head.name.text : "") + " ")
                    .str();
  });
  EXPECT_EQ(owners, "a: b:x.y c:x.z d:x.y ");
}

TEST(SyntaxTree, AMisplacedBraceCostsOneFunction) {
  std::string next = "func.func @g() {\n  return\n}\n";
  EXPECT_EQ(read("func.func @f() {\n  x.if {\n    x.y\n  return\n}\n" + next),
            "func.func@f{x.if{x.y? return} func.func@g{return}");
  EXPECT_EQ(read("func.func @f(%a: i1\n  x.y %a\n  return\n}\n" + next),
            "func.func@f(%a)?x.y return} func.func@g{return}");
  EXPECT_EQ(read("func.func @f() {\n  x.y\n    }\n  return\n}\n" + next),
            "func.func@f{x.y return} func.func@g{return}!");
}

TEST(SyntaxTree, AMissingOpenerInsideALooseOp) {
  EXPECT_EQ(read("x.for {\n  x.if\n    x.y\n  }\n  x.yield\n}\nx.z"),
            "x.for{x.if?x.y} x.yield} x.z");
}

TEST(SyntaxTree, IndentationAloneJoinsNoItems) {
  for (StringRef text : {"x.y @a\n  x.z @b {\n    x.w\n}\n",
                         "x.y @a {\n  x.w\n  }\n  x.z @b {\n    x.w\n}\n",
                         "func.func private @a()\n  x.z @b {\n    x.w\n}\n"}) {
    std::vector<Item> items = scanItems(text);
    ASSERT_EQ(items.size(), 3U) << text.str();
    EXPECT_EQ(items[1].read(items[1].name, text), "b");
  }
}

TEST(SyntaxTree, ASplitEndsWhatIsOpen) {
  EXPECT_EQ(read("module {\n  x.y\n// -----\nmodule {\n}"),
            "module{x.y? module{}");
  EXPECT_EQ(read("%a =\n// -----\nx.y"), " x.y");
}

TEST(SyntaxTree, AUnitKeepsItsEnds) {
  StringRef text = "module {\nx.y {\nx.z\n}\n";
  EXPECT_EQ(
      describe(text,
               SyntaxTree(text, scanItemsAround(text, {9, 19})).statements),
      "module{x.y{x.z?}");
}

TEST(SyntaxTree, InvariantsSurviveAnyEdits) {
  static constexpr llvm::StringLiteral kPieces[] = {
      "{",
      "}",
      "\n}\n",
      "\n",
      "\r\n",
      "  ",
      "\"",
      "(",
      ")",
      "%a",
      ", ",
      " = ",
      "x.y ",
      "@f",
      "^b:",
      "// c",
      "\n// -----\n",
      "\n// -----// IR Dump After A (a) //----- //\n",
      "\nf.mlir:1:2: note: ",
      "\n ^\n",
      "\x1B[0m",
      "// RUN: -split-input-file='//=='\n",
      "\n//==",
      "module {\n",
      "\n#a = ",
      "{-#",
      "#-}",
      "return",
      "func.func @f() {\n  ",
      "\"builtin.module\"() ({",
      "\xEF\xBB\xBF"};
  std::mt19937 random(1);
  for (int round = 0; round < 150; ++round) {
    Document document("");
    for (int edit = 0; edit < 60; ++edit) {
      size_t size = document.getText().size();
      size_t begin = random() % 2 ? size : random() % (size + 1);
      document.replace({begin, std::min<size_t>(size, begin + random() % 3)},
                       kPieces[random() % std::size(kPieces)]);
      ASSERT_EQ(checkDocument(document).str(), "") << document.getText().str();
    }
  }
}

TEST(SyntaxTree, AnOpenStringEndsBeforeAllCarriageReturns) {
  EXPECT_EQ(read("x.y \"open\r\r\r\nx.z // note\r\r\n"), "x.y x.z");
}
