// Path conditions: sets of paths through a function, as binary decision
// diagrams over its predicates. No path is ever enumerated, and equal sets are
// equal values, so "can both happen" is one conjunction.
#pragma once

#include "Support/LLVM.h"

#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseMap.h"

#include <limits>
#include <optional>
#include <vector>

namespace bufferlens {

class Conditions;

/// The paths on which something holds. Equal sets are equal values.
class Cond {
public:
  Cond() = default;
  static Cond always() { return !Cond(); }
  static Cond constant(bool value) { return value ? always() : Cond(); }

  bool isNever() const { return edge == 0; }
  bool isAlways() const { return edge == 1; }
  bool operator==(Cond other) const { return edge == other.edge; }
  Cond operator!() const { return {table, edge ^ 1}; }
  Cond operator&(Cond other) const;
  Cond operator|(Cond other) const { return !((!*this) & (!other)); }
  Cond operator-(Cond other) const { return *this & (!other); }
  Cond &operator|=(Cond other) { return *this = *this | other; }
  bool meets(Cond other) const { return !(*this & other).isNever(); }
  bool implies(Cond other) const { return (*this - other).isNever(); }
  Cond select(Cond ifTrue, Cond ifFalse) const {
    return (*this & ifTrue) | (ifFalse - *this);
  }
  /// Holds where this does for some outcome of the tests of all later terms.
  Cond forgetTermsAfter(unsigned term) const;

private:
  friend class Conditions;
  Cond(Conditions *table, uint32_t edge) : table(table), edge(edge) {}

  Conditions *table = nullptr;
  /// Twice a node's index, plus one if the node is negated.
  uint32_t edge = 0;
};

/// How far an alarm may rest on a test going one way.
enum class Trust : uint8_t {
  /// The function's inputs decide it, so it can go either way.
  Input,
  /// It may have only one outcome, like a test of an induction variable.
  Unsure,
  /// It may even record who owns a buffer, like an `i1` that was loaded.
  Flag
};

/// A number of which little is known but its identity.
struct Term {
  /// The input that stands for all memory and all callees.
  static constexpr uint64_t kWorld = 1;

  std::optional<int64_t> constant;
  unsigned id = 0;
  /// A bit for each input that it was computed from. Terms that share none
  /// are independent.
  uint64_t inputs = 0;
  Trust trust = Trust::Input;
  /// It is never outside these.
  int64_t min = std::numeric_limits<int64_t>::min();
  int64_t max = std::numeric_limits<int64_t>::max();
};

/// The test `low <= term <= high`.
struct Test {
  static constexpr int64_t kMin = std::numeric_limits<int64_t>::min();

  Term term;
  int64_t low = 1;
  int64_t high = 1;

  /// It is unsure, but decides whether a loop that has gone round goes on.
  bool isGranted = false;

  /// For messages, an `i1` that is `conditionValue` when the test passes.
  Value condition;
  bool conditionValue = true;
  /// For messages, a loop that ends after `iterations` when the test passes.
  Operation *loop = nullptr;
  unsigned iterations = 0;
  /// For messages, the value that a switch compares with `low`.
  Value selector;
};

struct TestOutcome {
  Test test;
  bool passes;
};
/// Outcomes of tests, earliest first, that some input brings about.
using Witness = SmallVector<TestOutcome, 0>;

/// Owns the diagrams of one function. Once it is exhausted, its answers mean
/// nothing.
class Conditions {
public:
  Conditions() = default;
  Conditions(const Conditions &) = delete;
  Conditions &operator=(const Conditions &) = delete;

  void setBudget(size_t steps) { stepsLeft = steps; }
  size_t getBudget() const { return stepsLeft; }
  bool isExhausted() const { return stepsLeft == 0; }

  /// The same term and bounds give the same condition.
  Cond get(const Test &test);
  /// The test, if the condition is one test or its negation.
  std::optional<TestOutcome> getSoleTest(Cond cond) const;
  /// If the condition is one unsure test, accepts that it can go either way.
  void grant(Cond cond);

  bool dependsOnFlag(Cond cond) const { return nodes[cond.edge / 2].hasFlag; }

  /// Finds inputs for which `bad` holds whenever `context` does, whichever way
  /// the tests go that are not trusted.
  std::optional<Witness> findWitness(Cond bad, Cond context);
  /// The ways in which `cond` holds, or none if there are more than `limit`.
  SmallVector<Witness> listPaths(Cond cond, unsigned limit) const;

private:
  friend class Cond;
  /// Later tests are nearer the root, so extending a path takes one step.
  struct Node {
    uint32_t test = 0;
    uint32_t ifFails = 0;
    uint32_t ifPasses = 0;
    bool hasFlag = false;
    bool hasUntrusted = false;

    uint64_t untrustedInputs = 0;
    unsigned lastTerm = 0;
  };

  bool spend(unsigned depth);
  uint32_t makeNode(uint32_t test, uint32_t ifFails, uint32_t ifPasses);
  uint32_t follow(uint32_t edge, uint32_t test, bool passes) const;
  uint32_t conjoin(uint32_t a, uint32_t b, unsigned depth);
  uint32_t forgetUntrusted(uint32_t edge, unsigned depth);
  uint32_t forgetTermsAfter(uint32_t edge, unsigned term, unsigned depth);
  bool search(uint32_t edge, uint64_t taken, Witness &path, unsigned &fuel);

  /// Index 0 is the constant node, and no test.
  std::vector<Node> nodes{1};
  std::vector<Test> tests{1};
  DenseMap<std::tuple<unsigned, int64_t, int64_t>, uint32_t> testIndex;
  DenseMap<std::tuple<uint32_t, uint32_t, uint32_t>, uint32_t> nodeIndex;
  DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> conjunctions;
  DenseMap<uint32_t, uint32_t> withoutUntrusted;
  DenseMap<std::pair<uint32_t, unsigned>, uint32_t> withoutLaterTerms;
  size_t stepsLeft = 0;
};

inline Cond Cond::operator&(Cond other) const {
  if (isNever() || other.isAlways() || *this == other)
    return *this;
  if (isAlways() || other.isNever())
    return other;
  return {table, table->conjoin(edge, other.edge, 0)};
}

inline Cond Cond::forgetTermsAfter(unsigned term) const {
  return edge <= 1 ? *this
                   : Cond(table, table->forgetTermsAfter(edge, term, 0));
}

} // namespace bufferlens
