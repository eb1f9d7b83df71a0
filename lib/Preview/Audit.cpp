#include "Preview/Audit.h"

#include "Buffers/Accesses.h"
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

static bool isFault(const Report &report) {
  return report.severity <= Severity::Warning &&
         report.rule->category == Category::Fault;
}

static std::vector<Report>
findFaults(Operation *root, ArrayRef<Operation *> ops,
           function_ref<std::string(Value)> getName) {
  if (countBufferOps(root).deallocs == 0)
    return {};
  llvm::MapVector<Block *, SmallVector<Operation *>> siblings;
  for (Operation *op : ops)
    siblings[op->getBlock()].push_back(op);
  std::vector<Report> faults;
  for (auto &[block, group] : siblings) {
    Subject subject = {root, group, {}, getName};
    RuleContext context(subject);
    context.run(Stage::Buffers);
    llvm::copy_if(context.getReports(), std::back_inserter(faults), isFault);
  }
  return faults;
}

size_t bufferlens::countFaults(ModuleOp module) {
  auto ops = llvm::to_vector(llvm::make_pointer_range(*module.getBody()));
  return findFaults(module, ops, [](Value) { return "%value"; }).size();
}

std::vector<Fault> FaultHistory::findNew(Operation *root,
                                         ArrayRef<Operation *> ops) {
  std::map<Kind, size_t> previousCounts = std::exchange(lastCounts, {});
  std::vector<std::pair<Kind, Fault>> found;
  for (const Report &report : findFaults(
           root, ops, [&](Value value) { return names.getUse(value); })) {
    const Identity &identity = provenance.get(report.op);
    Kind kind = {report.rule->name, identity.function};
    ++lastCounts[kind];
    found.push_back(
        {kind, {"", kind.first.str(), report.message, identity.line}});
  }

  // An old error may move to another line, or be unrolled into several.
  std::vector<Fault> faults;
  for (auto &[kind, fault] : found)
    if (known[kind].insert(fault.line).second &&
        lastCounts[kind] > previousCounts[kind])
      faults.push_back(std::move(fault));
  return faults;
}
