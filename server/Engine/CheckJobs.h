// The jobs that check and fix a unit.
#pragma once

#include "Check/UnitCheck.h"
#include "Process/Worker.h"

namespace bufferlens {

struct CheckJob {
  static constexpr llvm::StringLiteral kName = "check";
  using Result = UnitReport;
  Result run(Worker &worker) const {
    return checkUnit(worker.parse(source), options, stage, fixesIn);
  }

  UnitSource source;
  CheckOptions options;
  Stage stage = Stage::Buffers;
  std::optional<Span> fixesIn;

  BUFFERLENS_FIELDS(CheckJob, source, options, stage, fixesIn)
};

struct FixJob {
  static constexpr llvm::StringLiteral kName = "fix";
  using Result = TextEdits;
  Result run(Worker &worker) const {
    return fixUnit(worker.parse(source), options, stage, withUnsafe);
  }

  UnitSource source;
  CheckOptions options;
  Stage stage = Stage::Buffers;
  bool withUnsafe = false;

  BUFFERLENS_FIELDS(FixJob, source, options, stage, withUnsafe)
};

} // namespace bufferlens
