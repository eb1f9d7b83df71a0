#include "Preview/Audit.h"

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

static bool isBufferCopy(Operation *op) {
  return isa<memref::CopyOp>(op) ||
         (op->getName().getStringRef() == "linalg.copy" &&
          op->getNumResults() == 0);
}

Counts bufferlens::countBufferOps(ArrayRef<Operation *> ops) {
  Counts counts;
  for (Operation *outer : ops) {
    outer->walk([&](Operation *op) {
      bool isClone = isa<bufferization::CloneOp>(op);
      counts.clones += isClone;
      counts.allocations +=
          !isClone && hasHeapEffect<MemoryEffects::Allocate>(op);
      counts.copies += isBufferCopy(op);
      counts.deallocs += isa<bufferization::DeallocOp>(op) ||
                         hasHeapEffect<MemoryEffects::Free>(op);
    });
  }
  return counts;
}

static bool isFault(const Report &report) {
  StringRef rule = report.rule->name;
  return report.severity <= Severity::Warning &&
         (rule == "use-after-free" || rule == "double-free" ||
          rule == "invalid-free");
}

std::vector<Fault> FaultFinder::findNew(Operation *root,
                                        ArrayRef<Operation *> ops) {
  std::map<Kind, size_t> previousCounts = std::exchange(lastCounts, {});
  if (countBufferOps(root).deallocs == 0)
    return {};

  llvm::MapVector<Block *, SmallVector<Operation *>> siblings;
  for (Operation *op : ops)
    siblings[op->getBlock()].push_back(op);
  std::vector<std::pair<Kind, Fault>> found;
  for (auto &[block, group] : siblings) {
    Subject subject = {
        root, group, {}, [&](Value value) { return names.getUse(value); }};
    RuleContext context(subject);
    context.run(Stage::Buffers);
    for (Report &report : llvm::make_filter_range(context.reports, isFault)) {
      const Identity &identity = provenance.get(report.op);
      Kind kind = {report.rule->name, identity.function};
      ++lastCounts[kind];
      found.push_back(
          {kind, {"", kind.first.str(), report.message, identity.line}});
    }
  }

  // An old error may move to another line, or be unrolled into several.
  std::vector<Fault> faults;
  for (auto &[kind, fault] : found)
    if (known[kind].insert(fault.line).second &&
        lastCounts[kind] > previousCounts[kind])
      faults.push_back(std::move(fault));
  return faults;
}
