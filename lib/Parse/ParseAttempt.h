// One run of MLIR's parser over a patched text.
#pragma once

#include "Parse/SourceMap.h"
#include "Support/Finding.h"

#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir {
class AsmParserCodeCompleteContext;
} // namespace mlir

namespace bufferlens {

/// The file name in the locations of parsed ops.
inline constexpr llvm::StringLiteral kUnitBufferName = "<bufferlens>";

struct ParseError {
  /// Absent if the error has no place in the text.
  std::optional<size_t> offset;
  std::string message;
  std::vector<std::pair<size_t, std::string>> notes;
  /// The types that the message, and then its notes, name.
  SmallVector<Type, 2> types;
};

/// Where an op is in the text that was parsed, from its name on.
Span findOpSpan(StringRef parsed,
                const AsmParserState::OperationDefinition &op);

/// All offsets are in the text as it was before the patches.
class ParseAttempt {
public:
  ParseAttempt(MLIRContext &context, StringRef text,
               ArrayRef<TextEdit> patches);

  /// Does not verify.
  LogicalResult parse(AsmParserCodeCompleteContext *completion = nullptr);

  size_t getOffset(SMLoc location) const {
    return offsets.toOriginal(location.getPointer() - patched.data());
  }
  /// The text of an op, from its name on.
  Span getOpSpan(const AsmParserState::OperationDefinition &op) const {
    return offsets.toOriginal(findOpSpan(patched, op));
  }
  /// After a success. `text` is the one that this was given.
  SourceMap createMap(StringRef text) const {
    return {text, root.get(), state, patched, offsets};
  }
  SMLoc getLocation(size_t offset) const {
    return SMLoc::getFromPointer(patched.data() + offsets.toEdited(offset));
  }

  OwningOpRef<ModuleOp> root;
  /// After a failure, only the ranges in it are still good.
  AsmParserState state;
  std::vector<ParseError> errors;
  /// For each name that is never defined, where it is first used and the type
  /// that this use expects. Filled only if the text has no other error.
  std::vector<std::pair<size_t, Type>> undefinedUses;

private:
  std::optional<size_t> locate(Location location);
  void findUndefinedUses();

  MLIRContext &context;
  std::string patched;
  OffsetMap offsets;
  llvm::SourceMgr sources;
};

} // namespace bufferlens
