#include "Rules/Bufferization/TensorFunction.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SubsetOpInterface.h"

#include "Rewrite/Compatibility.h"
#include "Rules/Bufferization/TensorFixes.h"

using namespace bufferlens;

/// For all the trials in one function: about a second.
static constexpr uint64_t kTrialEffort = 6'000'000;
static constexpr uint64_t kMaxTrials = 48;
/// However large the function is.
static constexpr uint64_t kMinBatchTrials = 4;
static constexpr unsigned kMaxReadsNoted = 3;

template <typename Predicate>
static bool holds(Operation *root, Predicate matches) {
  return root
      ->walk([&](Operation *op) {
        return matches(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

TensorFunctions::TensorFunctions(const Subject &subject) {
  for (Operation *op : subject.ops)
    op->walk<WalkOrder::PreOrder>([&](Operation *nested) {
      auto function = dyn_cast<func::FuncOp>(nested);
      if (function && holdsTensors(function))
        emplace_back(function, subject.options.oneShot);
      return nested->hasTrait<OpTrait::SymbolTable>() ? WalkResult::advance()
                                                      : WalkResult::skip();
    });
}

TensorFunction::TensorFunction(func::FuncOp function,
                               const OneShotOptions &options)
    : function(function), options(options),
      plan(planBufferization(function, options)),
      trialsLeft(std::min(kMaxTrials, kTrialEffort / (plan.effort + 1))) {}

static bool isCured(OpOperand *operand, const TensorPlan &before,
                    const TensorPlan &after) {
  return after.analyzed && !after.copies(operand) &&
         !after.yields.contains(operand) &&
         after.yields.size() <= before.yields.size() &&
         after.countCopies() + before.copies(operand) <= before.countCopies();
}

std::shared_ptr<Fix>
TensorFunction::chooseFix(OpOperand *operand,
                          ArrayRef<std::optional<Fix>> candidates) {
  for (const std::optional<Fix> &fix : candidates) {
    if (!fix || !trialsLeft)
      continue;
    --trialsLeft;
    TensorPlan after =
        planBufferization(function, options, [&](OneShotRun &run) {
          fix->rewrite.apply(run.getMapping());
        });
    if (!isCured(operand, plan, after))
      continue;
    auto chosen = std::make_shared<Fix>(*fix);
    if (chosen->keepsBehavior)
      chosen->assume(findMemorySharedWithTensors(function));
    return chosen;
  }
  return nullptr;
}

void TensorFunction::confirmTogether(ArrayRef<const Candidate *> batch,
                                     uint64_t &runsLeft,
                                     DenseSet<const Fix *> &confirmed) {
  if (batch.empty() || !runsLeft)
    return;
  --runsLeft;
  Rewrite all;
  for (const Candidate *candidate : batch)
    all.append(candidate->fix->rewrite);
  TensorPlan after = planBufferization(
      function, options, [&](OneShotRun &run) { all.apply(run.getMapping()); });

  SmallVector<const Candidate *> working;
  size_t numCured = 0;
  for (const Candidate *candidate : batch) {
    if (llvm::any_of(candidate->inPlace, [&](OpOperand *operand) {
          return after.outOfPlace.contains(operand);
        }))
      continue;
    working.push_back(candidate);
    numCured += llvm::count_if(candidate->inPlace, [&](OpOperand *operand) {
      return plan.copies(operand);
    });
  }
  if (working.size() < batch.size())
    return confirmTogether(working, runsLeft, confirmed);
  if (after.analyzed && !after.outOfPlace.contains(nullptr) &&
      after.yields.size() <= plan.yields.size() &&
      after.outOfPlace.size() <= plan.outOfPlace.size() &&
      after.subsetCopies.size() <= plan.subsetCopies.size() &&
      after.countCopies() + numCured <= plan.countCopies()) {
    for (const Candidate *candidate : batch)
      confirmed.insert(candidate->fix.get());
  } else if (size_t half = batch.size() / 2) {
    confirmTogether(batch.take_front(half), runsLeft, confirmed);
    confirmTogether(batch.drop_front(half), runsLeft, confirmed);
  }
}

std::vector<Candidate> TensorFunction::confirm(ArrayRef<Candidate> candidates) {
  // These fixes trade one buffer for another, which must be in the same memory.
  if (candidates.empty() || holds(function, [](Operation *op) {
        auto allocation = dyn_cast<bufferization::AllocTensorOp>(op);
        return allocation && allocation.getMemorySpace();
      }))
    return {};
  uint64_t runsLeft = std::max(kMinBatchTrials, trialsLeft);
  llvm::MapVector<const Fix *, const Candidate *> untried;
  for (const Candidate &candidate : candidates)
    untried[candidate.fix.get()] = &candidate;
  DenseSet<const Fix *> confirmed;
  while (!untried.empty() && runsLeft) {
    SmallVector<const Candidate *> batch;
    for (const Fix *fix :
         selectCompatible(llvm::to_vector(llvm::make_first_range(untried))))
      batch.push_back(std::exchange(untried[fix], nullptr));
    untried.remove_if([](const auto &entry) { return !entry.second; });
    confirmTogether(batch, runsLeft, confirmed);
  }

  Assumption shared = findMemorySharedWithTensors(function);
  std::vector<Candidate> result;
  for (const Candidate &candidate : candidates)
    if (confirmed.contains(candidate.fix.get()))
      result.emplace_back(candidate).fix->assume(shared);
  return result;
}

bool TensorFunction::isCuredByEliminatingEmptyTensors(OpOperand *operand) {
  if (!planWithoutEmptyTensors) {
    planWithoutEmptyTensors.emplace();
    if (plan.effort < kTrialEffort &&
        holds(function, llvm::IsaPred<tensor::EmptyOp>) &&
        holds(function, llvm::IsaPred<SubsetInsertionOpInterface>))
      planWithoutEmptyTensors =
          planBufferization(function, options, [](OneShotRun &run) {
            run.eliminateEmptyTensors();
          });
  }
  return isCured(operand, plan, *planWithoutEmptyTensors) &&
         !planWithoutEmptyTensors->subsetCopies.contains(operand);
}

static StringRef explainReadOnly(Value value, const OneShotOptions &options) {
  Operation *op = value.getDefiningOp();
  if (op && op->hasTrait<OpTrait::ConstantLike>())
    return "is a constant, so its buffer is read-only";
  if (isa_and_present<bufferization::ToTensorOp>(op))
    return "is read-only, since its 'to_tensor' is not 'writable'";
  if (!op && isa<func::FuncOp>(value.getParentRegion()->getParentOp()))
    return options.functionBoundaries
               ? "is read-only, by 'bufferization.writable = false'"
               : "is read-only, as every argument is without "
                 "'bufferize-function-boundaries'";
  return "is read-only, since One-Shot does not know that it may be written";
}

/// Notes each slice, cast or reshape by which a use reaches `origin`.
static void noteViews(const RuleContext &context, Report &report,
                      OpOperand *use, Value origin) {
  for (Value value = use->get(); value != origin;) {
    Operation *view = value.getDefiningOp();
    if (!view || !view->getNumOperands() || view->getNumRegions() ||
        !isa<TensorType>(view->getOperand(0).getType()) ||
        llvm::count_if(view->getOperandTypes(), llvm::IsaPred<TensorType>) >
            1 ||
        isa<DestinationStyleOpInterface, CallOpInterface>(view) ||
        llvm::is_contained(llvm::make_first_range(report.notes),
                           Report::Anchor(view)))
      return;
    report.note(
        view, context.quote(value) + " is a " +
                  (isa<SubsetExtractionOpInterface>(view) ? "slice" : "view") +
                  " of " + context.quote(view->getOperand(0)));
    value = view->getOperand(0);
  }
}

void bufferlens::noteConflict(const RuleContext &context, Report &report,
                              const TensorConflict &conflict) {
  if (!conflict.write)
    return;
  Operation *writer = conflict.write->getOwner();
  if (conflict.readOnly) {
    report.note(conflict.readOnly,
                context.quote(conflict.readOnly) + " " +
                    explainReadOnly(conflict.readOnly,
                                    context.getSubject().options.oneShot));
    noteViews(context, report, conflict.write, conflict.readOnly);
  } else if (conflict.parallelLoop) {
    report.note(conflict.parallelLoop,
                "the iterations of this loop run in parallel");
  }
  if (!conflict.definition) {
    if (writer != report.op)
      report.note(writer,
                  context.quote(conflict.write->get()) + " is written here");
    return;
  }

  std::string defined = context.quote(conflict.definition);
  report.note(conflict.definition, defined + " is defined here");
  noteViews(context, report, conflict.write, conflict.definition);
  report.note(writer,
              "in place, this " +
                  Twine(isa<LoopLikeOpInterface>(writer) ? "loop" : "write") +
                  " would overwrite " + defined);
  Operation *previous = nullptr;
  for (OpOperand *read : ArrayRef(conflict.reads).take_front(kMaxReadsNoted)) {
    if (std::exchange(previous, read->getOwner()) == read->getOwner())
      continue;
    noteViews(context, report, read, conflict.definition);
    bool isFirst = read == conflict.reads.front();
    report.note(read->getOwner(), context.quote(read->get()) + " is read here" +
                                      (isFirst && conflict.readsInNextIteration
                                           ? " again, in another iteration"
                                           : ", and needs the old contents"));
  }
}
