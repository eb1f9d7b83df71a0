#include "Rewrite/Compatibility.h"

#include <map>

using namespace bufferlens;

namespace {
/// The ops and values that a rewrite touches, as with a lock for readers and
/// writers.
struct Locks {
  explicit Locks(const Rewrite &rewrite);

  static const void *of(Operation *op) { return op; }
  static const void *of(Value value) { return value.getAsOpaquePointer(); }

  SmallVector<const void *> written;
  SmallVector<const void *> read;
};

/// For each buffer, the union of some periods.
class ClaimSet {
public:
  bool overlaps(ArrayRef<Claim> claims) const;
  void add(ArrayRef<Claim> claims);

private:
  /// Disjoint periods, as their first times by their last.
  DenseMap<Value, std::map<unsigned, unsigned>> periods;
};
} // namespace

bool ClaimSet::overlaps(ArrayRef<Claim> claims) const {
  return llvm::any_of(claims, [&](const Claim &claim) {
    auto known = periods.find(claim.buffer);
    if (known == periods.end())
      return false;
    auto next = known->second.lower_bound(claim.period.first);
    return next != known->second.end() && next->second <= claim.period.last;
  });
}

void ClaimSet::add(ArrayRef<Claim> claims) {
  for (auto [buffer, period] : claims) {
    assert(period.first <= period.last && "a period is not empty");
    std::map<unsigned, unsigned> &known = periods[buffer];
    for (auto next = known.lower_bound(period.first);
         next != known.end() && next->second <= period.last;
         next = known.erase(next))
      period = {std::min(period.first, next->second),
                std::max(period.last, next->first)};
    known[period.last] = period.first;
  }
}

Locks::Locks(const Rewrite &rewrite) {
  for (const Rewrite::Step &step : rewrite.getSteps()) {
    for (const ValueRef &ref : step.values)
      if (ref.value)
        read.push_back(of(ref.value));
    if (step.place.anchor)
      read.push_back(of(step.place.anchor));
    if (step.from)
      written.push_back(of(step.from));
    if (step.kind == Rewrite::Kind::SetOperand)
      written.push_back(of(step.op));
    else if (step.op)
      step.op->walk([&](Operation *op) {
        written.push_back(of(op));
        for (Value result : op->getResults())
          written.push_back(of(result));
        if (step.kind != Rewrite::Kind::Erase)
          for (Value operand : op->getOperands())
            read.push_back(of(operand));
      });
  }
}

SmallVector<const Fix *>
bufferlens::selectCompatible(ArrayRef<const Fix *> fixes) {
  SmallVector<const Fix *> selected;
  DenseSet<const void *> written;
  DenseSet<const void *> touched;
  ClaimSet changed;
  ClaimSet claimed;
  for (const Fix *fix : fixes) {
    if (claimed.overlaps(fix->changes) || changed.overlaps(fix->reasonsAbout))
      continue;
    Locks locks(fix->rewrite);
    if (llvm::any_of(locks.written,
                     [&](auto k) { return touched.contains(k); }) ||
        llvm::any_of(locks.read, [&](auto k) { return written.contains(k); }))
      continue;
    written.insert_range(locks.written);
    touched.insert_range(locks.written);
    touched.insert_range(locks.read);
    changed.add(fix->changes);
    claimed.add(fix->changes);
    claimed.add(fix->reasonsAbout);
    selected.push_back(fix);
  }
  return selected;
}

Rewrite bufferlens::combineFixes(ArrayRef<const Fix *> fixes) {
  Rewrite combined;
  for (const Fix *fix : fixes)
    combined.append(fix->rewrite);
  return combined;
}
