// What depends on the version of MLIR. Its diagnostics have no codes, so some
// must be told apart by their words. All such words are in MlirVersion.cpp, and
// test/unit/MlirVersionTest.cpp provokes each from MLIR itself, so a new
// release that rewords one fails a test. The other things to review for a new
// release are the tables in RenamedOps.cpp and OtherReleases.cpp.
#pragma once

#include "Support/LLVM.h"

#include <optional>
#include <string>

namespace bufferlens {

/// Such as "MLIR 22".
std::string getMlirName();

/// A kind of message. One message may be of several kinds.
enum class Wording : uint8_t {
  // From the parser.
  /// At a use; the note is at the definition, or at an earlier use.
  UseOfOtherType,
  /// At a definition; the note is at an earlier use.
  DefinitionOfOtherType,
  /// Comes only after the whole text was read.
  UndeclaredValue,
  /// A value or a block is undefined, or defined in a way that clashes.
  BadLocalName,
  /// Of a value, a block or an alias.
  Redefinition,
  UndefinedAlias,
  /// A token or a name is missing, rather than a type or attribute refused.
  Typo,
  /// From the parser of one op, or about an op that has none.
  InCustomOp,
  UnknownCustomOp,
  /// A note that lists what the context has loaded.
  ListOfDialects,

  // From verifiers and passes.
  /// It begins with the op's name, as most of a verifier's errors do.
  AboutAnOp,
  /// The op has other operands or attributes than its definition asks for.
  OtherSignature,
  /// The op's verifier looked at the ops around it.
  AboutEnclosingOps,
  /// The deallocation passes refuse IR that frees buffers by itself.
  AlreadyDeallocates,
};

bool hasWording(StringRef message, Wording wording);

/// The dialect, if the parser refused an op because that is not loaded.
std::optional<StringRef> findMissingDialect(StringRef message);

/// An error of One-Shot Bufferize without its general opening words.
StringRef getBufferizationReason(StringRef message);

/// The same, for an error in the options of a pass.
StringRef getPassOptionsReason(StringRef message);

/// The file name in the locations of what an `*-opt` program reads from a pipe.
inline constexpr llvm::StringLiteral kStandardInputName = "<stdin>";

struct LoggedError {
  /// From 0, if the error is in the program's standard input.
  std::optional<unsigned> line;
  StringRef message;
  /// From 0, if there is a `line`.
  unsigned column = 0;
  /// It is about some place in the IR, and not about the program's arguments.
  bool hasPlace = false;
};

/// The first error in what an `*-opt` program printed, or else the first line.
LoggedError findFirstError(StringRef log);

} // namespace bufferlens
