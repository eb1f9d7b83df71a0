// The job that completes passes in a RUN line.
#pragma once

#include "Navigation/PassCompletion.h"
#include "Process/Subprocess.h"
#include "Process/Worker.h"

namespace bufferlens {

struct PassCompletionJob {
  static constexpr llvm::StringLiteral kName = "pass-completion";
  using Result = Completions;
  Result run(Worker &) const {
    if (cursor.pass.empty())
      return {listPasses()};
    return {readPassOptions(captureStdout([&] { printPassHelp(cursor.pass); }),
                            cursor.option)};
  }

  PassCursor cursor;
  BUFFERLENS_FIELDS(PassCompletionJob, cursor)
};

} // namespace bufferlens
