// Runs a pipeline on one split, and reports each state of the IR.
#pragma once

#include "Options/CheckOptions.h"
#include "Options/Pipeline.h"
#include "Preview/Printer.h"
#include "Support/Program.h"

namespace bufferlens {

struct PreviewRequest {
  std::string text;
  /// The line of the user's file at which `text` starts.
  unsigned firstLine = 0;
  Pipeline pipeline;
  /// Shows only the function on these lines.
  std::optional<LineRange> focus;
  /// Makes other functions declarations first, so that they cannot stop a pass.
  bool isolatesFocus = false;
  /// If set, the `*-opt` program that reads the text and runs the passes.
  std::string optPath;
  uint64_t stackLimit = CheckOptions().stackLimit;

  BUFFERLENS_FIELDS(PreviewRequest, text, firstLine, pipeline, focus,
                    isolatesFocus, optPath, stackLimit)
};

/// Passes may crash or never end, so call this in a process that can be lost.
/// The context must be new, since it keeps the resources of what it has read.
/// `runProgram` is needed only for a request with an `optPath`.
void runPreview(const PreviewRequest &request, MLIRContext &context,
                function_ref<void(PreviewEvent)> report,
                RunProgram runProgram = nullptr);

} // namespace bufferlens
