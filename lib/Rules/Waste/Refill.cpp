// A copy of a buffer that holds one value everywhere is a fill:
//
//   linalg.fill ins(%v) outs(%zeros)
//   memref.copy %zeros, %acc           =>    linalg.fill ins(%v) outs(%acc)
//
// The source is a constant global with a splat value. Or a fill that dominates
// the copy covers all that it reads, and no write can come between the two.
#include "Buffers/Accesses.h"
#include "Buffers/Order.h"
#include "Buffers/Views.h"
#include "Rules/Waste/Survey.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace bufferlens;

/// The value of each element, if `source` is a view of a constant splat.
static TypedAttr findSplatConstant(Survey &survey, Value source) {
  auto get = stripViews(source, [](Operation *view) {
               return isModelled(view) && !isa<memref::ViewOp>(view);
             }).getDefiningOp<memref::GetGlobalOp>();
  auto global = dyn_cast_if_present<memref::GlobalOp>(
      get ? survey.lookUpSymbol(get.getNameAttr()) : nullptr);
  if (!global || !global->getDiscardableAttrDictionary().empty())
    return nullptr;
  auto splat =
      dyn_cast_if_present<SplatElementsAttr>(global.getConstantInitValue());
  return splat && splat.getElementType().isSignlessIntOrIndexOrFloat()
             ? dyn_cast<TypedAttr>(splat.getSplatValue<Attribute>())
             : nullptr;
}

/// The fill that gave the read all that it sees, or null.
static const Event *findFill(Survey &survey, const Event &read) {
  const Trace &trace = survey.trace;
  OrderSearch search(trace);
  ArrayRef<EventId> writes = survey.families.getFamily(read.buffer).writes;
  ArrayRef<EventId> earlier =
      writes.drop_back(search.since(writes, read.time - 1).size());
  if (earlier.empty() || !trace.buffers[read.buffer].isFixable())
    return nullptr;
  const Event &write = trace.events[earlier.back()];
  // Under another name, the buffer may hold what an earlier iteration filled
  // in. And the elements of two views of bytes need not line up.
  auto keepsElements = [](Operation *view) {
    return !isa<memref::ViewOp>(view);
  };
  if (stripViews(write.value, keepsElements) !=
      stripViews(read.value, keepsElements))
    return nullptr;
  if (write.buffer != read.buffer || write.when != write.reach ||
      !matchFill(write.op) ||
      getElementTypeOrSelf(write.value) != getElementTypeOrSelf(read.value) ||
      !survey.dominance.properlyDominates(write.op, read.op) ||
      !overwrites(trace, write, read))
    return nullptr;
  // A loop around the fill may be left in an earlier iteration, after a write
  // that the last one has not.
  unsigned begin = write.time;
  for (unsigned run = write.loopRun;
       run != 0 && trace.loopRuns[run].end <= read.time;
       run = trace.loopRuns[run].parent)
    begin = trace.loopRuns[run].begin;
  if (llvm::any_of(search.since(earlier, begin - 1),
                   [&](EventId id) { return trace.events[id].op != write.op; }))
    return nullptr;
  // Later iterations of a loop around the copy may see a write that follows it.
  ArrayRef<EventId> later = search.since(writes, write.time);
  const LoopRun *loop = findRepetition(trace, read, write.time);
  return !loop || later.empty() || trace.events[later.front()].time > loop->end
             ? &write
             : nullptr;
}

static void insertFill(Rewrite &rewrite, Operation *copy, ValueRef value) {
  rewrite.insert(Place::before(copy), {value, matchCopy(copy)->target->get()},
                 [](OpBuilder &builder, Location loc, ValueRange values) {
                   return linalg::FillOp::create(builder, loc, values[0],
                                                 values[1]);
                 });
  rewrite.erase(copy);
}

static void check(Survey &survey, Operation *copy,
                  const DenseMap<Attribute, Value> &constants) {
  const Trace &trace = survey.trace;
  auto [source, target] = *matchCopy(copy);
  TypedAttr splat = findSplatConstant(survey, source->get());
  Fix fix{"fill " + survey.quote(target->get()) + " instead (saves 1 copy)"};
  Operation *fill = nullptr;
  for (EventId id : trace.getEvents(copy)) {
    const Event &event = trace.events[id];
    if (trace.buffers[event.buffer].isFaulty ||
        trace.buffers[event.buffer].isOpaque)
      return;
    if (event.action != Action::Read || splat)
      continue;
    const Event *write = findFill(survey, event);
    if (!write || (fill && fill != write->op))
      return;
    fill = write->op;
    claim(fix, trace, event.buffer, Need::ReasonsAbout,
          {write->time, getEndOfRepetition(trace, event, write->time)});
    assumeNoOtherThread(fix, trace, event.buffer, event);
  }
  if (fill) {
    insertFill(fix.rewrite, copy, matchFill(fill));
  } else if (Value known = constants.lookup(splat);
             known && survey.dominance.properlyDominates(known, copy)) {
    insertFill(fix.rewrite, copy, known);
  } else if (splat) {
    auto build = [splat](OpBuilder &builder, Location loc, ValueRange) {
      return arith::ConstantOp::create(builder, loc, splat);
    };
    insertFill(fix.rewrite, copy,
               fix.rewrite.insert(Place::before(copy), {}, build, "splat"));
  } else {
    return;
  }
  std::string name = survey.quote(source->get());
  Report *report = survey.offer(
      kCopyIntoDestination, copy,
      name + " holds one value everywhere, so a fill can replace this copy",
      std::move(fix));
  if (report && fill)
    report->note(fill, name + " is filled here");
}

void bufferlens::findRefills(Survey &survey) {
  // A pipeline that is past Linalg might not lower a new fill.
  bool usesLinalg = false;
  SetVector<Operation *> copies;
  for (const Event &event : survey.trace.events) {
    usesLinalg |= isa<linalg::LinalgOp>(event.op);
    if (auto operands = matchCopy(event.op);
        operands && isa<MemRefType>(operands->target->get().getType()))
      copies.insert(event.op);
  }
  if (!usesLinalg || copies.empty())
    return;
  DenseMap<Attribute, Value> constants;
  for (auto constant : survey.trace.body->front().getOps<arith::ConstantOp>())
    constants.try_emplace(constant.getValue(), constant);
  for (Operation *copy : copies)
    check(survey, copy, constants);
}
