#include "Parse/ParseAttempt.h"

#include "Dialects/MlirVersion.h"
#include "Syntax/Lexer.h"

#include "mlir/AsmParser/AsmParser.h"

using namespace bufferlens;

ParseAttempt::ParseAttempt(MLIRContext &context, StringRef text,
                           ArrayRef<TextEdit> patches)
    : context(context), patched(applyEdits(text, patches)), offsets(patches) {
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(patched, kUnitBufferName), SMLoc());
}

std::optional<size_t> ParseAttempt::locate(Location location) {
  auto place = dyn_cast<FileLineColLoc>(location);
  if (!place || place.getFilename() != kUnitBufferName)
    return std::nullopt;
  SMLoc line = sources.FindLocForLineAndColumn(sources.getMainFileID(),
                                               place.getLine(), 1);
  if (!line.isValid())
    return std::nullopt;
  size_t offset = line.getPointer() - patched.data() + place.getColumn() - 1;
  return offsets.toOriginal(std::min(offset, patched.size()));
}

Span bufferlens::findOpSpan(StringRef parsed,
                            const AsmParserState::OperationDefinition &op) {
  size_t begin = op.scopeLoc.Start.getPointer() - parsed.data();
  size_t end = op.scopeLoc.End.getPointer() - parsed.data();
  // The parser's range leaves out the `<...>` of an unknown dialect's last
  // type.
  if (parsed.substr(end).starts_with("<")) {
    Lexer lexer(parsed, end);
    Token token;
    int depth = 0;
    do {
      token = lexer.next();
      depth +=
          static_cast<int>(token.is('<')) - static_cast<int>(token.is('>'));
    } while (depth > 0 && !token.is(Token::End));
    end = token.getEnd();
  }
  return {begin, end};
}

/// While the parser reports undefined names, its IR is complete and still
/// alive, and each such name is the result of a placeholder op in no block.
void ParseAttempt::findUndefinedUses() {
  // The last op to be finished is in the parser's outermost one.
  Operation *top = nullptr;
  for (const auto &definition : state.getOpDefs())
    top = definition.op;
  if (!top || !top->getParentOp())
    return;
  top->getParentOp()->walk([&](Operation *op) {
    for (Value operand : op->getOperands())
      if (Operation *source = operand.getDefiningOp();
          source && !source->getBlock())
        if (std::optional<size_t> offset = locate(source->getLoc()))
          undefinedUses.emplace_back(*offset, operand.getType());
  });
}

LogicalResult ParseAttempt::parse(AsmParserCodeCompleteContext *completion) {
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return;
    ParseError error{locate(diagnostic.getLocation()), diagnostic.str()};
    if (errors.empty() && hasWording(error.message, Wording::UndeclaredValue))
      findUndefinedUses();
    auto addTypes = [&](const Diagnostic &from) {
      for (const DiagnosticArgument &argument : from.getArguments())
        if (argument.getKind() ==
            DiagnosticArgument::DiagnosticArgumentKind::Type)
          error.types.push_back(argument.getAsType());
    };
    addTypes(diagnostic);
    for (const Diagnostic &note : diagnostic.getNotes()) {
      addTypes(note);
      // That long list depends on what the context has read before.
      if (hasWording(note.str(), Wording::ListOfDialects))
        continue;
      if (std::optional<size_t> offset = locate(note.getLocation()))
        error.notes.emplace_back(*offset, note.str());
    }
    errors.push_back(std::move(error));
  });
  root = ModuleOp::create(UnknownLoc::get(&context));
  ParserConfig config(&context, /*verifyAfterParse=*/false);
  return parseAsmSourceFile(sources, root->getBody(), config, &state,
                            completion);
}
