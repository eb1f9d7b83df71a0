// The integers of a function in one iteration of the loops around an op.
//
// To show that some execution does a thing, it is enough to name one. So the
// checks for bounds and races choose an iteration, and compute what each index
// and predicate is there. What the IR does not say stays a symbol:
//
//   %size = memref.dim %m, %c0                  // size
//   scf.for %i = %c0 to %size step %c1 {        // size - 1, in the last one
//     %next = arith.addi %i, %c1                // size
//     %inside = arith.cmpi ult, %next, %size    // 0
//
// Unlike a range, such a value is one that the program really computes, however
// its induction variables are related, clamped or divided.
#pragma once

#include "Support/LLVM.h"

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/Operation.h"

#include <optional>

namespace bufferlens {

/// A bit for each counter of a nest.
using CounterSet = uint64_t;

/// A constant plus multiples of symbols.
struct Number {
  /// A value, or one of its sizes.
  struct Symbol {
    static constexpr int kItself = -1;

    Value value;
    int dimension = kItself;
    int64_t factor = 1;
    /// It may be another number when one of these counters changes.
    CounterSet variesWith = 0;
    /// It comes from a minimum or the like, so it may never be large.
    bool isClamped = false;
  };

  Number(int64_t constant = 0) : constant(constant) {}
  std::optional<int64_t> getConstant() const {
    return symbols.empty() && !overflows ? std::optional(constant)
                                         : std::nullopt;
  }
  bool is(int64_t value) const { return getConstant() == value; }
  /// Whether the same symbols may mean other numbers in other iterations.
  bool hasSymbolOf(CounterSet set) const;

  Number operator+(const Number &other) const;
  Number operator-(const Number &other) const { return *this + other * -1; }
  Number operator*(int64_t factor) const;

  int64_t constant;
  SmallVector<Symbol, 1> symbols;
  /// Those that it was computed from.
  CounterSet counters = 0;
  /// It may be greatest or least in an iteration other than the first or last.
  bool isIrregular = false;
  /// Nothing is known of it.
  bool overflows = false;
};

/// One dimension of a loop, of a launch, or of a structured op.
struct Counter {
  Operation *loop;
  unsigned dimension;
  /// Null if ops ask for it, as `linalg.index` does.
  Value variable;
};

/// The counters around an op, outermost first.
class LoopNest {
public:
  explicit LoopNest(Operation *op);

  /// The counters of one loop.
  CounterSet getCountersOf(Operation *loop) const;

  SmallVector<Counter, 4> counters;
};

/// Whether the iterations of the op may run at the same time.
bool isParallelLoop(Operation *op);

class Iteration {
public:
  /// For each counter: 0 is its first iteration, 1 its second, -1 its last.
  using Position = SmallVector<int64_t, 4>;
  /// As a position, leaves the induction variable a symbol.
  static constexpr int64_t kAny = std::numeric_limits<int64_t>::min();

  Iteration(const LoopNest &nest, Position position)
      : nest(nest), position(std::move(position)) {}
  /// The same position for all counters.
  Iteration(const LoopNest &nest, int64_t position)
      : Iteration(nest, Position(nest.counters.size(), position)) {}

  /// An `i1` is 0 or 1.
  Number get(OpFoldResult value);
  Number get(AffineExpr expression, unsigned numDims, ValueRange operands);
  Number getSize(Value shaped, unsigned dimension);

  struct Bounds {
    Number lower, upper, step = 1;

    /// How many iterations there are.
    std::optional<int64_t> count() const;
  };
  Bounds getBounds(unsigned counter);
  Number getCounter(unsigned counter);

  const LoopNest &nest;
  const Position position;

private:
  Number compute(Value value);
  Number computeArgument(BlockArgument argument);
  std::optional<Number> computeArithmetic(Operation *op);
  std::optional<Number> computeSize(Value shaped, unsigned dimension);
  std::optional<Number> findCounter(Operation *loop, unsigned dimension);
  static Number chooseExtreme(ArrayRef<Number> numbers, bool isMax,
                              Number::Symbol otherwise);
  Number getExtreme(AffineMap map, ValueRange operands, bool isMax,
                    Number::Symbol otherwise);
  Number makeSymbol(Value value, int dimension = Number::Symbol::kItself) const;

  llvm::SmallDenseMap<Value, Number, 4> known;
  unsigned depth = 0;
};

} // namespace bufferlens
