#include "Options/RunLine.h"
#include "Parse/Subject.h"

#include <gtest/gtest.h>

using namespace bufferlens;
using Strings = std::vector<std::string>;

/// Each pipeline's flags, joined by spaces.
static Strings read(ArrayRef<StringRef> comments) {
  Strings pipelines;
  for (const RunPipeline &pipeline : readRunPipelines(comments)) {
    std::string &text = pipelines.emplace_back(pipeline.program);
    for (const PassFlag &flag : pipeline.passes)
      text += " " + flag.str();
  }
  return pipelines;
}

static OneShotOptions readOptions(ArrayRef<StringRef> comments) {
  OneShotOptions options;
  applyRunLines(comments, options);
  return options;
}

TEST(RunLine, JoinsContinuationsAndRemovesQuotes) {
  EXPECT_EQ(read({"// RUN: mlir-opt %s -a=\"x=1 y\" \\\r",
                  "// RUN:   --b='p|q' -c=u\\ v 2>&1 | FileCheck %s -d"}),
            Strings{"mlir-opt --a=x=1 y --b=p|q --c=u v"});
}

TEST(RunLine, FollowsPipesBetweenOptPrograms) {
  EXPECT_EQ(read({"// RUN: cat %s | my-opt -a | mlir-opt-22 -p 'any(b)' | "
                  "mlir-translate -c | mlir-opt -d"}),
            Strings{"my-opt --a --pass-pipeline=any(b)"});
}

TEST(RunLine, ListsEachDistinctCommandOnTheFile) {
  EXPECT_EQ(read({"// RUN: not mlir-opt -a < %s > %t && mlir-opt %t -b",
                  "// RUN: mlir-opt %s | mlir-opt", "// RUN: mlir-opt %s -a",
                  "// RUN: true; mlir-opt -c %s", "// RUN: | \"", "// RUN:"}),
            (Strings{"mlir-opt --a", "mlir-opt --c"}));
}

TEST(RunLine, LeavesOutFlagsThatLoadCodeOrWriteFiles) {
  EXPECT_EQ(read({"// RUN: mlir-opt %s --load-pass-plugin=x.so -load x.so "
                  "@flags -o out -split-input-file -verify-diagnostics "
                  "--mlir-print-ir-tree-dir=d -cse"}),
            Strings{"mlir-opt --cse"});
}

TEST(RunLine, ExpandsDefinitionsAsTheyStandAtEachLine) {
  EXPECT_EQ(read({"// DEFINE: %{passes} = -a \\", "// DEFINE: -b=%{n}",
                  "// DEFINE: %{n} = 1", "// DEFINE: %{opt} = x-opt %{s:real}",
                  "// RUN: %{opt} %{passes}", "// REDEFINE: %{n} = 2\r",
                  "// RUN: %{opt} %{passes}"}),
            (Strings{"x-opt --a --b=1", "x-opt --a --b=2"}));
}

TEST(RunLine, ExpandsPathsAfterSplittingWords) {
  RunPipeline line =
      readRunPipelines({"// RUN: a-opt %s -a=%p/x,%S,%s,5%%s -o %t.out"},
                       "/my tests/t.mlir")
          .front();
  EXPECT_EQ(line.passes.front().value,
            "/my tests/x,/my tests,/my tests/t.mlir,5%s");
  EXPECT_EQ(line.unexpanded, "");
}

TEST(RunLine, NamesWhatItCannotExpand) {
  auto findLeft = [](ArrayRef<StringRef> comments) {
    return readRunPipelines(comments).front().unexpanded;
  };
  EXPECT_EQ(findLeft({"// RUN: a-opt %s %{passes}"}), "%{passes}");
  EXPECT_EQ(findLeft({"// RUN: a-opt %s -a=lib=%libs/x"}), "%libs");
  EXPECT_EQ(findLeft({"// RUN: a-opt %s -a=%p/x"}), "%p");
  EXPECT_EQ(findLeft({"// RUN: a-opt %s %if x %{ -a %}"}), "%if");
  EXPECT_EQ(findLeft({"// DEFINE: %{a} = -x %{a}", "// RUN: a-opt %s %{a}"}),
            "%{a}");
  EXPECT_EQ(findLeft({"// RUN: a-opt %s -a -load=%lib | FileCheck %x"}), "");
}

TEST(RunLine, StopsDefinitionsThatDoubleWithoutEnd) {
  Strings lines = {"// DEFINE: %{a0} = x"};
  for (int n = 1; n < 30; ++n) {
    std::string last = " %{a" + std::to_string(n - 1) + "}";
    lines.push_back("// DEFINE: %{a" + std::to_string(n) + "} =" + last + last);
  }
  lines.emplace_back("// RUN: a-opt %s %{a29}");
  SmallVector<StringRef> comments(lines.begin(), lines.end());
  EXPECT_NE(readRunPipelines(comments).front().unexpanded, "");
}

TEST(RunLine, ReadsOneShotOptionsFromTheFirstFlag) {
  OneShotOptions options = readOptions(
      {"// RUN: mlir-opt %s -one-shot-bufferize=\"allow-unknown-ops "
       "bufferize-function-boundaries=0 analysis-heuristic=fuzzer\"",
       "// RUN: mlir-opt %s "
       "-one-shot-bufferize=allow-return-allocs-from-loops"});
  EXPECT_TRUE(options.requested);
  EXPECT_TRUE(options.allowUnknownOps);
  EXPECT_FALSE(options.functionBoundaries);
  EXPECT_FALSE(options.allowReturnAllocsFromLoops);
  EXPECT_EQ(options.heuristic, "bottom-up");
}

TEST(RunLine, ReadsOneShotOptionsFromAPipeline) {
  OneShotOptions options =
      readOptions({"// RUN: my-opt %s --pass-pipeline='builtin.module(cse, \\",
                   "// RUN: one-shot-bufferize{analysis-heuristic=top-down "
                   "unknown-type-conversion=identity-layout-map})'"});
  EXPECT_EQ(options.heuristic, "top-down");
  EXPECT_EQ(options.unknownTypeLayout, "identity-layout-map");
  EXPECT_TRUE(
      readOptions({"// RUN: a-opt %s -p 'any(one-shot-bufferize)'"}).requested);
  EXPECT_FALSE(readOptions({"// RUN: a-opt %s -p 'any(my-one-shot-bufferize)'"})
                   .requested);
}
