// What each line of a function's text holds, and which printed line stands for
// it.
#pragma once

#include "Preview/Result.h"
#include "Support/Text.h"

#include "llvm/ADT/BitVector.h"

#include <map>

namespace bufferlens {

/// Line numbers here count from the function's first.
struct LayoutLine {
  StringRef getIndentation() const {
    return bufferlens::getIndentation(code, 0);
  }
  bool isLabel() const { return code.ltrim().starts_with("^"); }

  /// With its indentation.
  StringRef code;
  /// With the blanks before it.
  StringRef comment;
  /// For a printed line, that of the op which it was made from.
  SourceLine source;
  /// See Reprint.h.
  SourceLine home;
};

class SourceLayout {
public:
  /// An op that begins a line.
  struct Op {
    StringRef name;
    StringRef firstResult;
    /// Of each region's '{'.
    SmallVector<unsigned, 1> regionLines;
    unsigned lastLine = 0;
    /// Nothing follows it on its last line.
    bool endsLine = false;
    /// Its head is in custom syntax, and the first region's '{' ends a line.
    bool hasPlainHead = false;
    bool startsWithLabel = false;

    unsigned getHeadEnd() const {
      return regionLines.empty() ? lastLine : regionLines.front();
    }
  };

  SourceLayout(StringRef source, unsigned firstLine);

  /// The lines of a print of the function, with their homes.
  std::vector<LayoutLine> place(const Printed &printed) const;
  const Op *getOp(unsigned line) const;

  std::vector<LayoutLine> lines;

private:
  SourceLine findHome(const LayoutLine &line,
                      const llvm::BitVector &taken) const;

  unsigned firstLine;
  std::map<unsigned, Op> ops;
  std::map<StringRef, std::vector<unsigned>> labels;
};

} // namespace bufferlens
