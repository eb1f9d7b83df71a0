#include "Buffers/Order.h"

using namespace bufferlens;

const LoopRun *bufferlens::findRepetition(const Trace &trace,
                                          const Event &event, unsigned birth) {
  const LoopRun *outermost = nullptr;
  for (unsigned at = event.loopRun; at != 0 && trace.loopRuns[at].begin > birth;
       at = trace.loopRuns[at].parent)
    if (trace.loopRuns[at].repeats)
      outermost = &trace.loopRuns[at];
  return outermost;
}

ArrayRef<EventId> OrderSearch::since(ArrayRef<EventId> events,
                                     unsigned time) const {
  return {
      llvm::partition_point(
          events, [&](EventId id) { return trace.events[id].time <= time; }),
      events.end()};
}

bool OrderSearch::find(const Query &query,
                       function_ref<bool(const Pair &)> accept) {
  for (EventId firstId : since(query.firsts, query.after)) {
    const Event &first = trace.events[firstId];
    const LoopRun *loop = findRepetition(trace, first, query.birth);
    ArrayRef<EventId> seconds =
        since(query.seconds, (loop ? loop->begin : first.time) - 1);
    if (seconds.empty() || first.time > query.until || !spend())
      return false;
    Cond when = first.when & query.when;
    if (when.isNever())
      continue;
    for (EventId secondId : seconds) {
      if (!spend())
        return false;
      const Event &second = trace.events[secondId];
      Cond both = when & second.when;
      if ((!both.isNever() || (loop && second.time <= loop->end)) &&
          (!accept || accept({first, second, both})))
        return true;
    }
  }
  return false;
}
