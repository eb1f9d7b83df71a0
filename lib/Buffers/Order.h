// Whether one event of a trace can come after another.
#pragma once

#include "Buffers/Trace.h"

namespace bufferlens {

/// Searches of a trace that share a bound on their work, which keeps a rule
/// linear. Past it, a search finds nothing and the caller must assume the
/// worst.
class OrderSearch {
public:
  explicit OrderSearch(const Trace &trace) : trace(trace) {}

  struct Query {
    /// The first event is one of these, within `after` < time <= `until`.
    ArrayRef<EventId> firsts;
    /// The second is one of these, on a buffer that has lived since `birth`.
    ArrayRef<EventId> seconds;
    unsigned after = 0;
    unsigned until = ~0U;
    unsigned birth = 0;
    /// Only these paths count.
    Cond when = Cond::always();
  };
  struct Pair {
    const Event &first;
    const Event &second;
    /// The paths with both. If the first is in a loop, this is for the second
    /// in the same iteration, or after it as the last one, and may be none.
    Cond when;
  };

  /// Whether `accept`, if given, holds for two events that can come in that
  /// order or from the same run of one op.
  bool find(const Query &query,
            function_ref<bool(const Pair &)> accept = nullptr);
  /// Whether nothing is found, and the search was not cut short.
  bool excludes(const Query &query) { return !find(query) && !isSpent(); }

  /// Those of `events` that come after `time`.
  ArrayRef<EventId> since(ArrayRef<EventId> events, unsigned time) const;
  /// Takes one step. False if none is left.
  bool spend() { return stepsLeft != 0 && --stepsLeft != 0; }
  bool isSpent() const {
    return stepsLeft == 0 || trace.conditions.isExhausted();
  }

private:
  const Trace &trace;
  unsigned stepsLeft = 2048;
};

/// The outermost loop around `event` that began after `birth` and whose
/// iterations are not told apart, or null.
const LoopRun *findRepetition(const Trace &trace, const Event &event,
                              unsigned birth);

/// The time by which the event has happened in all iterations of the loops that
/// began after `birth`, and the time before it first has.
unsigned getEndOfRepetition(const Trace &trace, const Event &event,
                            unsigned birth);
unsigned getStartOfRepetition(const Trace &trace, const Event &event,
                              unsigned birth);

} // namespace bufferlens
