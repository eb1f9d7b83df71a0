#include "Buffers/Conditions.h"

using namespace bufferlens;

/// Keeps the recursion within a thread's stack.
static constexpr unsigned kMaxDepth = 4096;
/// Nodes that the search for one witness may visit.
static constexpr unsigned kWitnessFuel = 256;

bool Conditions::spend(unsigned depth) {
  stepsLeft = depth > kMaxDepth || stepsLeft == 0 ? 0 : stepsLeft - 1;
  return stepsLeft != 0;
}

uint32_t Conditions::makeNode(uint32_t test, uint32_t ifFails,
                              uint32_t ifPasses) {
  assert(nodes[ifFails / 2].test < test && nodes[ifPasses / 2].test < test &&
         "later tests are nearer the root");
  if (ifFails == ifPasses)
    return ifFails;
  // Only one of a function and its negation is stored.
  uint32_t negated = ifFails & 1;
  ifFails ^= negated;
  ifPasses ^= negated;
  auto [entry, isNew] =
      nodeIndex.try_emplace({test, ifFails, ifPasses}, nodes.size());
  if (isNew) {
    const Term &term = tests[test].term;
    bool isUntrusted = term.trust != Trust::Input;
    Node a = nodes[ifFails / 2];
    Node b = nodes[ifPasses / 2];
    nodes.push_back({test, ifFails, ifPasses,
                     term.trust == Trust::Flag || a.hasFlag || b.hasFlag,
                     isUntrusted || a.hasUntrusted || b.hasUntrusted,

                     (isUntrusted ? term.inputs : 0) | a.untrustedInputs |
                         b.untrustedInputs,
                     std::max({term.id, a.lastTerm, b.lastTerm})});
  }
  return (entry->second * 2) | negated;
}

uint32_t Conditions::follow(uint32_t edge, uint32_t test, bool passes) const {
  const Node &node = nodes[edge / 2];
  if (node.test != test)
    return edge;
  return (passes ? node.ifPasses : node.ifFails) ^ (edge & 1);
}

uint32_t Conditions::conjoin(uint32_t a, uint32_t b, unsigned depth) {
  if (a > b)
    std::swap(a, b);
  if (a == 0 || a == (b ^ 1))
    return 0;
  if (a == 1 || a == b)
    return b;
  if (auto known = conjunctions.find({a, b}); known != conjunctions.end())
    return known->second;
  if (!spend(depth))
    return 0;
  uint32_t test = std::max(nodes[a / 2].test, nodes[b / 2].test);
  uint32_t ifFails =
      conjoin(follow(a, test, false), follow(b, test, false), depth + 1);
  uint32_t ifPasses =
      conjoin(follow(a, test, true), follow(b, test, true), depth + 1);
  uint32_t result = makeNode(test, ifFails, ifPasses);
  if (!isExhausted())
    conjunctions[{a, b}] = result;
  return result;
}

Cond Conditions::get(const Test &test) {
  if (std::optional<int64_t> value = test.term.constant)
    return Cond::constant(test.low <= *value && *value <= test.high);
  if (test.low > test.high)
    return {};
  auto [entry, isNew] =
      testIndex.try_emplace({test.term.id, test.low, test.high}, tests.size());
  if (isNew)
    tests.push_back(test);
  return {this, makeNode(entry->second, 0, 1)};
}

std::optional<TestOutcome> Conditions::getSoleTest(Cond cond) const {
  const Node &node = nodes[cond.edge / 2];
  if (node.ifFails != 0 || node.ifPasses != 1)
    return std::nullopt;
  return TestOutcome{tests[node.test], (cond.edge & 1) == 0};
}

void Conditions::grant(Cond cond) {
  if (!getSoleTest(cond))
    return;
  Test &test = tests[nodes[cond.edge / 2].test];
  if (test.term.trust == Trust::Unsure) {
    test.term.trust = Trust::Input;
    test.isGranted = true;
  }
}

/// Holds where `edge` does for some outcome of the untrusted tests.
uint32_t Conditions::forgetUntrusted(uint32_t edge, unsigned depth) {
  if (!nodes[edge / 2].hasUntrusted)
    return edge;
  if (auto known = withoutUntrusted.find(edge); known != withoutUntrusted.end())
    return known->second;
  if (!spend(depth))
    return 0;
  uint32_t test = nodes[edge / 2].test;
  uint32_t ifFails = forgetUntrusted(follow(edge, test, false), depth + 1);
  uint32_t ifPasses = forgetUntrusted(follow(edge, test, true), depth + 1);
  uint32_t result = tests[test].term.trust == Trust::Input
                        ? makeNode(test, ifFails, ifPasses)
                        : conjoin(ifFails ^ 1, ifPasses ^ 1, depth + 1) ^ 1;
  if (!isExhausted())
    withoutUntrusted[edge] = result;
  return result;
}

