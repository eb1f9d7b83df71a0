#include "Rewrite/Compatibility.h"

using namespace bufferlens;

namespace {
/// What a fix touches, as with a lock for readers and writers.
struct Footprint {
  explicit Footprint(const Fix &fix);

  /// An op, a value, or, if the flag is set, the buffer that a value stands
  /// for.
  using Key = std::pair<const void *, unsigned>;
  static Key of(Operation *op) { return {op, 0}; }
  static Key of(Value value) { return {value.getAsOpaquePointer(), 0}; }
  static Key ofBuffer(Value value) { return {value.getAsOpaquePointer(), 1}; }

  SmallVector<Key> written;
  SmallVector<Key> read;
};
} // namespace

Footprint::Footprint(const Fix &fix) {
  for (Value value : fix.changes)
    written.push_back(ofBuffer(value));
  for (Value value : fix.assumes)
    read.push_back(ofBuffer(value));
  for (const Rewrite::Step &step : fix.rewrite.getSteps()) {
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
  DenseSet<Footprint::Key> written;
  DenseSet<Footprint::Key> touched;
  for (const Fix *fix : fixes) {
    Footprint footprint(*fix);
    if (llvm::any_of(footprint.written,
                     [&](auto k) { return touched.contains(k); }) ||
        llvm::any_of(footprint.read,
                     [&](auto k) { return written.contains(k); }))
      continue;
    written.insert_range(footprint.written);
    touched.insert_range(footprint.written);
    touched.insert_range(footprint.read);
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
