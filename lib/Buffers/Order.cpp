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

unsigned bufferlens::getEndOfRepetition(const Trace &trace, const Event &event,
                                        unsigned birth) {
  const LoopRun *loop = findRepetition(trace, event, birth);
  return loop ? loop->end : event.time;
}

unsigned bufferlens::getStartOfRepetition(const Trace &trace,
                                          const Event &event, unsigned birth) {
  const LoopRun *loop = findRepetition(trace, event, birth);
  return (loop ? loop->begin : event.time) - 1;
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
        since(query.seconds, getStartOfRepetition(trace, first, query.birth));
    if (seconds.empty() || first.time > query.until || !spend())
      return false;
    Cond when = first.when & query.when;
    if (when.isNever())
      continue;
    // After the loop, its predicates are those of the last iteration, which
    // need not be the one with the first event.
    Cond inSomeIteration =
        loop ? when.forgetTermsAfter(loop->lastOuterTerm) : when;
    for (EventId secondId : seconds) {
      if (!spend())
        return false;
      const Event &second = trace.events[secondId];
      bool canFollow = (loop && second.time <= loop->end) ||
                       inSomeIteration.meets(second.when);
      if (canFollow && (!accept || accept({first, second, when & second.when})))
        return true;
    }
  }
  return false;
}
