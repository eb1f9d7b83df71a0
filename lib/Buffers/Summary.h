// What a caller needs to know of a function.
#pragma once

#include "Buffers/Trace.h"
#include "Support/Fields.h"

#include "mlir/Interfaces/CallInterfaces.h"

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
    NeedsAlignment = 256,
    /// The rest holds only under an `Assumption`.
    Unproved = 512,
    Anything = 1024,
    /// It reads elements of this buffer or tensor before it writes them.
    NeedsContents = 2048,
    /// It writes whenever its guard holds, whatever the data.
    SurelyWrites = 4096,
    /// The other arguments decide whether it is touched, in a way that the
    /// guards do not tell.
    MayLeaveAlone = 8192
  };

  /// That a scalar argument lies from `low` to `high`, or does not.
  struct Predicate {
    unsigned argument = 0;
    int64_t low = 1;
    int64_t high = 1;
    bool holds = true;

    bool operator==(const Predicate &) const = default;
    BUFFERLENS_FIELDS(Predicate, argument, low, high, holds)
  };
  /// It holds if all the predicates of some clause do, or there is no clause.
  using Guard = std::vector<std::vector<Predicate>>;

  struct Argument {
    unsigned uses = 0;
    /// It is read, or written, only in calls for which these hold.
    Guard readGuard;
    Guard writeGuard;
    /// The dialect whose dealloc frees it; empty if that is not known.
    std::string deallocator;

    bool operator==(const Argument &) const = default;
    BUFFERLENS_FIELDS(Argument, uses, readGuard, writeGuard, deallocator)
  };

  struct Result {
    enum Kind : uint8_t { Unknown, New, Global, Argument, ViewOfArgument };
    Kind kind = Unknown;
    unsigned argument = 0;
    Extent extent = Extent::Whole;
    bool keepsBase = true;
    bool isProved = true;
    /// As in `Buffer`.
    std::string allocator;
    /// It is new, and nothing has been written to it.
    bool isUndefined = false;
    /// It is a constant global.
    bool isReadOnly = false;

    bool operator==(const Result &) const = default;
    BUFFERLENS_FIELDS(Result, kind, argument, extent, keepsBase, isProved,
                      allocator, isUndefined, isReadOnly)
  };

  /// It may do anything.
  static Summary unknown() { return {.isUnknown = true}; }
  /// It may do anything, and then ends the program or runs for ever.
  static Summary fatal() { return {.isUnknown = true, .aborts = true}; }
  /// What is assumed of a function without a body.
  static Summary ofDeclaration(unsigned numArguments, unsigned numResults);
  static Summary of(const Trace &trace);
  static Summary decode(StringRef text);
  std::string encode() const;
  bool operator==(const Summary &) const = default;

  bool isUnknown = false;
  /// No path is known to return yet: where the search in a recursion starts.
  bool neverReturns = false;
  bool isDeclaration = false;
  /// No call of it returns, or only those for which the guard holds.
  bool aborts = false;
  Guard returnGuard;
  /// It holds memory of its own for a while.
  bool allocates = false;
  unsigned elsewhere = 0;
  std::vector<Argument> arguments;
  std::vector<Result> results;

  BUFFERLENS_FIELDS(Summary, isUnknown, isDeclaration, aborts, returnGuard,
                    allocates, elsewhere, arguments, results)
};

using GetSummary = function_ref<const Summary &(CallOpInterface)>;

} // namespace bufferlens
