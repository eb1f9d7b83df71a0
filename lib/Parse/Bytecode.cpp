#include "Parse/Bytecode.h"

#include "Support/Text.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace bufferlens;

bool bufferlens::isBytecode(StringRef contents) {
  return mlir::isBytecode(llvm::MemoryBufferRef(contents, ""));
}

/// Reads text or bytecode as a module. The error is MLIR's first.
static llvm::Expected<OwningOpRef<ModuleOp>>
read(StringRef contents, StringRef name, const ParserConfig &config) {
  std::string error;
  ScopedDiagnosticHandler handler(config.getContext(), [&](Diagnostic &found) {
    if (!error.empty() || found.getSeverity() != DiagnosticSeverity::Error)
      return;
    auto place = found.getLocation()->findInstanceOf<FileLineColLoc>();
    if (place && place.getFilename() == name && place.getLine() > 0)
      error = "line " + std::to_string(place.getLine()) + ": ";
    error += found.str();
  });
  // Constants in bytecode are read in place, so the buffer must be aligned.
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(contents, name), SMLoc());
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, config);
  if (!module)
    return llvm::createStringError(error);
  return std::move(module);
}

llvm::Expected<std::string> bufferlens::printBytecode(StringRef bytes,
                                                      bool withLocations,
                                                      MLIRContext &context) {
  FallbackAsmResourceMap resources;
  auto module = read(bytes, "bytecode",
                     {&context, /*verifyAfterParse=*/false, &resources});
  if (!module)
    return module.takeError();
  std::string text;
  llvm::raw_string_ostream os(text);
  AsmState state(**module, OpPrintingFlags().enableDebugInfo(withLocations),
                 nullptr, &resources);
  module->get()->print(os, state);
  return text;
}

llvm::Expected<std::string> bufferlens::writeBytecode(StringRef text,
                                                      StringRef name,
                                                      MLIRContext &context) {
  text = dropByteOrderMark(text);
  FallbackAsmResourceMap resources;
  auto module =
      read(text, name, {&context, /*verifyAfterParse=*/true, &resources});
  if (!module)
    return module.takeError();
  std::string bytes;
  llvm::raw_string_ostream os(bytes);
  if (failed(writeBytecodeToFile(**module, os, {resources})))
    return llvm::createStringError("MLIR could not write this as bytecode");
  return bytes;
}
