#include "Lsp/Request.h"

using namespace bufferlens;

static void inlayHints(Request &request) {
  const DocumentCheck &check = *request.check;
  Span range = toSpan(request.getDocument(), request.params.at("range"));
  SmallVector<unsigned> units = check.getOutline().findUnits(range);
  if (!check.getSettings().get("inlayHints.bufferization", true))
    return request.reply(json::array());
  request.when(
      [&check, units] {
        return llvm::all_of(units,
                            [&](unsigned u) { return check.isAnalysed(u); });
      },
      [&request, &check, units, range] {
        json hints = json::array();
        for (unsigned unit : units)
          for (const LineHint &hint : check.getHints(unit))
            if (range.touches(hint.offset))
              hints.push_back(
                  {{"position", toPosition(check.getDocument(), hint.offset)},
                   {"label", hint.label},
                   {"tooltip", hint.tooltip},
                   {"paddingLeft", true}});
        request.reply(std::move(hints));
      });
}

void bufferlens::addInlayHints(Features &features) {
  features.onDocument("textDocument/inlayHint", inlayHints);
  features.capabilities["inlayHintProvider"] = true;
}
