// The rules whose findings come from reading a file, not from its IR.
#include "Rules/Rule.h"

using namespace bufferlens;

const Rule bufferlens::kSyntax = {
    .name = "syntax",
    .category = Category::Invalid,
    .severity = Severity::Error,
    .summary = "MLIR's parser refuses the text.",
    .explanation = R"(
An error costs the op that holds it. The rest of the function is still checked,
but for the buffers that the op names. Until the error is gone, no buffer in the
function is called leaked, unused or redundant, and no fix removes an op. An error that an `expected-error`
comment announces is not shown.

For an op that an older MLIR spelled differently, the message names today's
spelling, and an unsafe fix applies it where that is mechanical.
)",
    .example = R"(
func.func @sum(%a: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
)",
};

const Rule bufferlens::kVerifier = {
    .name = "verifier",
    .category = Category::Invalid,
    .severity = Severity::Error,
    .summary = "MLIR's verifier refuses an op.",
    .explanation = R"(
Each invalid op is reported at its place in this file, wherever its `loc(...)`
points. Errors that may only follow from another error, or from an unknown
dialect, are left out, and so are those that an `expected-error` comment
announces.
)",
    .example = R"(
func.func @first(%values: memref<4xf32>) -> f32 {
  %first = memref.load %values[] : memref<4xf32>
  return %first : f32
}
)",
};

const Rule bufferlens::kOtherVersion = {
    .name = "other-version",
    .category = Category::Notice,
    .severity = Severity::Information,
    .summary = "An op is written for another release of MLIR, or extends an "
               "upstream dialect.",
    .explanation = R"(
The op counts as unknown, so the buffers that it names get no fix. The rest of
the function is still checked.

A spelling of another release is no error if the setting `mlirVersion` names
another release, or if a RUN line or `optPath` names the project's own `*-opt`
program. An op that a project adds to an upstream dialect is never one. A name
that is a letter or two from a known op's is still a `syntax` error.
)",
    .example = R"(
transform.sequence failures(propagate) {
^bb0(%root: !transform.any_op):
  transform.radio.tune %root : !transform.any_op
}
)",
};

const Rule bufferlens::kInternalError = {
    .name = "internal-error",
    .category = Category::Notice,
    .severity = Severity::Warning,
    .summary = "A function could not be checked.",
    .explanation = R"(
MLIR crashed on the function, or the function is past a limit on time, memory or
nesting. Other functions are still checked, and this one is tried again when it
changes.
)",
};

const Rule bufferlens::kStaleExpectation = {
    .name = "stale-expectation",
    .category = Category::Notice,
    .severity = Severity::Warning,
    .summary = "A test expects an error that can no longer come.",
    .explanation = R"(
Under `--verify-diagnostics` a test fails if an `expected-error` is not met. Where
the RUN lines name no pass, only MLIR's parser and verifier can meet it. The rule
reports one that they do not give, or give on another line.

It is silent on a split that names a dialect which is not loaded, and on one with
some other error, which may be the same in another release's words.
)",
    .example = R"(
// RUN: mlir-opt %s --verify-diagnostics
func.func @first(%values: memref<4xf32>, %i: index) -> f32 {
  // expected-error @+1 {{incorrect number of indices}}
  %first = memref.load %values[%i] : memref<4xf32>
  return %first : f32
}
)",
};
