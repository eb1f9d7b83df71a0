#include "Lsp/MemoryFeatures.h"

using namespace bufferlens;

static void inlayHints(Request &request) {
  const DocumentCheck &check = *request.check;
  Span range = toSpan(request.getDocument(), request.params.at("range"));
  SmallVector<unsigned> units = check.getOutline().findUnits(range);
  bool withTensors = check.getSettings().get("inlayHints.bufferization", true);
  auto reply = [=, &request, &check](std::vector<LineHint> found) {
    if (withTensors)
      for (unsigned unit : units)
        llvm::append_range(found, check.getHints(unit));
    json hints = json::array();
    for (const LineHint &hint : found)
      if (range.touches(hint.offset))
        hints.push_back(
            {{"position", toPosition(check.getDocument(), hint.offset)},
             {"label", hint.label},
             {"tooltip", hint.tooltip},
             {"paddingLeft", true}});
    request.reply(std::move(hints));
  };
  request.when(
      [=, &check] {
        return !withTensors || llvm::all_of(units, [&](unsigned unit) {
          return check.isAnalysed(unit);
        });
      },
      [=, &request] { getMemoryHints(request, units, reply); });
}

void bufferlens::addInlayHints(Features &features) {
  features.onDocument("textDocument/inlayHint", inlayHints);
  features.capabilities["inlayHintProvider"] = true;
}
