// What the bufferization rules share: plans, notes, and trials of fixes.
#pragma once

#include "Rules/Rule.h"
#include "Tensors/TensorPlan.h"

namespace bufferlens {

/// A fix that is worth offering if it leaves some operands in place.
struct Candidate {
  std::shared_ptr<Fix> fix;
  SmallVector<OpOperand *> inPlace;
};

class TensorFunction {
public:
  TensorFunction(func::FuncOp function, const OneShotOptions &options);

  const TensorPlan &getPlan() const { return plan; }

  /// The first candidate after which a new analysis finds nothing wrong with
  /// `operand`, and nothing worse elsewhere. Trials are rationed by their cost,
  /// so a function with many findings may get fixes only for the first.
  std::shared_ptr<Fix> chooseFix(OpOperand *operand,
                                 ArrayRef<std::optional<Fix>> candidates);

  /// The candidates that new analyses find to work, and to add no copy or
  /// allocation. They are tried together, and apart only where that fails.
  std::vector<Candidate> confirm(ArrayRef<Candidate> candidates);

  /// True if, after `--eliminate-empty-tensors`, the source of a subset
  /// insertion is computed in its destination.
  bool isCuredByEliminatingEmptyTensors(OpOperand *operand);

private:
  void confirmTogether(ArrayRef<const Candidate *> batch, uint64_t &runsLeft,
                       DenseSet<const Fix *> &confirmed);

  func::FuncOp function;
  const OneShotOptions &options;
  TensorPlan plan;
  std::optional<TensorPlan> planWithoutEmptyTensors;
  uint64_t trialsLeft;
};

/// The subject's functions that hold tensors, for `RuleContext::getAnalysis`.
struct TensorFunctions : std::deque<TensorFunction> {
  explicit TensorFunctions(const Subject &subject);
};

/// Adds the notes that lead from an out-of-place operand to its cause.
void noteConflict(const RuleContext &context, Report &report,
                  const TensorConflict &conflict);

} // namespace bufferlens
