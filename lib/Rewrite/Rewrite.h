// A change, described once, that can be applied to IR and to its text.
#pragma once

#include "Support/LLVM.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"

#include <functional>

namespace bufferlens {

/// A value that exists, or a result of an op that the same rewrite inserts.
struct ValueRef {
  ValueRef(Value value) : value(value) {}
  template <typename T>
  ValueRef(TypedValue<T> value) : value(value) {}
  ValueRef(OpResult value) : value(value) {}
  ValueRef(BlockArgument value) : value(value) {}
  ValueRef(unsigned step, unsigned result) : step(step), result(result) {}

  /// Another result of the same inserted op.
  ValueRef getResult(unsigned index) const { return {step, index}; }

  Value value;
  unsigned step = 0;
  unsigned result = 0;
};

/// Beside an op, which may be an implicit terminator or be erased by the same
/// rewrite. Ops put at one place keep the order in which they were put.
struct Place {
  static Place before(Operation *op) { return {op, false}; }
  static Place after(Operation *op) { return {op, true}; }

  Operation *anchor = nullptr;
  bool isAfter = false;
};

/// Records steps; nothing changes until they are applied, in order.
class Rewrite {
public:
  /// Creates exactly one op, which may have regions. It may run on a copy of
  /// the IR, so it must use no values but those it is passed.
  using Build = std::function<Operation *(OpBuilder &, Location, ValueRange)>;

  /// Redirects the uses of `from` by the ops that existed before this rewrite
  /// and that it does not erase. The types must be equal.
  void replaceUses(Value from, ValueRef to);
  /// The type may differ only if the op has no regions or is a Linalg op, and
  /// no other type of it must change too.
  void setOperand(OpOperand &operand, ValueRef to);
  /// Takes effect last, when its results must have no uses left.
  void erase(Operation *op);
  /// Returns the new op's first result, which is named after `name`, such as
  /// "cast".
  ValueRef insert(Place place, ArrayRef<ValueRef> operands, Build build,
                  StringRef name = "");
  /// Puts an op with as many results in the place of `op`, which has no
  /// regions. It takes over their names and uses, and later steps that name
  /// the old results mean the new ones. Only the text that differs is edited.
  void replace(Operation *op, ArrayRef<ValueRef> operands, Build build);
  /// Brings the text of `op`, which has no regions, up to date after an
  /// operand's type has changed.
  void reprint(Operation *op);
  void move(Operation *op, Place place);

  /// Adds the steps of another rewrite of the same IR.
  void append(const Rewrite &other);

  enum class Kind : uint8_t {
    ReplaceUses,
    SetOperand,
    Erase,
    Insert,
    Replace,
    Move
  };
  struct Step {
    Kind kind;
    Operation *op = nullptr;
    Value from;
    unsigned operandNumber = 0;
    Place place;
    SmallVector<ValueRef, 2> values;
    Build build;
    std::string name;
  };
  ArrayRef<Step> getSteps() const { return steps; }

  /// Changes the IR, or the copy of it that `mapping` leads to. Afterwards
  /// `mapping` leads to the replacements of replaced ops and their results.
  /// Returns the op that each step created, if it created one.
  /// If an op to be erased is still used, none is erased and `isWhole` is
  /// cleared.
  SmallVector<Operation *> apply(IRMapping &mapping,
                                 bool *isWhole = nullptr) const;

private:
  std::vector<Step> steps;
};

} // namespace bufferlens
