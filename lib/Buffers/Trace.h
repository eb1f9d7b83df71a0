// All that happens to buffers in one function, in order, each event with the
// paths on which it happens. See docs/buffer-model.md.
#pragma once

#include "Buffers/Conditions.h"
#include "Buffers/Elements.h"
#include "Dialects/OpKnowledge.h"

#include "mlir/IR/Operation.h"

#include <deque>

namespace bufferlens {

using BufferId = unsigned;
using EventId = unsigned;

enum class Storage : uint8_t {
  /// Allocated here or by a callee, and this function's to free or return.
  Heap,
  Stack,
  Global,
  Argument,
  /// Loaded from memory, or made by an op that does not say how.
  Unknown
};

/// A buffer that a value stands for on some paths.
struct Target {
  BufferId buffer;
  /// What the value shows of it.
  const Elements *shown;
  Cond when;
};
using Targets = SmallVector<Target, 1>;

enum class Action : uint8_t {
  Allocate,
  Read,
  Write,
  Free,
  Return,
  /// It goes where the model cannot follow, and may be freed there.
  Escape,
  /// Stack memory is passed out of its scope.
  Outlive,
  /// An assertion fails, which ends the program.
  Abort
};

struct Event {
  Action action;
  /// False if the op merely might do this, like a call of a declaration.
  bool isDefinite;
  BufferId buffer;
  /// What `value` shows of the buffer.
  const Elements *shown;
  /// Shared by the events of one run of one op, which have no order.
  unsigned time;
  /// The innermost run of a loop that holds it.
  unsigned loopRun;
  Operation *op;
  /// The operand or result that stands for the buffer.
  Value value;
  /// The paths on which the op runs.
  Cond reach;
  /// Those of them on which it does this to this buffer.
  Cond when;
};

/// Events in order. A return counts as a read.
struct Timeline {
  SmallVector<EventId, 2> reads;
  SmallVector<EventId, 2> writes;
  SmallVector<EventId, 2> frees;
};

/// An op in a loop that is followed for several iterations makes several
/// buffers.
struct Buffer {
  Storage storage;
  /// Null only for `Trace::kElsewhere`.
  Value origin;
  unsigned birth = 0;
  Cond born;
  /// What `origin` shows.
  const Elements *elements = nullptr;
  /// The dialect whose dealloc must free it; null if that is not known.
  StringAttr allocator;
  /// The other values that may stand for it or a view of it.
  SmallVector<Value, 2> aliases;
  Timeline timeline;
  /// The paths on which that has happened by the end of the function.
  Cond freed;
  Cond returned;
  Cond escaped;

  /// An unknown op had it, so the trace may lack some of its events.
  bool isOpaque = false;
  /// It is opaque, and even the events that the trace has may be out of order,
  /// or be another buffer's. It gets no alarm.
  bool isLost = false;
  /// Its address matters, or the order of its uses is not known: no fix.
  bool isPinned = false;
  /// Some op depends on its strides or offset beyond what its type says.
  bool isLayoutSeen = false;
  /// Some op needs it to be aligned for more than one element.
  bool needsAlignment = false;
  /// It goes from one iteration of a loop to the next.
  bool isCarried = false;
  /// It is freed wrongly, or accessed where or when it must not be.
  bool isFaulty = false;
  /// The first reason why more may happen to it than the trace holds. A fix
  /// that concerns it is then unsafe.
  Assumption assumption;

  bool isLocal() const {
    return storage == Storage::Heap || storage == Storage::Stack;
  }
  /// Whether values that the model takes for other buffers may reach it.
  bool isShared() const { return !isLocal() || isOpaque || !escaped.isNever(); }
  /// Whether the trace holds all that happens to it, given its `assumption`.
  bool isFixable() const {
    return !isOpaque && !isPinned && !isFaulty && escaped.isNever();
  }
};

/// One run of a loop, from entry to exit.
struct LoopRun {
  unsigned begin = 0;
  unsigned end = 0;
  unsigned parent = 0;
  /// The iterations that were followed stand for any number, so each event in
  /// it may come after each other.
  bool repeats = false;
  /// Later terms were computed in it, and differ between its iterations.
  unsigned lastOuterTerm = 0;
  /// Set if its iterations may run at the same time.
  Operation *parallelOp = nullptr;
};

/// A moment at which shared memory may be touched, though no event says so.
struct Doubt {
  unsigned time;
  Assumption assumption;
};

/// One run of a block's last op.
struct BlockEnd {
  Operation *op;
  unsigned time;
  unsigned loopRun;
  Cond reach;
};

/// The first run of a block argument or a result that branches pass to.
struct Join {
  Targets targets;
  unsigned time;
  unsigned loopRun;
  Cond reach;
};

/// Why a function was only partly checked.
enum class Limit : uint8_t { None, Aliases, Steps, Nesting, Irreducible };

struct Trace {
  /// Stands for the memory that an op touches without naming it.
  static constexpr BufferId kElsewhere = 0;
  /// The most buffers that one value may stand for.
  static constexpr unsigned kMaxTargets = 64;
  /// The budget, both for ops followed and for steps on conditions.
  static constexpr size_t kBaseSteps = 200000;
  static constexpr size_t kStepsPerOp = 100;

  /// Whether it was followed to its end.
  bool isComplete() const {
    return limit <= Limit::Aliases && !conditions.isExhausted();
  }
  ArrayRef<EventId> getEvents(Operation *op) const {
    auto found = eventsByOp.find(op);
    return found == eventsByOp.end() ? ArrayRef<EventId>() : found->second;
  }

  /// A function's body, or a region of an op outside any function.
  Region *body = nullptr;
  Conditions conditions;
  /// The first terms are the scalar arguments; these are their numbers.
  SmallVector<unsigned> argumentOfTerm;
  /// Holds what targets and events point to.
  std::deque<Elements> elements;
  std::vector<Buffer> buffers;
  std::vector<Event> events;
  DenseMap<Operation *, SmallVector<EventId, 2>> eventsByOp;
  /// The events of all shared buffers, which may be one and the same.
  Timeline shared;
  /// The first of them that has an origin, if any has.
  BufferId firstShared = kElsewhere;
  /// In order.
  std::vector<Doubt> doubts;
  /// Set if the paths themselves rest on one, as when a branch compares the
  /// address of a buffer that is only assumed to be new.
  Assumption controlAssumption;
  /// The calls during which more memory may be held than after them.
  SmallVector<Operation *> allocatingCalls;
  /// Run 0 is the whole function.
  std::vector<LoopRun> loopRuns;
  std::vector<BlockEnd> blockEnds;
  /// Indices into `blockEnds`.
  DenseMap<Block *, SmallVector<unsigned, 1>> endsByBlock;
  DenseMap<Value, Join> joins;
  /// The paths that return, and what each result stands for on them.
  Cond returns;
  /// The paths on which an assertion fails, here or in a callee.
  Cond aborts;
  SmallVector<Targets> results;

  Limit limit = Limit::None;
  /// The buffers that some loop carries were lost sight of.
  bool hasUnsettledLoop = false;
};

} // namespace bufferlens
