// Parses the IR that passes will run on, and notes how its text was written.
#pragma once

#include "Parse/Spelling.h"
#include "Preview/Result.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace bufferlens {

/// What the source says about an op or a block argument.
struct Written {
  SourceLine line;
  SourceLine lastLine;
  SmallVector<NameGroup, 1> names;
};

struct Input {
  OwningOpRef<ModuleOp> module;
  /// Resources that no loaded dialect reads, kept to be printed again.
  std::unique_ptr<FallbackAsmResourceMap> resources =
      std::make_unique<FallbackAsmResourceMap>();
  DenseMap<Operation *, Written> ops;
  DenseMap<Value, Written> arguments;
  /// Without the caret.
  DenseMap<Block *, std::string> labels;
  /// From an attribute or type, as MLIR prints it, to its alias with the sign.
  llvm::StringMap<std::string> aliases;
};

/// Parses and verifies text whose first line is `firstLine` of the file.
llvm::Expected<Input> parseInput(StringRef text, unsigned firstLine,
                                 MLIRContext &context);

/// For IR that another program read from `source` on its standard input and
/// printed with locations: replaces the notes by what those locations lead to.
void traceToSource(Input &input, StringRef source, unsigned firstLine);

} // namespace bufferlens
