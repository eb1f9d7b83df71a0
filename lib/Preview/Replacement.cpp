#include "Preview/Replacement.h"

#include "Preview/Audit.h"
#include "Preview/Reprint.h"

using namespace bufferlens;

static Span findLines(StringRef text, unsigned firstLine, LineRange lines) {
  Span span;
  for (unsigned line = firstLine; line <= lines.last; ++line) {
    if (line == lines.first)
      span.begin = span.end;
    span.end = findNextLine(text, span.end);
  }
  return span;
}

/// Nothing if the text does not verify.
static std::optional<size_t> countFaultsIn(StringRef text,
                                           MLIRContext &context) {
  std::optional<Input> input =
      llvm::expectedToOptional(parseInput(text, 0, context));
  if (!input)
    return std::nullopt;
  return countFaults(*input->module);
}

Replacement bufferlens::computeReplacement(PreviewRequest request,
                                           MLIRContext &context) {
  if (!request.focus)
    return {};
  request.isolatesFocus = true;
  Preview preview;
  runPreview(request, context, [&](PreviewEvent event) {
    preview.add(std::move(event), /*keepSteps=*/true);
  });
  if (!preview.errors.empty() || !preview.faults.empty() ||
      preview.after.text == preview.input.printed.text)
    return {};

  Span lines = findLines(request.text, request.firstLine, *request.focus);
  Replacement replacement = {reprintFunction(
      request.text, lines, request.focus->first, preview.after)};
  // Here callees have their bodies, which may not be what the passes assumed.
  std::optional<size_t> faults =
      countFaultsIn(applyEdits(request.text, replacement.edits), context);
  if (!faults || faults > countFaultsIn(request.text, context))
    return {};

  for (TextEdit &edit : replacement.edits)
    edit.span = edit.span.shifted(-static_cast<ptrdiff_t>(lines.begin));
  for (const Step &step : preview.steps)
    replacement.delta.add(step.delta);
  return replacement;
}
