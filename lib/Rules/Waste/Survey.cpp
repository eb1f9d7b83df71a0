#include "Rules/Waste/Survey.h"

using namespace bufferlens;

Report *Survey::offer(const Rule &rule, Operation *op, const Twine &message,
                      Fix fix) {
  fix.keepsBehavior = true;
  // What the plan has added answers to the comments on the function.
  Operation *written = draft ? draft->getOriginal(op) : op;
  if (failed(fix.assumeOpsAreKnown()) || (draft && !fix.isSafe()) ||
      context.isSilenced(rule, written ? written : function))
    return nullptr;
  Report &report =
      reports.emplace_back(Report{&rule, op, rule.severity, message.str()});
  report.fix = std::make_shared<Fix>(std::move(fix));
  return &report;
}

void Survey::claim(Fix &fix, const LiveRange &range, Need need) const {
  for (BufferId buffer : range.buffers)
    bufferlens::claim(fix, trace, buffer, need);
}

bool Survey::hasFaults() const {
  const FunctionModel &written =
      *context.getAnalysis<BufferModel>().lookup(function);
  return !written.outOfBounds.empty() || !written.uninitializedReads.empty() ||
         llvm::any_of(written.faults, [](const MemoryFault &fault) {
           return fault.kind != MemoryFault::Leak;
         });
}

const LiveBytes &Survey::getLiveBytes() {
  if (!live)
    live = countLiveBytes(model.trace);
  return *live;
}

Headroom Survey::getHeadroom(uint64_t allowedPeak, bool everywhere) {
  return {trace, ranges, getLiveBytes(),
          std::max(allowedPeak, getLiveBytes().peak.amount.bytes), everywhere};
}

Operation *Survey::lookUpSymbol(SymbolRefAttr name) const {
  return context.getAnalysis<BufferModel>().lookUpSymbol(function, name);
}
