// Parses a unit whatever it holds, by patching out what MLIR cannot read.
#pragma once

#include "Parse/ProjectOpReader.h"
#include "Parse/TypeProbe.h"
#include "Syntax/UnitSource.h"

namespace bufferlens {

/// Each failed attempt blames one op, which the next attempt has in opaque
/// form, or teaches the type of a result of such an op. Where many types are
/// wrong, a `TypeProbe` learns them all at once.
class Recovery {
public:
  Recovery(MLIRContext &context, const UnitSource &source)
      : projectOps(context, source.text, source.projectOps), context(context),
        source(source), text(source.text) {}

  /// The attempt that succeeded, or null if the unit was given up.
  std::unique_ptr<ParseAttempt> run();

  /// Patches for the ops that end before `offset`, and that hold it.
  TextEdits getPatchesBefore(size_t offset) const;

  /// Whether the op whose name is at this offset was made opaque.
  bool isPatched(size_t name) const { return fidelities.contains(name); }
  /// The symbol that such an op defines, or `End`.
  Token findSymbol(size_t name) const;
  /// Whether a span names a type or attribute that cannot be understood.
  bool mentionsForeign(Span span);

  std::vector<Finding> errors;
  ProjectOpReader projectOps;

private:
  void readSyntax();
  void noteAliases();
  bool patchProjectOp(const Statement &statement, bool isRefused);
  void patchUnknownOp(const Statement &statement, const Statement *parent);
  void reportBraces();
  TextEdits getPatches(size_t limit) const;
  void addStandIn(const Statement &statement, Fidelity fidelity,
                  RegionPatcher patchRegion, TextEdits &edits) const;
  void addPatches(ArrayRef<Statement> statements, size_t limit,
                  TextEdits &edits) const;

  std::unique_ptr<ParseAttempt> prepareAttempt() const;
  void giveUp(const ParseAttempt &last, bool isOutOfAttempts);
  bool recover(const ParseAttempt &attempt);
  bool learnType(const ParseError &error);
  const Statement *blame(ArrayRef<Statement> statements, size_t offset,
                         const Statement *parent);
  const Statement *findParsedOp(const ParseError &error) const;
  const Statement *findUnfinishedAlias(const ParseError &error) const;
  bool degrade(const Statement &statement, const ParseError &error);
  void report(const Statement &statement, const ParseError &error);
  bool isForeign(const Token &token);
  bool isForeignOp(const Statement &statement) const;

  MLIRContext &context;
  const UnitSource &source;
  StringRef text;
  std::optional<SyntaxTree> syntax;
  DenseSet<size_t> forcedStarts;
  size_t numForcedStarts = 0;
  /// Definitions whose name is taken, which get another.
  DenseSet<size_t> renamed;
  /// By the offset of the op's name.
  DenseMap<size_t, Fidelity> fidelities;
  /// Where the ops end that the last attempt got through, by the same offset.
  DenseMap<size_t, size_t> parsedEnds;
  DenseMap<const Statement *, const Statement *> parents;
  LearntTypes learnt;
  /// Types that were learnt one by one since the last probe.
  unsigned numClashes = 0;
  /// Set until an attempt with it has read the whole text.
  std::optional<TypeProbe> probe;
  DenseSet<StringRef> foreignAliases;
  DenseSet<StringRef> brokenAliases;
};

} // namespace bufferlens
