// Whether a summary's guard tells a caller when an event happens.
//
// A guard keeps only the tests of the scalar arguments themselves, so it holds
// for every call of this function, though the store runs in only some:
//
//   %bit = arith.andi %flags, %c1
//   %set = arith.cmpi ne, %bit, %c0
//   scf.if %set { memref.store %x, %m[] }
#pragma once

#include "Buffers/Trace.h"

namespace bufferlens {

enum class Guarding : uint8_t {
  /// By the arguments themselves, and by loops over them or over sizes.
  Plain,
  /// Also by what is in memory, or by too many tests to tell.
  ByData,
  /// Also by a value that is computed from the arguments alone.
  Computed
};

Guarding getGuarding(const Trace &trace, const Event &event);

} // namespace bufferlens
