// What a caller needs to know of a function.
#pragma once

#include "Buffers/Trace.h"

#include <string>

namespace bufferlens {

struct Summary {
  /// What it does to an argument, or to memory that it is not passed.
  enum Use : uint16_t {
    Reads = 1,
    Writes = 2,
    /// Without `Reads` or `Writes`: nothing says that it does not.
    MayRead = 4,
    MayWrite = 8,
    /// On every path that returns.
    Frees = 16,
    Keeps = 32,
    Pins = 64,
    SeesLayout = 128,
    Anything = 256
  };

  struct Result {
    enum Kind : uint8_t { Unknown, New, Global, Argument };
    Kind kind = Unknown;
    unsigned argument = 0;
    Extent extent = Extent::Whole;
    bool operator==(const Result &) const = default;
  };

  /// It may do anything.
  static Summary unknown() { return {.isUnknown = true}; }
  /// What is assumed of a function without a body.
  static Summary ofDeclaration(unsigned numArguments, unsigned numResults);
  static Summary of(const Trace &trace);
  static Summary decode(StringRef text);
  std::string encode() const;
  bool operator==(const Summary &) const = default;

  bool isUnknown = false;
  /// No path is known to return yet: where the search in a recursion starts.
  bool neverReturns = false;
  unsigned elsewhere = 0;
  SmallVector<unsigned> arguments;
  SmallVector<Result> results;
};

} // namespace bufferlens
