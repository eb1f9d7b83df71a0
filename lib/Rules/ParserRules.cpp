// The rules whose findings come from reading a file, not from its IR.
#include "Rules/Rule.h"

using namespace bufferlens;

const Rule bufferlens::kSyntax = {.name = "syntax",
                                  .severity = Severity::Error,
                                  .summary = "MLIR's parser refuses the text.",
                                  .explanation = R"(
An error costs the op that holds it. The rest of the function is still checked,
but for the buffers that the op names. While the op lacks an operand, no buffer
in the function is called leaked or unused. An error that an `expected-error`
comment announces is not shown.

For an op that an older MLIR spelled differently, the message names today's
spelling, and an unsafe fix applies it where that is mechanical.
)",
                                  .example = R"(
func.func @sum(%a: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  return %sum : i32
}
)"};

const Rule bufferlens::kVerifier = {.name = "verifier",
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
)"};

const Rule bufferlens::kUnknownDialect = {
    .name = "unknown-dialect",
    .severity = Severity::Information,
    .summary = "The ops of a dialect that is not loaded are not checked.",
    .explanation = R"(
It is reported once for each dialect in a file, at the first op in custom syntax
if there is one. Such an op may do anything with what it is given, so a buffer
that it names gets no fix and no alarm. The code around it and inside it is
still checked.

To have the dialect's ops checked, load it with `--load-dialect-plugin` or
`--irdl-file`.
)",
    .example = R"(
func.func @send(%packet: memref<64xi8>) {
  radio.transmit %packet : memref<64xi8>
  return
}
)"};

const Rule bufferlens::kInternalError = {.name = "internal-error",
                                         .severity = Severity::Warning,
                                         .summary =
                                             "A function could not be checked.",
                                         .explanation = R"(
MLIR crashed on the function, or the function is past a limit on time, memory or
nesting. Other functions are still checked, and this one is tried again when it
changes.
)"};
