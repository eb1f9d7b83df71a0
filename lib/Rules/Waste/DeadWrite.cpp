// A write that no read can see goes:
//
//   linalg.fill ins(%v) outs(%pad)
//   memref.copy %src, %pad            =>    memref.copy %src, %pad
//
// The op writes one buffer and does nothing else. Either later ops of its block
// surely write all those elements before anything that may show them is read,
// or the buffer is the function's own, and no read of it can follow at all.
#include "Buffers/Accesses.h"
#include "Buffers/Order.h"
#include "Buffers/Views.h"
#include "Rules/Waste/MemoryPlan.h"
#include "Rules/Waste/Survey.h"

using namespace bufferlens;

/// How many later reads, and writes, are compared with one write.
static constexpr unsigned kMaxCompared = 24;

namespace {
class DeadWriteFinder {
public:
  explicit DeadWriteFinder(Survey &survey)
      : survey(survey), trace(survey.trace) {}

  void check(Operation *op);

private:
  bool canSee(const Event &read, const Event &write) const;
  bool isNeverRead(const Event &write);
  const Event *findOverwrite(const Event &write);

  Survey &survey;
  const Trace &trace;
  /// The ops that the plan has removed, whose reads no longer count.
  DenseSet<Operation *> removed;
};
} // namespace

bool DeadWriteFinder::canSee(const Event &read, const Event &write) const {
  return read.op != write.op && !removed.contains(read.op) &&
         (read.buffer != write.buffer ||
          !getAccess(read).elements.isDisjointFrom(getAccess(write).elements));
}

bool DeadWriteFinder::isNeverRead(const Event &write) {
  const Buffer &buffer = trace.buffers[write.buffer];
  auto id = static_cast<EventId>(&write - trace.events.data());
  OrderSearch search(trace);
  return buffer.isLocal() && !buffer.isCarried &&
         !search.find(
             {.firsts = id,
              .seconds = survey.families.getFamily(write.buffer).reads},
             [&](const OrderSearch::Pair &pair) {
               return canSee(pair.second, write);
             }) &&
         !search.isSpent();
}

/// The last of the later writes that together cover this one, or null.
const Event *DeadWriteFinder::findOverwrite(const Event &write) {
  OrderSearch search(trace);
  unsigned firstRead = ~0U;
  for (auto [count, id] : llvm::enumerate(search.since(
           survey.families.getFamily(write.buffer).reads, write.time))) {
    if (count == kMaxCompared || canSee(trace.events[id], write)) {
      firstRead = trace.events[id].time;
      break;
    }
  }
  Elements written = getAccess(write).elements;
  SmallVector<Elements> pieces;
  int64_t covered = 0;
  for (EventId id :
       search.since(trace.buffers[write.buffer].timeline.writes, write.time)
           .take_front(kMaxCompared)) {
    const Event &later = trace.events[id];
    if (later.time >= firstRead)
      break;
    if (later.op->getBlock() != write.op->getBlock() ||
        !write.op->isBeforeInBlock(later.op) ||
        !write.when.implies(later.when) || removed.contains(later.op) ||
        accessesInBody(trace, later.op))
      continue;
    if (overwrites(trace, later, write))
      return &later;
    Access piece = getAccess(later);
    if (!piece.isExact || !piece.elements.count() ||
        !written.contains(piece.elements) ||
        !llvm::all_of(pieces, [&](auto &other) {
          return other.isDisjointFrom(piece.elements);
        }))
      continue;
    covered += *pieces.emplace_back(piece.elements).count();
    if (covered == written.count())
      return &later;
  }
  return nullptr;
}

void DeadWriteFinder::check(Operation *op) {
  if (!isPlainWrite(op))
    return;
  Fix fix{"remove the write"};
  const Event *overwrite = nullptr;
  Value written;
  for (EventId id : trace.getEvents(op)) {
    const Event &event = trace.events[id];
    const Buffer &buffer = trace.buffers[event.buffer];
    // An access of a freed or undefined buffer has a fault to show.
    if (buffer.isFaulty || event.action == Action::Escape)
      return;
    if (event.action != Action::Write)
      continue;
    if (!buffer.isFixable() || event.buffer == Trace::kElsewhere)
      return;
    written = event.value;
    if (isNeverRead(event))
      claim(fix, trace, event.buffer, Need::Changes,
            {.first = getStartOfRepetition(trace, event, 0)});
    else if ((overwrite = findOverwrite(event)))
      claim(fix, trace, event.buffer, Need::Changes,
            {event.time, overwrite->time});
    else
      return;
    assumeNoOtherThread(fix, trace, event.buffer, event);
  }
  if (!written)
    return;
  fix.rewrite.erase(op);
  std::string name = survey.quote(written);
  Report *report = survey.offer(
      kDeadWrite, op,
      "what is written to " + name +
          (overwrite ? " is overwritten unread" : " is never read"),
      std::move(fix));
  if (!report)
    return;
  report->unnecessary = true;
  if (overwrite)
    report->note(overwrite->op, name + " is overwritten here");
  if (survey.isPlanning())
    removed.insert(op);
}

void bufferlens::findDeadWrites(Survey &survey) {
  DeadWriteFinder finder(survey);
  DenseSet<Operation *> done;
  // Backwards, so that a plan removes a whole chain that leads nowhere.
  for (const Event &event : llvm::reverse(survey.trace.events))
    if (event.action == Action::Write && done.insert(event.op).second)
      finder.check(event.op);
}

void bufferlens::findEmptiedBuffers(Survey &survey) {
  for (const LiveRange &range : survey.ranges.getAll()) {
    if (!range.uses.empty() || range.isMerged ||
        !isa<memref::AllocOp>(range.getAllocation()))
      continue;
    SmallVector<Operation *> erased{range.getAllocation()};
    llvm::append_range(
        erased, llvm::concat<Operation *const>(range.views, range.frees));
    Fix fix;
    survey.claim(fix, range);
    eraseOps(fix.rewrite, erased);
    survey.offer(kUnusedAlloc, range.getAllocation(), "", std::move(fix));
  }
}

const Rule bufferlens::kDeadWrite = {
    .name = "dead-write",
    .category = Category::Waste,
    .severity = Severity::Hint,
    .summary = "What an op writes is overwritten, or freed, unread.",
    .explanation = R"(
Such a write wastes time, and keeps its buffer and its inputs alive. It may also
mean that a later op reads the wrong buffer.

The rule compares elements, so a write is dead if several later ones cover it
between them, or only other parts of the buffer are read. A masked write covers
nothing. It is silent on an op that has another effect or a used result, and on
the last write to an argument or a global.

The fix removes the op.
)",
    .example = R"(
func.func @cleared_in_vain(%zero: f32, %in: memref<64xf32>, %out: memref<64xf32>) {
  %t = memref.alloca() : memref<64xf32>
  linalg.fill ins(%zero : f32) outs(%t : memref<64xf32>)
  linalg.exp ins(%in : memref<64xf32>) outs(%t : memref<64xf32>)
  linalg.add ins(%t, %in : memref<64xf32>, memref<64xf32>) outs(%out : memref<64xf32>)
  return
}
)",
    .check = reportSavings<kDeadWrite>,
    .isSlow = true,
};
