// Applies a document's fixes until none is left.
#pragma once

#include "Engine/DocumentCheck.h"

namespace bufferlens {

/// Dropping it cancels it.
class DocumentFix {
public:
  /// `onDone` is called from the loop, with edits of `document` and the
  /// complete check of the text that they give.
  DocumentFix(
      std::shared_ptr<const Document> document, CheckSetup setup,
      bool withUnsafe,
      std::function<void(TextEdits, std::shared_ptr<DocumentCheck>)> onDone);
  DocumentFix(const DocumentFix &) = delete;

private:
  void startCheck();
  void fixUnits();
  void finishRound();

  std::shared_ptr<const Document> document;
  CheckSetup setup;
  bool withUnsafe;
  std::function<void(TextEdits, std::shared_ptr<DocumentCheck>)> onDone;
  std::shared_ptr<DocumentCheck> check;
  TextEdits edits;
  TextEdits roundEdits;
  std::vector<Handle> pending;
  size_t numRunning = 0;
  unsigned round = 0;
};

} // namespace bufferlens
