#include "Preview/Audit.h"

#include "Buffers/Accesses.h"
#include "Buffers/BufferModel.h"
#include "Rules/Rule.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace bufferlens;

template <typename Effect>
static bool hasHeapEffect(Operation *op) {
  SmallVector<MemoryEffects::EffectInstance> effects;
  if (auto interface = dyn_cast<MemoryEffectOpInterface>(op))
    interface.getEffects(effects);
  return llvm::any_of(effects, [](const MemoryEffects::EffectInstance &effect) {
    return isa<Effect>(effect.getEffect()) && effect.getValue() &&
           isa<BaseMemRefType>(effect.getValue().getType()) &&
           !isa<SideEffects::AutomaticAllocationScopeResource>(
               effect.getResource());
  });
}

Counts bufferlens::countBufferOps(ArrayRef<Operation *> ops) {
  Counts counts;
  for (Operation *outer : ops) {
    outer->walk([&](Operation *op) {
      bool isClone = isa<bufferization::CloneOp>(op);
      counts.clones += isClone;
      counts.allocations +=
          !isClone && hasHeapEffect<MemoryEffects::Allocate>(op);
      counts.copies += !isClone && copiesBuffer(op);
      counts.deallocs += isa<bufferization::DeallocOp>(op) ||
                         hasHeapEffect<MemoryEffects::Free>(op);
    });
  }
  return counts;
}

/// The ops of a subject must share a block.
static std::vector<Subject> groupByBlock(Operation *root,
                                         ArrayRef<Operation *> ops) {
  llvm::MapVector<Block *, SmallVector<Operation *>> siblings;
  for (Operation *op : ops)
    siblings[op->getBlock()].push_back(op);
  std::vector<Subject> subjects;
  for (auto &[block, group] : siblings)
    subjects.push_back({root, group});
  return subjects;
}

StepMemory bufferlens::measureMemory(Operation *root,
                                     ArrayRef<Operation *> ops) {
  StepMemory memory;
  for (const Subject &subject : groupByBlock(root, ops)) {
    BufferModel model(subject);
    for (FunctionModel *function : model.getFunctions())
      memory.include({findPeak(function->trace).amount,
                      findLargestFrame(function->trace).amount});
  }
  return memory;
}

static std::vector<Report>
reportFaults(Operation *root, ArrayRef<Operation *> ops,
             const CheckOptions &options,
             function_ref<std::string(Value)> getName) {
  std::vector<Report> faults;
  for (Subject &subject : groupByBlock(root, ops)) {
    subject.options = options;
    subject.getName = getName;
    RuleContext context(subject);
    // A write after a clone does harm only if a later pass makes the two alias.
    for (const Rule *rule : getRules())
      if (rule == &kLeak ||
          (rule->category == Category::Fault && rule != &kWriteAfterClone))
        rule->check(context);
    llvm::copy_if(context.getReports(), std::back_inserter(faults),
                  [](const Report &report) {
                    return report.severity <= Severity::Warning;
                  });
  }
  return faults;
}

size_t bufferlens::countFaults(ModuleOp module) {
  auto ops = llvm::to_vector(llvm::make_pointer_range(*module.getBody()));
  return reportFaults(module, ops, {.deallocation = Deallocation::Pipeline},
                      [](Value) { return "%value"; })
      .size();
}

std::vector<Fault> FaultHistory::takeLeaks(bool isLowered) {
  std::vector<Fault> faults;
  bool isTold = false;
  for (auto &[kind, fault] : std::exchange(leaks, {})) {
    if (freeing.contains(kind.second)) {
      faults.push_back(std::move(fault));
    } else if (isLowered && !std::exchange(isTold, true)) {
      fault.message =
          "buffers are allocated, and the pipeline lowers them but never frees "
          "them; add 'buffer-deallocation-pipeline' before the lowering";
      faults.push_back(std::move(fault));
    }
  }
  return faults;
}

std::vector<Fault> FaultHistory::findNew(StringRef pass, Operation *root,
                                         ArrayRef<Operation *> ops) {
  size_t llvmCalls = 0;
  for (Operation *outer : ops)
    outer->walk([&](Operation *op) {
      llvmCalls += op->getName().getStringRef() == "llvm.call";
      if (isa<bufferization::DeallocOp>(op) ||
          (!isa<memref::ReallocOp>(op) &&
           hasHeapEffect<MemoryEffects::Free>(op)))
        freeing.insert(provenance.get(op).function);
    });

  std::map<Kind, size_t> previousCounts = std::exchange(lastCounts, {});
  std::vector<std::pair<Kind, Fault>> found;
  std::set<std::pair<Kind, SourceLine>> present;
  for (const Report &report : reportFaults(
           root, ops,
           {.deallocation = Deallocation::Manual, .stackLimit = stackLimit},
           [&](Value value) { return names.getUse(value); })) {
    const Identity &identity = provenance.get(report.op);
    Kind kind = {report.rule->name, identity.function};
    ++lastCounts[kind];
    present.emplace(kind, identity.line);
    found.push_back(
        {kind, {pass.str(), kind.first.str(), report.message, identity.line}});
  }

  // A leak that is gone was freed, unless its allocation is now a call of
  // malloc.
  std::vector<Fault> faults;
  if (std::exchange(lastLlvmCalls, llvmCalls) < llvmCalls &&
      countBufferOps(ops).allocations == 0)
    faults = takeLeaks(/*isLowered=*/true);
  std::erase_if(leaks, [&](const auto &leak) {
    bool isGone = !present.contains({leak.first, leak.second.line});
    if (isGone)
      known[leak.first].erase(leak.second.line);
    return isGone;
  });

  // An old error may move to another line, or be unrolled into several.
  for (auto &[kind, fault] : found) {
    if (!known[kind].insert(fault.line).second ||
        lastCounts[kind] <= previousCounts[kind] || pass.empty())
      continue;
    if (kind.first == kLeak.name)
      leaks.emplace_back(kind, std::move(fault));
    else
      faults.push_back(std::move(fault));
  }
  return faults;
}
