#include "Preview/Input.h"

#include "Support/Text.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/SourceMgr.h"

using namespace bufferlens;

static constexpr llvm::StringLiteral kBufferName = "<input>";

StringRef bufferlens::takeSuffixName(StringRef text) {
  if (!text.empty() && llvm::isDigit(text.front()))
    return text.take_while(llvm::isDigit);
  return text.take_while(
      [](char c) { return llvm::isAlnum(c) || StringRef("$._-").contains(c); });
}

static void takeNotes(Input &input, const AsmParserState &state,
                      const llvm::SourceMgr &sources, unsigned firstLine) {
  const char *end = sources.getMemoryBuffer(1)->getBufferEnd();
  auto getLine = [&](SMLoc loc) {
    return firstLine + sources.FindLineNumber(loc, 1) - 1;
  };
  auto getName = [&](SMRange range) {
    const char *name = range.Start.getPointer() + 1;
    return takeSuffixName(StringRef(name, end - name)).str();
  };

  for (const auto &definition : state.getOpDefs()) {
    Written &written = input.ops[definition.op];
    written.line = getLine(definition.loc.Start);
    written.lastLine = getLine(definition.scopeLoc.End);
    unsigned next = definition.op->getNumResults();
    for (const auto &group : llvm::reverse(definition.resultGroups)) {
      written.names.push_back(
          {getName(group.definition.loc), next - group.startIndex});
      written.line = getLine(group.definition.loc.Start);
      next = group.startIndex;
    }
    std::ranges::reverse(written.names);
  }

  // The state also lists blocks that an op's parser read and then dropped.
  input.module->walk([&](Block *block) {
    const auto *definition = state.getBlockDef(block);
    if (!definition)
      return;
    SMRange label = definition->definition.loc;
    if (label.isValid() && *label.Start.getPointer() == '^')
      input.labels[block] = getName(label);
    for (auto [value, argument] :
         llvm::zip(block->getArguments(), definition->arguments))
      if (argument.loc.isValid())
        input.arguments[value] = {
            getLine(argument.loc.Start), {}, {{getName(argument.loc)}}};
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
  StringRef rest = message;
  if (!rest.consume_front("Dialect `"))
    return message;
  return ("passes cannot run on the custom syntax of the unknown dialect '" +
          rest.split('\'').first +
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

  std::string error;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (!error.empty() || diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return;
    auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
    SourceLine line;
    if (place && place.getFilename() == kBufferName && place.getLine() > 0)
      line = firstLine + place.getLine() - 1;
    error = describeAt(line, explainParseError(diagnostic.str()));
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
    return llvm::createStringError(error);
  takeNotes(input, state, sources, firstLine);
  return input;
}

/// Reads `%a, %b:2 =` from the end of `text`.
static SmallVector<NameGroup, 1> readResultNames(StringRef text) {
  SmallVector<NameGroup, 1> names;
  for (text = text.rtrim();
       text.consume_back(names.empty() ? "=" : ",") && text.contains('%');) {
    auto [before, group] = text.rsplit('%');
    NameGroup &added = names.emplace_back(takeSuffixName(group).str());
    if (group.contains(':'))
      group.split(':').second.trim().getAsInteger(10, added.size);
    text = before.rtrim();
  }
  std::ranges::reverse(names);
  return names;
}

void bufferlens::traceToSource(Input &input, StringRef source,
                               unsigned firstLine) {
  SmallVector<StringRef> lines;
  source.split(lines, '\n');
  struct Place {
    SourceLine line;
    StringRef before, after;
  };
  auto find = [&](Location location) -> Place {
    auto at = dyn_cast<FileLineColLoc>(location);
    if (!at || at.getFilename() != "<stdin>" || at.getLine() == 0 ||
        at.getLine() > lines.size() || at.getColumn() == 0)
      return {};
    StringRef line = lines[at.getLine() - 1];
    return {firstLine + at.getLine() - 1, line.take_front(at.getColumn() - 1),
            line.substr(at.getColumn() - 1)};
  };

  input.ops.clear();
  input.arguments.clear();
  input.labels.clear();
  input.aliases.clear();
  input.module->walk([&](Operation *op) {
    Place place = find(op->getLoc());
    Written written = {place.line, place.line, readResultNames(place.before)};
    unsigned count = 0;
    for (const NameGroup &group : written.names)
      count += group.size;
    // An op that a parser builds by itself has the place of its parent.
    Operation *parent = op->getParentOp();
    if (count != op->getNumResults() ||
        (parent && parent->getLoc() == op->getLoc()))
      written.names.clear();
    input.ops[op] = std::move(written);
  });
  input.module->walk([&](Block *block) {
    for (BlockArgument argument : block->getArguments())
      if (Place place = find(argument.getLoc()); place.after.consume_front("%"))
        input.arguments[argument] = {
            place.line, {}, {{takeSuffixName(place.after).str()}}};
  });
}
