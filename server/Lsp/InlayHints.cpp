#include "Lsp/MemoryFeatures.h"

using namespace bufferlens;

namespace {
struct InlayHint {
  wire::Position position;
  std::string label;
  std::string tooltip;
  bool paddingLeft = true;
  BUFFERLENS_WIRE(InlayHint, position, label, tooltip, paddingLeft)
};
} // namespace

static void inlayHints(Request &request, const wire::RangeParams &params,
                       Reply<std::vector<InlayHint>> reply) {
  const DocumentCheck &check = *request.check;
  Span range = toSpan(request.getDocument(), params.range);
  SmallVector<unsigned> units = check.getOutline().findUnits(range);
  bool withTensors = check.getSettings().get("inlayHints.bufferization", true);
  auto finish = [=, &check](std::vector<LineHint> found) {
    if (withTensors)
      for (unsigned unit : units)
        llvm::append_range(found, check.getHints(unit));
    std::vector<InlayHint> hints;
    for (const LineHint &hint : found)
      if (range.touches(hint.offset))
        hints.push_back({toPosition(check.getDocument(), hint.offset),
                         hint.label, hint.tooltip});
    reply(hints);
  };
  request.when(
      [=, &check] {
        return !withTensors || llvm::all_of(units, [&](unsigned unit) {
          return check.isAnalysed(unit);
        });
      },
      [=, &request] { getMemoryHints(request, units, finish); });
}

void bufferlens::addInlayHints(Binder &binder) {
  binder.onDocument("textDocument/inlayHint", inlayHints);
  binder.announce("inlayHintProvider", true);
}
