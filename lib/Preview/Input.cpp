#include "Preview/Input.h"

#include "Dialects/MlirVersion.h"
#include "Parse/SourceMap.h"
#include "Support/LineIndex.h"
#include "Syntax/SyntaxTree.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"

using namespace bufferlens;

static constexpr llvm::StringLiteral kBufferName = "<input>";

/// Keeps what the source map says in a form that outlasts the text and the ops.
static void takeNotes(Input &input, const AsmParserState &state, StringRef text,
                      unsigned firstLine) {
  SourceMap map(text, *input.module, state, text);
  LineIndex lines(text);
  auto getLine = [&](size_t offset) -> unsigned {
    return firstLine + lines.getLine(offset);
  };
  auto getName = [&](Span name) { return name.of(text).drop_front().str(); };

  input.module->walk([&](Operation *op) {
    const OpSource *source = map.lookUp(op);
    if (!source)
      return;
    Written &written = input.ops[op];
    written = {getLine(source->span.begin), getLine(source->span.end)};
    std::optional<Span> group;
    for (Value result : op->getResults()) {
      std::optional<Span> name = map.getDefinition(result);
      if (name && std::exchange(group, name) == name)
        ++written.names.back().size;
      else if (name)
        written.names.push_back({getName(*name)});
    }
  });
  input.module->walk([&](Block *block) {
    if (std::optional<Span> label = map.getLabel(block))
      input.labels[block] = getName(*label);
    for (Value argument : block->getArguments())
      if (std::optional<Span> name = map.getDefinition(argument))
        input.arguments[argument] = {
            getLine(name->begin), {}, {{getName(*name)}}};
  });

  for (const auto &alias : state.getAttributeAliasDefs())
    if (alias.value && !isa<LocationAttr>(alias.value))
      input.aliases.try_emplace(llvm::to_string(alias.value),
                                "#" + alias.name.str());
  for (const auto &alias : state.getTypeAliasDefs())
    input.aliases.try_emplace(llvm::to_string(alias.value),
                              "!" + alias.name.str());
}

/// Rewords MLIR's complaint about an op whose dialect is not loaded.
static std::string explainParseError(const std::string &message) {
  std::optional<StringRef> dialect = findMissingDialect(message);
  if (!dialect)
    return message;
  return ("passes cannot run on the custom syntax of the unknown dialect '" +
          *dialect +
          "'; load the dialect with --load-dialect-plugin, or name your "
          "project's *-opt program with --opt or the setting 'optPath'")
      .str();
}

llvm::Expected<Input> bufferlens::parseInput(StringRef text, unsigned firstLine,
                                             MLIRContext &context) {
  text = dropByteOrderMark(text);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(text, kBufferName), SMLoc());

  std::optional<PreviewError> error;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (error || diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return;
    auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
    SourceLine line;
    if (place && place.getFilename() == kBufferName && place.getLine() > 0)
      line = firstLine + place.getLine() - 1;
    error = {line, explainParseError(diagnostic.str())};
  });

  Input input;
  Block block;
  AsmParserState state;
  ParserConfig config(&context, /*verifyAfterParse=*/true,
                      input.resources.get());
  if (succeeded(parseAsmSourceFile(sources, &block, config, &state)))
    input.module =
        mlir::detail::constructContainerOpForParserIfNecessary<ModuleOp>(
            &block, &context, UnknownLoc::get(&context));
  if (!input.module)
    return error ? createErrorAt(error->line, error->message)
                 : llvm::createStringError("the parser gave no reason");
  takeNotes(input, state, sources.getMemoryBuffer(1)->getBuffer(), firstLine);
  return input;
}

void bufferlens::traceToSource(Input &input, StringRef source,
                               unsigned firstLine) {
  // MLIR cannot parse this source here, so the syntax tree supplies the names.
  SyntaxTree tree(source);
  LineIndex lines(source);
  auto findOffset = [&](Location location) -> std::optional<size_t> {
    auto at = dyn_cast<FileLineColLoc>(location);
    if (!at || at.getFilename() != kStandardInputName || at.getLine() == 0 ||
        at.getLine() > lines.getLine(source.size()) + 1 || at.getColumn() == 0)
      return std::nullopt;
    return std::min(source.size(),
                    lines.getLineStart(at.getLine() - 1) + at.getColumn() - 1);
  };
  auto getLine = [&](size_t offset) -> unsigned {
    return firstLine + lines.getLine(offset);
  };

  input.ops.clear();
  input.arguments.clear();
  input.labels.clear();
  input.aliases.clear();
  input.module->walk([&](Operation *op) {
    std::optional<size_t> offset = findOffset(op->getLoc());
    if (!offset)
      return;
    Written &written = input.ops[op];
    written.line = written.lastLine = getLine(*offset);
    // An op that a parser builds by itself has the place of its parent.
    const Statement *statement = findStatement(tree.statements, *offset);
    Operation *parent = op->getParentOp();
    if (!statement || statement->head.name.offset != *offset ||
        (parent && parent->getLoc() == op->getLoc()))
      return;
    unsigned count = 0;
    for (const OpHead::ResultGroup &group : statement->head.results) {
      written.names.push_back(
          {group.name.of(source).drop_front().str(), group.count});
      count += group.count;
    }
    if (count != op->getNumResults())
      written.names.clear();
  });
  input.module->walk([&](Block *block) {
    for (BlockArgument argument : block->getArguments())
      if (std::optional<size_t> offset = findOffset(argument.getLoc()))
        if (Token name = Lexer(source, *offset).next(); name.is(Token::Value))
          input.arguments[argument] = {
              getLine(*offset), {}, {{name.getName().drop_front().str()}}};
  });
}
