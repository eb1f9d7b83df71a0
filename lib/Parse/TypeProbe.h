// Learns the types of many values in one run of MLIR's parser.
//
// The results of an op that MLIR cannot read have guessed types, and the parser
// stops at the first use that disagrees with a guess. A probe gives each such
// use a name that nothing defines:
//
//   %x = acme.load %p : !acme.ptr
//   %y = arith.negf %probe.57 : f32      // was %x
//
// The parser takes that for a forward reference, of the type that the use
// expects, and reads on to the end. So `%x` is an `f32`.
#pragma once

#include "Parse/OpaqueForm.h"
#include "Parse/ParseAttempt.h"

namespace bufferlens {

class TypeProbe {
public:
  /// `isOpaque` holds for the statements whose types are guesses.
  TypeProbe(StringRef text, ArrayRef<Statement> statements,
            function_ref<bool(const Statement &)> isOpaque);

  /// Adds the edits that rename the uses, and leaves `edits` sorted.
  void addPatches(TextEdits &edits) const;
  /// Adds what an attempt with those edits has shown. The first use decides.
  void learn(const ParseAttempt &attempt, LearntTypes &learnt) const;

private:
  struct Use {
    Span span;
    LearntTypes::key_type value;
  };
  class Finder;

  /// By offset.
  std::map<size_t, Use> uses;
};

} // namespace bufferlens
