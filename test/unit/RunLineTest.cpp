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
