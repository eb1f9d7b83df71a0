// Code actions whose edits are too costly to compute each time they are listed.
#pragma once

#include "Lsp/Binder.h"

namespace bufferlens {

/// A client that can resolve actions gets the edits once the user has chosen.
/// For another, they are computed at once if that is cheap or was asked for.
/// So are those of an action that `mayDecline`, which is then offered only if
/// it applies.
struct DeferredAction {
  /// `objection` says why there are no edits, if that is an error.
  using Done = std::function<void(TextEdits edits, std::string objection)>;

  StringRef title;
  StringRef kind;
  /// Must be quick. `offset` is where the request's range starts.
  bool (*isOffered)(const DocumentCheck &check, size_t offset);
  /// Its work belongs to the request.
  void (*compute)(Request &request, size_t offset, Done done);
  bool mayDecline = true;
};

extern const DeferredAction kFixAllAction;
extern const DeferredAction kCanonicalFormAction;
extern const DeferredAction kInsertDeallocsAction;
extern const DeferredAction kPackAction;

} // namespace bufferlens