uint32_t Conditions::forgetTermsAfter(uint32_t edge, unsigned term,
                                      unsigned depth) {
  if (nodes[edge / 2].lastTerm <= term)
    return edge;
  if (auto known = withoutLaterTerms.find({edge, term});
      known != withoutLaterTerms.end())
    return known->second;
  if (!spend(depth))
    return 1;
  uint32_t test = nodes[edge / 2].test;
  uint32_t ifFails =
      forgetTermsAfter(follow(edge, test, false), term, depth + 1);
  uint32_t ifPasses =
      forgetTermsAfter(follow(edge, test, true), term, depth + 1);
  uint32_t result = tests[test].term.id <= term
                        ? makeNode(test, ifFails, ifPasses)
                        : conjoin(ifFails ^ 1, ifPasses ^ 1, depth + 1) ^ 1;
  if (!isExhausted())
    withoutLaterTerms[{edge, term}] = result;
  return result;
}

SmallVector<Witness> Conditions::listPaths(Cond cond, unsigned limit) const {
  SmallVector<Witness> paths;
  SmallVector<std::pair<uint32_t, Witness>> open{{cond.edge, {}}};
  while (!open.empty()) {
    auto [edge, path] = open.pop_back_val();
    if (edge == 1)
      paths.push_back(path);
    if (paths.size() > limit || path.size() > limit)
      return {};
    if (edge <= 1)
      continue;
    uint32_t test = nodes[edge / 2].test;
    for (bool passes : {false, true})
      open.emplace_back(follow(edge, test, passes), path)
          .second.push_back({tests[test], passes});
  }
  return paths;
}

/// Whether the last outcome surely can happen along with those before it.
/// Untrusted tests have already asked something of the `taken` inputs.
static bool isConsistent(ArrayRef<TestOutcome> path, uint64_t taken) {
  const Test &last = path.back().test;
  const Term &term = last.term;
  if (!last.isGranted && (term.inputs & taken))
    return false;
  SmallVector<const TestOutcome *> sameTerm;
  for (const TestOutcome &outcome : path) {
    if (outcome.test.term.id == term.id)
      sameTerm.push_back(&outcome);
    else if ((outcome.test.term.inputs & term.inputs) &&
             !(last.isGranted && outcome.test.isGranted &&
               last.condition == outcome.test.condition &&
               last.loop == outcome.test.loop))
      return false;
  }
  auto satisfiesAll = [&](int64_t value) {
    return term.min <= value && value <= term.max &&
           llvm::all_of(sameTerm, [&](const TestOutcome *outcome) {
             return outcome->passes ==
                    (outcome->test.low <= value && value <= outcome->test.high);
           });
  };
  // If any value does, one at the edge of some interval does.
  return llvm::any_of(sameTerm, [&](const TestOutcome *outcome) {
    const Test &test = outcome->test;
    return satisfiesAll(std::clamp<int64_t>(0, term.min, term.max)) ||
           satisfiesAll(test.low) || satisfiesAll(test.high) ||
           (test.low != Test::kMin && satisfiesAll(test.low - 1)) ||
           (test.high != ~Test::kMin && satisfiesAll(test.high + 1));
  });
}

bool Conditions::search(uint32_t edge, uint64_t taken, Witness &path,
                        unsigned &fuel) {
  if (edge <= 1 || fuel == 0)
    return edge == 1;
  --fuel;
  uint32_t test = nodes[edge / 2].test;
  // The older node leads to the shorter story.
  bool first = follow(edge, test, true) < follow(edge, test, false);
  for (bool passes : {first, !first}) {
    path.push_back({tests[test], passes});
    uint32_t next = follow(edge, test, passes);
    if (next != 0 && isConsistent(path, taken) &&
        search(next, taken, path, fuel))
      return true;
    path.pop_back();
  }
  return false;
}

std::optional<Witness> Conditions::findWitness(Cond bad, Cond context) {
  Cond mayBeBad(this, forgetUntrusted((bad & context).edge, 0));
  Cond mayBeGood(this, forgetUntrusted((context - bad).edge, 0));
  Witness path;
  unsigned fuel = kWitnessFuel;
  if (!search((mayBeBad - mayBeGood).edge,
              nodes[context.edge / 2].untrustedInputs, path, fuel) ||
      isExhausted())
    return std::nullopt;
  std::ranges::reverse(path);
  return path;
}
