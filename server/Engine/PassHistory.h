// Which pass of a log left each function in which state.
//
// A pass that is nested under functions dumps each of them apart, and threads
// interleave these dumps:
//
//   cse @f, cse @g, canonicalize @g, canonicalize @f, symbol-dce (the module)
//
// They are merged into runs, here three, that each stand for the whole module.
// A function is followed from dump to dump by its name.
#pragma once

#include "Support/Finding.h"
#include "Syntax/Document.h"
#include "Syntax/Log.h"

namespace bufferlens {

struct DumpedFunction {
  std::string name;
  Span span;
};

struct Dump {
  /// The banner's title; empty for IR before the first dump or after the last.
  Span banner;
  Span span;
  DumpTitle title;
  /// The pass that left the IR so. Empty if the log does not tell.
  StringRef cause;
  /// It shows the module after a pass on the module.
  bool isWhole = false;
  /// Those that the pass ran on, and any that no earlier dump has.
  std::vector<DumpedFunction> functions;
  /// The others, which it only repeats.
  std::vector<Span> repeated;
  /// The same functions as they last were; for a whole dump, all that were.
  std::vector<DumpedFunction> earlier;
  /// If it is whole, and so is the dump before it: that one.
  std::optional<Span> earlierModule;
};

struct PassRun {
  /// Indices of dumps, which have one title.
  SmallVector<unsigned> dumps;
  /// All the functions of the module afterwards.
  std::vector<Span> functions;
};

/// Refers to the document, so it lasts until the next edit.
class PassHistory {
public:
  explicit PassHistory(const Document &document);

  /// By dump, the findings that its functions did not have before. `findings`
  /// are in order; those in no dump are left in it.
  std::vector<std::vector<Finding>>
  takeNewFindings(std::vector<Finding> &findings) const;

  /// The dump whose banner or text holds `offset`, or null.
  const Dump *findDump(size_t offset) const;
  /// The texts of a diff that shows what the dump's pass did.
  std::pair<std::string, std::string> getSides(const Dump &dump) const;

  std::vector<Dump> dumps;
  std::vector<PassRun> runs;

private:
  void followFunctions();

  StringRef code;
};

/// Keeps each finding of a log only where it first appears, and names the pass
/// in its message.
void keepFirstAppearances(const Document &document,
                          std::vector<Finding> &findings);

/// Such as "leak, 2 double-free, 5 hints".
std::string summarizeFindings(ArrayRef<Finding> findings);

} // namespace bufferlens
