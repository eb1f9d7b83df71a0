// Turns a preset, a RUN line or a textual pipeline into a list of passes.
#pragma once

#include "Options/CheckOptions.h"
#include "Options/RunLine.h"

#include "llvm/Support/Error.h"

namespace bufferlens {

/// One pass, or one registered pipeline.
struct PassCall {
  /// The ops that it is nested under, below the top module.
  std::vector<std::string> anchors;
  std::string name;
  std::string options;

  /// As in a textual pipeline: `func.func(name{options})`.
  std::string str() const;
  /// The argument that makes an `*-opt` program run this alone.
  std::string getArgument() const;
  bool isOurs() const { return name.starts_with("bufferlens-"); }

  BUFFERLENS_FIELDS(PassCall, anchors, name, options)
};

using Pipeline = std::vector<PassCall>;

struct PresetOptions {
  OneShotOptions oneShot;
  bool privateFunctionDynamicOwnership = false;
};

/// `text` is a preset, `run-line`, `run-line:N`, a textual pipeline, or
/// `mlir-opt` flags. Whether the passes exist is not checked. `path` is that of
/// the file with the RUN lines.
llvm::Expected<Pipeline> resolvePipeline(StringRef text,
                                         ArrayRef<StringRef> runComments,
                                         const PresetOptions &options,
                                         StringRef path = "");

bool isPreset(StringRef text);
bool isRunLine(StringRef text);

/// `--pass-pipeline=builtin.module(...)`
std::string getPipelineArgument(ArrayRef<PassCall> calls);

struct PipelineChoice {
  std::string pipeline;
  std::string kind;
  std::string description;
};

/// The presets, then the file's RUN lines.
std::vector<PipelineChoice> listPipelines(ArrayRef<StringRef> runComments);

} // namespace bufferlens
