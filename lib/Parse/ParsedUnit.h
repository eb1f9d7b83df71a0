// A unit as IR that analyses can trust, with its errors and its places.
#pragma once

#include "Parse/SourceMap.h"
#include "Parse/Subject.h"
#include "Support/Finding.h"
#include "Syntax/UnitSource.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace bufferlens {

/// All offsets are in the text of the `UnitSource`.
class ParsedUnit {
public:
  /// True for an invalid op that a rule reports better than the verifier.
  using IsExplained = bool (*)(Operation *);

  ParsedUnit(MLIRContext &context, UnitSource source, IsExplained isExplained);
  ParsedUnit(const ParsedUnit &) = delete;

  /// Parses an edited source the way that this one was. Needs a root.
  std::unique_ptr<ParsedUnit> parseAlike(UnitSource edited) const {
    return std::make_unique<ParsedUnit>(*root.get().getContext(),
                                        std::move(edited), isExplained);
  }

  const UnitSource &getSource() const { return source; }
  StringRef getText() const { return source.text; }
  const SourceMap &getMap() const { return map; }
  /// Null if even recovery failed.
  ModuleOp getRoot() const { return root.get(); }
  /// The outermost ops of the unit itself, without what it refers to.
  ArrayRef<Operation *> getOps() const { return ops; }
  /// Syntax and verifier errors in the unit itself.
  ArrayRef<Finding> getErrors() const { return errors; }
  unsigned getNumExplained() const { return numExplained; }

  /// Valid for as long as this is.
  Subject getSubject(CheckOptions options) const;

private:
  void completeOpaqueOp(Operation *op, const Token &symbol);
  void attachSummaries(Block &block);
  void findOps(Block &block);

  UnitSource source;
  IsExplained isExplained;
  OwningOpRef<ModuleOp> root;
  SourceMap map;
  SmallVector<Operation *> ops;
  std::vector<Finding> errors;
  unsigned numExplained = 0;
};

} // namespace bufferlens
