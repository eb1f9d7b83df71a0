// How far each op is known, and so what a fix may do with it.
//
// An op's declared effects are not enough for a proof. `gpu.memcpy async`
// declares a read that goes on after it, `gpu.dealloc [%token]` also waits, and
// `vector.type_cast` declares nothing but relies on alignment. So an op is
// trusted only if it is listed here, and whatever else a fix rests on is an
// `Assumption`, which makes the fix unsafe and is shown to the user.
#pragma once

#include "Support/LLVM.h"

#include "mlir/IR/Operation.h"

#include <string>

namespace bufferlens {

enum class Knowledge : uint8_t {
  /// What it reads and writes, which elements, and when, is known. A safe fix
  /// may remove it, move it, or give it another buffer.
  Modelled,
  /// It declares its effects, or is modelled but for an unknown attribute. A
  /// fix that touches it or its buffers is unsafe.
  Declared,
  /// No fix touches it or its buffers.
  Unknown
};

/// Says nothing of the ops in its regions, or of what it calls.
Knowledge getKnowledge(Operation *op);

inline bool isModelled(Operation *op) {
  return getKnowledge(op) == Knowledge::Modelled;
}

/// Whether it is a `linalg.map` whose body uses the old element of its last
/// operand. MLIR lowers that read, but says that there is none.
bool readsUndeclaredInit(Operation *op);

/// Whether its results follow from its operands alone, wherever it stands.
bool isPureFunctionOfOperands(Operation *op);

/// Whether it stands for work under way, such as `!gpu.async.token`.
bool isToken(Type type);

/// Whether its name or its tokens show that it starts work that outlasts it, or
/// waits for such work.
bool isAsynchronous(Operation *op);

/// Something that the IR leaves open, and that a fix takes to be harmless.
struct Assumption {
  enum Kind : uint8_t {
    None,
    /// `op` is not modelled.
    Op,
    /// `op` is not modelled, and the buffer is used in its region.
    Region,
    /// `op` calls a function without a body.
    Declaration,
    /// `op` calls a function that holds one of these assumptions.
    Callee,
    /// `op` is a parallel loop.
    Threads,
    /// `op` makes a buffer in a memory space that we do not know.
    MemorySpace,
    /// `op` gives strides that its result type may contradict.
    Strides,
    /// `op` lets a tensor and a buffer share memory.
    SharedWithTensor,
    /// `op` is a call, whose tensors One-Shot takes to be writable and
    /// distinct.
    ReturnedTensor,
    /// The tensor of `op` may become two results of its function, which a
    /// caller takes to be distinct.
    DistinctResults,
    /// `op` may be what makes a later op safe to run.
    Guard,
    /// The file is a lit test about its own text.
    TestedText
  };

  explicit operator bool() const { return kind != None; }
  /// Completes "assumes that".
  std::string describe() const;

  Kind kind = None;
  Operation *op = nullptr;
};

} // namespace bufferlens
