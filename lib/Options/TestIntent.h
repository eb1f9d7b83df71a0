// What a lit test's RUN lines want of the file that holds them.
#pragma once

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace bufferlens {

struct TestIntent {
  /// The IR is only a pass's input, so it may be wasteful on purpose.
  bool isInputOnly() const { return testsText && !runsProgram; }

  /// FileCheck or `--verify-diagnostics` reads the IR, rather than what the
  /// program prints.
  bool testsText = false;
  bool runsProgram = false;
  /// The test is meant to fail, or every command that reads the file is.
  bool expectsFailure = false;
  /// MLIR holds its diagnostics to the `expected-error` comments.
  bool verifiesDiagnostics = false;
  /// And only its parser and verifier can give any.
  bool verifiesParserOnly = false;
  /// xDSL reads the file, with a parser and dialects of its own.
  bool isForXdsl = false;
  /// Only what `sed` or the like makes of the file is read as MLIR.
  bool isTemplate = false;
  bool splitsInput = false;
  /// The prefixes of each FileCheck command.
  std::vector<std::vector<std::string>> checkPrefixes;
};

TestIntent readTestIntent(ArrayRef<StringRef> runComments);

} // namespace bufferlens
