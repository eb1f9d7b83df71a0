// Runs One-Shot Bufferize, a step at a time, on a copy of one function.
#pragma once

#include "Parse/Subject.h"

#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/IRMapping.h"

namespace bufferlens {

/// True if the op takes, gives or binds a tensor.
bool touchesTensors(Operation *op);
/// True if the op, or one inside it, does.
bool holdsTensors(Operation *op);

/// Why One-Shot Bufferize would stop.
struct Refusal {
  /// In the source; it may lie in a callee.
  Operation *op = nullptr;
  std::string reason;
};

/// Holds a module with copies of a function and of the symbols that it needs.
/// MLIR's diagnostics are swallowed while it lives.
class OneShotRun {
public:
  OneShotRun(func::FuncOp function, const OneShotOptions &options);

  /// False if what One-Shot does here depends on something that cannot be seen,
  /// such as an unknown op. Nothing below may then be called.
  bool isPredictable() const { return predictable; }
  /// The ops of the source that One-Shot cannot bufferize and must.
  ArrayRef<Operation *> getUnsupportedOps() const { return unsupported; }

  /// The steps, in order. So that one fault does not hide the rest, `analyze`
  /// lets loops yield new buffers and takes every `to_tensor` as `restrict`.
  void eliminateEmptyTensors();
  LogicalResult analyze();
  LogicalResult insertCopies();
  LogicalResult bufferize();
  /// Why the last step failed.
  const Refusal &getRefusal() const { return refusal; }

  /// After `bufferize`: the source's `to_buffer` ops that had to copy, since
  /// the tensor's buffer may not have the layout of their result.
  ArrayRef<Operation *> getLayoutCopies() const { return layoutCopies; }

  /// Valid from `analyze` until `insertCopies`.
  bufferization::OneShotAnalysisState &getState() { return *state; }
  ModuleOp getModule() { return *module; }
  func::FuncOp getFunction() { return copy; }
  /// Leads from the source to the copy.
  IRMapping &getMapping() { return mapping; }

  /// The op of the source that an op of the copy is, or was made from.
  Operation *getSource(Operation *op) const { return getSource(op->getLoc()); }
  /// These take only what was copied, and only before `bufferize`.
  Value getSource(Value value) const;
  OpOperand *getSource(OpOperand *operand) const;
  /// The place of an op's source in a walk of the source.
  static unsigned getOrder(Operation *op);

private:
  void inspect(Operation *symbol);
  Operation *getSource(Location location) const;

  bufferization::OneShotBufferizationOptions options;
  bool predictable = true;
  SmallVector<Operation *> unsupported;
  SmallVector<Operation *> layoutCopies;
  /// An op of the copy has the index of its source here as its line number.
  std::vector<Operation *> sources;
  OwningOpRef<ModuleOp> module;
  func::FuncOp copy;
  IRMapping mapping;
  std::optional<bufferization::OneShotAnalysisState> state;
  bufferization::BufferizationState symbols;
  Refusal refusal;
  ScopedDiagnosticHandler handler;
};

} // namespace bufferlens
