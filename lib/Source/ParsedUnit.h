// A unit as IR that analyses can trust, with its errors and its places.
#pragma once

#include "Analysis/Subject.h"
#include "Source/Finding.h"
#include "Source/SourceMap.h"
#include "Source/UnitSource.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace bufferlens {

/// All offsets are in the text of the `UnitSource`.
class ParsedUnit {
public:
  /// `isExplained` is true for an invalid op that a rule reports better.
  ParsedUnit(MLIRContext &context, UnitSource source,
             function_ref<bool(Operation *)> isExplained);
  ParsedUnit(const ParsedUnit &) = delete;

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
  void completeOpaqueOp(Operation *op);
  void attachSummaries(Block &block);
  void findOps(Block &block);

  UnitSource source;
  OwningOpRef<ModuleOp> root;
  SourceMap map;
  SmallVector<Operation *> ops;
  std::vector<Finding> errors;
  unsigned numExplained = 0;
};

} // namespace bufferlens
