#include "Memory/Accuracy.h"

#include "Buffers/Tracer.h"
#include "Parse/OpaqueForm.h"

#include "mlir/Interfaces/ControlFlowInterfaces.h"

using namespace bufferlens;

/// Whether the op may make memory that the trace has no allocation for: behind
/// a pointer, as in lowered code, or without saying so.
static bool mayAllocateUnseen(Operation *op) {
  if (op->getName().getStringRef() == kOpaqueOpName)
    return true;
  bool mayAllocate = !op->isRegistered() || isa<CallOpInterface>(op) ||
                     hasEffect<MemoryEffects::Allocate>(op);
  if (!mayAllocate)
    return false;
  // The trace knows what a call's memrefs are, unless it says that it does not.
  bool isTraced = op->isRegistered();
  return llvm::any_of(op->getResultTypes(), [&](Type type) {
    return isa<BaseMemRefType>(type)
               ? !isTraced
               : !isPlainData(type) && !isToken(type) && !isa<TensorType>(type);
  });
}

static Operation *findUnseenAllocation(const Trace &trace) {
  for (const Buffer &buffer : llvm::drop_begin(trace.buffers)) {
    Operation *maker = buffer.origin.getDefiningOp();
    if (maker && buffer.storage == Storage::Unknown &&
        !isa<MemoryEffectOpInterface, RegionBranchOpInterface>(maker))
      return maker;
  }
  Operation *found = nullptr;
  trace.body->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!mayAllocateUnseen(op))
      return WalkResult::advance();
    found = op;
    return WalkResult::interrupt();
  });
  return found;
}

static std::string describeUnseenAllocation(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (name == kOpaqueOpName)
    return "an op that could not be read may allocate";
  if (op->getName().getDialectNamespace() == "llvm")
    return "it is lowered to LLVM, and memory behind pointers is not counted";
  return ("what '" + name + "' may allocate is not counted").str();
}

static bool allocatesInParallel(const Trace &trace) {
  return llvm::any_of(trace.events, [&](const Event &event) {
    if (event.action != Action::Allocate)
      return false;
    for (unsigned run = event.loopRun; run; run = trace.loopRuns[run].parent)
      if (trace.loopRuns[run].parallelOp)
        return true;
    return false;
  });
}

void bufferlens::assessAccuracy(FunctionMemory &memory, const Trace &trace,
                                const Peak &peak) {
  if (!trace.isComplete())
    memory.addNote(Accuracy::Unknown,
                   "the function is too complex to follow to its end");
  else if (trace.hasUnsettledLoop)
    memory.addNote(Accuracy::Unknown,
                   "later iterations of a loop may take paths that are not "
                   "followed");
  else if (!peak.isExact)
    memory.addNote(Accuracy::AtMost,
                   "there are too many paths, so the peak is an upper bound");

  if (Operation *op = findUnseenAllocation(trace))
    memory.addNote(Accuracy::Unknown, describeUnseenAllocation(op));
  if (allocatesInParallel(trace))
    memory.addNote(Accuracy::Exact, "iterations that may run in parallel are "
                                    "counted one at a time");

  for (const BufferLife &buffer : memory.buffers)
    if (buffer.numAtPeak && buffer.fate == BufferLife::Fate::Escapes &&
        !buffer.events.empty() && buffer.events.front().moment < memory.peak)
      return memory.addNote(Accuracy::AtMost,
                            buffer.name +
                                " escapes, and may be freed before the peak");
}
