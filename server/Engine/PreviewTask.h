// Runs a preview in workers, one job for each split.
#pragma once

#include "Engine/Settings.h"
#include "Preview/Scope.h"
#include "Process/WorkerPool.h"

namespace bufferlens {

/// What to run, and on which part of a document.
struct PreviewPlan {
  /// Fails if `pipeline` cannot be read. One `select` method must follow.
  static llvm::Expected<PreviewPlan> create(const Document &document,
                                            const Settings &settings,
                                            StringRef pipeline);

  void selectSplits(const Document &document, ArrayRef<Split> splits);
  void selectFunction(const Document &document, unsigned item);

  /// Without a text.
  PreviewRequest common;
  bool isPreset = false;
  /// The passes may not write files. In a worker, they start no program either.
  bool isSandboxed = true;
  bool keepsSteps = false;
  double timeLimit = 0;
  std::vector<PreviewRequest> requests;
  /// Tried if the one request fails.
  std::optional<PreviewRequest> fallback;
};

/// The time limit is by the clock, since a pass may wait for another program.
[[nodiscard]] Handle startPreview(WorkerPool &pool, PreviewPlan plan,
                                  std::function<void(Preview)> onDone);

} // namespace bufferlens
