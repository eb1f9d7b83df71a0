#include "Preview/Replacement.h"

#include "Preview/Audit.h"
#include "Preview/Ownership.h"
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

static std::string findObjection(const Preview &preview, bool mustFree) {
  if (!preview.errors.empty())
    return preview.errors.front().str();
  if (!preview.faults.empty()) {
    const Fault &fault = preview.faults.front();
    return PreviewError{fault.line,
                        "'" + fault.pass +
                            "' would break this function: " + fault.message}
        .str();
  }
  if (mustFree && preview.steps.back().counts.deallocs == 0)
    return "this function has no buffer to free";
  if (preview.after.text == preview.input.printed.text)
    return "the passes change nothing in this function";
  return "";
}

/// Why it is not for the function to free its buffers, if it is not.
static std::string findOwnershipObjection(const PreviewRequest &request,
                                          MLIRContext &context) {
  llvm::Expected<Input> input =
      parseInput(request.text, request.firstLine, context);
  if (!input)
    return llvm::toString(input.takeError());
  Provenance provenance(*input);
  std::optional<OwnershipDoubt> doubt = findOwnershipDoubt(
      *input->module, findOpsFrom(*request.focus, *input->module, provenance));
  return doubt
             ? PreviewError{provenance.get(doubt->op).line, doubt->reason}.str()
             : "";
}

Replacement bufferlens::computeReplacement(PreviewRequest request,
                                           bool mustFree,
                                           MLIRContext &context) {
  assert(request.focus && "a replacement is of one function");
  request.isolatesFocus = true;
  Preview preview;
  runPreview(request, context, [&](PreviewEvent event) {
    preview.add(std::move(event), /*keepSteps=*/true);
  });
  if (std::string reason = findObjection(preview, mustFree); !reason.empty())
    return {{}, reason};

  Span lines = findLines(request.text, request.firstLine, *request.focus);
  TextEdits edits = reprintFunction(request.text, lines, request.focus->first,
                                    preview.input.printed, preview.after);
  // Here callees have their bodies, which may not be what the passes assumed.
  std::optional<size_t> faults =
      countFaultsIn(applyEdits(request.text, edits), context);
  if (!faults)
    return {{}, "the new function would not verify in its place"};
  if (faults > countFaultsIn(request.text, context))
    return {{},
            "with what its callees do, the new function would use or free "
            "a buffer that is freed already"};
  if (mustFree)
    if (std::string reason = findOwnershipObjection(request, context);
        !reason.empty())
      return {{}, reason};

  for (TextEdit &edit : edits)
    edit.span = edit.span.shifted(-static_cast<ptrdiff_t>(lines.begin));
  return {std::move(edits)};
}
