// What a preview shows, free of IR, and how it is put together from events.
#pragma once

#include "Buffers/LiveBytes.h"
#include "Support/Fields.h"
#include "Support/LLVM.h"

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace bufferlens {

/// A line of the user's file, from 0. What a pass made from nothing has none.
using SourceLine = std::optional<unsigned>;

/// What went wrong, and where.
struct PreviewError {
  /// "line 3: message", or the message alone.
  std::string str() const;
  bool operator==(const PreviewError &) const = default;

  SourceLine line;
  std::string message;

  BUFFERLENS_FIELDS(PreviewError, line, message)
};

/// An error that keeps its line until `takeError` is given it.
llvm::Error createErrorAt(SourceLine line, const Twine &message);
/// Any other error has no line.
PreviewError takeError(llvm::Error error);

struct Printed {
  std::string text;
  /// One for each line of `text`.
  std::vector<SourceLine> sourceLines;

  BUFFERLENS_FIELDS(Printed, text, sourceLines)
};

struct Counts {
  int allocations = 0;
  int copies = 0;
  int clones = 0;
  int deallocs = 0;

  void add(const Counts &other, int times = 1);

  BUFFERLENS_FIELDS(Counts, allocations, copies, clones, deallocs)
};

/// The most that any one function holds at once.
struct StepMemory {
  void include(const StepMemory &other);

  MemoryAmount peak;
  MemoryAmount stack;

  BUFFERLENS_FIELDS(StepMemory, peak, stack)
};

struct FiredPattern {
  std::string name;
  SourceLine line;

  BUFFERLENS_FIELDS(FiredPattern, name, line)
};

/// The IR after one pass.
struct Step {
  std::string pass;
  /// If not, `printed` is empty.
  bool changed = false;
  Printed printed;
  Counts counts;
  Counts delta;
  std::vector<FiredPattern> patterns;
  StepMemory memory;

  BUFFERLENS_FIELDS(Step, pass, changed, printed, counts, delta, patterns,
                    memory)
};

/// A memory error that the IR has after a pass, and did not have before it.
struct Fault {
  std::string pass;
  std::string rule;
  std::string message;
  SourceLine line;

  BUFFERLENS_FIELDS(Fault, pass, rule, message, line)
};

/// One piece of news from a running preview. They are sent as they happen, so
/// that what came before a crash is not lost.
struct PreviewEvent {
  /// What runs from now on, such as "'cse'".
  std::optional<std::string> activity;
  /// The first step is the input, and names no pass.
  std::optional<Step> step;
  std::vector<Fault> faults;
  std::optional<PreviewError> error;
  /// Said of the input, once it is read.
  bool hasUnknownDialects = false;

  BUFFERLENS_FIELDS(PreviewEvent, activity, step, faults, error,
                    hasUnknownDialects)
};

/// The preview of one split, or of several joined.
struct Preview {
  /// Takes the next event. Without `keepSteps`, only the last IR is kept.
  void add(PreviewEvent event, bool keepSteps);
  /// Records that the events have ended early. `how` is like "crashed".
  void interrupt(StringRef how);

  Step input;
  /// The last good step.
  Printed after;
  std::vector<Step> steps;
  std::vector<Fault> faults;
  std::vector<PreviewError> errors;
  bool hasUnknownDialects = false;
  std::string activity = "reading the input";
};

/// Puts the previews of a file's splits one after another, between markers. A
/// split that stopped early shows its last good IR in the later steps.
Preview joinSplits(std::vector<Preview> splits);

} // namespace bufferlens
