// Reads the passes that a lit test's RUN lines name, without running anything.
#pragma once

#include "Support/Fields.h"
#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace bufferlens {

struct OneShotOptions;

/// The flag `--name=value` of an `*-opt` program: a pass with its options, or
/// `kPipelineFlag` with a textual pipeline.
struct PassFlag {
  std::string name;
  std::string value;

  /// As one argument of a command.
  std::string str() const {
    return "--" + name + (value.empty() ? "" : "=") + value;
  }

  bool operator==(const PassFlag &) const = default;
  BUFFERLENS_FIELDS(PassFlag, name, value)
};

inline constexpr llvm::StringLiteral kPipelineFlag = "pass-pipeline";

struct RunPipeline {
  /// The first program, such as `mlir-opt`.
  std::string program;
  /// The passes of that program, then of each `*-opt` that it is piped into.
  /// Flags that set up the program, load code or write files are left out.
  std::vector<PassFlag> passes;
  /// The first substitution among the passes that could not be expanded.
  std::string unexpanded;
};

/// Each comment is the text of one of lit's lines, such as `// RUN: ...`.
/// Returns the distinct commands that run passes on the file itself, in order.
/// `path` is the file's, for `%p` and `%S`.
std::vector<RunPipeline> readRunPipelines(ArrayRef<StringRef> runComments,
                                          StringRef path = "");

/// Sets the options written on the first `one-shot-bufferize` that the RUN
/// lines name, `requested` if there is one, and `indirect`.
void applyRunLines(ArrayRef<StringRef> runComments, OneShotOptions &options);

/// Whether the word names a program such as `mlir-opt`.
bool isOptProgram(StringRef word);

/// Whether an `*-opt` program other than `mlir-opt` is run, or another tool of
/// a project, which may be built on any release of MLIR.
bool runsOwnOpt(ArrayRef<StringRef> runComments);

/// The shell words of one command, with quotes and escapes removed.
std::vector<std::string> splitShellWords(StringRef command);

/// The passes among the arguments of an `*-opt` program.
std::vector<PassFlag> readPassFlags(ArrayRef<std::string> arguments);

/// Splits a textual pipeline, or a pass's options, at each `separator` outside
/// brackets and quotes. The parts are trimmed, and empty ones are dropped.
SmallVector<StringRef> splitOutsideBrackets(StringRef text, char separator);

} // namespace bufferlens
