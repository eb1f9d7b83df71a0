// Applies a document's fixes until none is left.
#pragma once

#include "Engine/DocumentCheck.h"

namespace bufferlens {

struct FixResult {
  TextEdits edits;
  /// The complete check of the text that the edits give.
  std::shared_ptr<DocumentCheck> check;
  /// Why fixes are left, such as "fixing '@f' crashed". The edits still hold.
  std::vector<std::string> failures;
};

/// `failure` is that of a job on the unit.
std::string describeFixFailure(const Document &document, unsigned unit,
                               StringRef failure);

/// Dropping it cancels it.
class DocumentFix {
public:
  /// `onDone` is called from the loop.
  DocumentFix(std::shared_ptr<const Document> document, CheckSetup setup,
              bool withUnsafe, std::function<void(FixResult)> onDone);
  DocumentFix(const DocumentFix &) = delete;

private:
  void startCheck();
  void fixUnits();
  void finishRound();

  std::shared_ptr<const Document> document;
  CheckSetup setup;
  bool withUnsafe;
  std::function<void(FixResult)> onDone;
  std::shared_ptr<DocumentCheck> check;
  TextEdits edits;
  TextEdits roundEdits;
  std::vector<Handle> pending;
  /// The jobs that have died, which are not tried again.
  std::set<std::pair<unsigned, Stage>> failedJobs;
  std::vector<std::string> failures;
  size_t numRunning = 0;
  unsigned round = 0;
};

} // namespace bufferlens
