#include "Rules/Waste/MemoryPlan.h"

using namespace bufferlens;

/// A saving is a warning if it is this share of the peak, and this many bytes.
static constexpr uint64_t kWarningShare = 4;
static constexpr uint64_t kWarningBytes = 1 << 20;

static void check(RuleContext &context) {
  for (const MemoryPlan &plan : context.getAnalysis<MemoryPlans>()) {
    if (!plan.fix)
      continue;
    Report &report = context.report(kExcessMemory, plan.function,
                                    describeSavings(plan.before, plan.after));
    uint64_t peak = plan.before.peak.amount.bytes;
    uint64_t saved = peak - std::min(peak, plan.after.peak.amount.bytes);
    if (saved < kWarningBytes || saved < peak / kWarningShare)
      report.severity = Severity::Information;
    if (saved != 0)
      report.note(plan.before.peak.op, "the peak is here");
    report.fix = plan.fix;
  }
}

const Rule bufferlens::kExcessMemory = {
    .name = "excess-memory",
    .category = Category::Waste,
    .summary = "A function could do with less memory, or fewer allocations or "
               "copies.",
    .explanation = R"(
This sums up `late-dealloc`, `reusable-buffer`, `alloc-in-loop`, `dead-write` and
`copy-into-destination`, which are hints. The text output of `check` shows the sum
in their place. It is a warning if the peak would fall by a quarter and by 1 MiB,
and otherwise information. Each op counts once, however often it runs.

The fix applies the safe fixes of those rules, and all that they make possible in
turn, as one edit. It leaves out a rule that is off, and an op on which an ignore
comment silences it. The peak never rises.
)",
    .example = R"(
!big = memref<1024x1024xf32>
func.func @layers(%in: !big, %out: !big) {
  %a = memref.alloc() : !big
  linalg.exp ins(%in : !big) outs(%a : !big)
  %b = memref.alloc() : !big
  linalg.tanh ins(%a : !big) outs(%b : !big)
  linalg.log ins(%b : !big) outs(%out : !big)
  memref.dealloc %a : !big
  memref.dealloc %b : !big
  return
}
)",
    .check = check,
    .isSlow = true,
};
