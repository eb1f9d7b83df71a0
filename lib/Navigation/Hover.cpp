#include "Navigation/Hover.h"

#include "Dialects/DeclaredOp.h"
#include "Navigation/Names.h"
#include "Parse/ProjectOpReader.h"
#include "Parse/Spelling.h"
#include "Support/Markdown.h"

#include "mlir/IR/SymbolTable.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

static constexpr int64_t kMaxShownElements = 16;

std::string bufferlens::showCode(StringRef code) {
  return asCodeBlock(code.size() > kMaxHoverCode
                         ? code.take_front(kMaxHoverCode).str() + "..."
                         : code.str());
}

namespace {
class Describer {
public:
  explicit Describer(const ParsedUnit &unit) : unit(unit), map(unit.getMap()) {}

  std::string describeValue(Value value, bool isGroup) const;
  std::string describeBlock(Block *block) const;
  std::string describeOp(Operation *op) const;
  std::string getOpName(Operation *op) const;

private:
  std::string getBlockName(Block *block) const;
  bool isAsWritten(Operation *op) const;
  std::string printGeneric(Operation *op) const;

  const ParsedUnit &unit;
  const SourceMap &map;
};
} // namespace

std::string Describer::getOpName(Operation *op) const {
  return "\"" + escapeMarkdown(getWrittenName(op)) + "\"";
}

/// False for a stand-in, whose types are guesses.
bool Describer::isAsWritten(Operation *op) const {
  if (isDeclaredOp(op))
    return false;
  return op->isRegistered() ||
         (op->getName().getStringRef() != kOpaqueOpName &&
          map.locate(op).name.of(unit.getText()).starts_with("\""));
}

std::string Describer::getBlockName(Block *block) const {
  if (std::optional<Span> label = map.getLabel(block))
    return escapeMarkdown(label->of(unit.getText()));
  return "\\<Block #" + std::to_string(block->computeBlockNumber()) + ">";
}

std::string Describer::describeValue(Value value, bool isGroup) const {
  std::string text;
  llvm::raw_string_ostream out(text);
  Operation *op = value.getDefiningOp();
  SmallVector<std::string> types = {asCodeSpan(debugString(value.getType()))};
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    op = argument.getOwner()->getParentOp();
    out << "Operation: " << getOpName(op)
        << "\n\nBlock: " << getBlockName(argument.getOwner())
        << "\n\nArgument #" << argument.getArgNumber();
  } else {
    unsigned first = cast<OpResult>(value).getResultNumber();
    for (Value next : op->getResults().drop_front(first + 1))
      if (isGroup && map.getDefinition(next) == map.getDefinition(value))
        types.push_back(asCodeSpan(debugString(next.getType())));
    out << "Operation: " << getOpName(op) << "\n\nResult #";
    if (types.size() == 1)
      out << first;
    else
      out << "[" << first << ", " << first + types.size() - 1 << "]";
  }
  bool hasSureResults =
      op->getAttr(kDefinedAttr) == BoolAttr::get(op->getContext(), true);
  bool isGuess = !isAsWritten(op) &&
                 (isa<OpResult>(value) ? !hasSureResults
                                       : !map.getLabel(value.getParentBlock()));
  out << (types.size() == 1 ? "\n\nType: " : "\n\nTypes: ")
      << llvm::join(types, ", ") << (isGuess ? " (a guess)" : "") << "\n\n";
  return text;
}

std::string Describer::describeBlock(Block *block) const {
  std::string text = "Operation: " + getOpName(block->getParentOp()) +
                     "\n\nBlock #" +
                     std::to_string(block->computeBlockNumber()) + "\n\n";
  auto list = [&](StringRef title, auto blocks) {
    if (!blocks.empty())
      text += title.str() +
              llvm::join(llvm::map_range(
                             blocks, [&](Block *b) { return getBlockName(b); }),
                         ", ") +
              "\n\n";
  };
  list("Predecessors: ", block->getPredecessors());
  list("Successors: ", block->getSuccessors());
  return text;
}

/// With the user's names for its results, operands and successors.
std::string Describer::printGeneric(Operation *op) const {
  std::string printed;
  llvm::raw_string_ostream out(printed);
  op->print(out, OpPrintingFlags()
                     .printGenericOpForm()
                     .useLocalScope()
                     .skipRegions()
                     .elideLargeElementsAttrs(kMaxShownElements));
  OpSource source = map.locate(op);
  unsigned operand = 0;
  unsigned successor = 0;
  auto getName = [&](const Token &token) -> std::string {
    if (token.is(Token::Value) && operand < op->getNumOperands())
      return map.getName(op->getOperand(operand++));
    if (token.is(Token::Block) && successor < op->getNumSuccessors())
      return map.getLabel(op->getSuccessor(successor++))
          .value_or(Span())
          .of(unit.getText())
          .str();
    return "";
  };
  return unit.getText().slice(source.span.begin, source.name.begin).str() +
         replaceNames(dropResults(printed), getName);
}

std::string Describer::describeOp(Operation *op) const {
  // Its definition says more than its stand-in can.
  if (op->hasAttr(kDefinedAttr))
    return "";
  std::string text = getOpName(op);
  if (auto symbol = dyn_cast<SymbolOpInterface>(op);
      symbol && op->hasAttr(SymbolTable::getSymbolAttrName())) {
    llvm::raw_string_ostream(text) << " : " << symbol.getVisibility() << " @"
                                   << escapeMarkdown(symbol.getName());
  }
  if (!isAsWritten(op))
    return text + "\n\nThis op has an error or is of an unknown dialect, so "
                  "nothing is known of it.\n";
  return text + "\n\nGeneric Form:\n\n" + showCode(printGeneric(op));
}

std::optional<Hover> bufferlens::findHover(const ParsedUnit &unit,
                                           size_t offset) {
  if (!unit.getRoot())
    return std::nullopt;
  const SourceMap &map = unit.getMap();
  Describer describer(unit);
  Token token = findToken(unit.getText(), offset);
  for (const Occurrence &found : map.getOccurrences(token.getSpan())) {
    if (found.block)
      return Hover{found.name, describer.describeBlock(found.block)};
    if (found.value)
      return Hover{found.name,
                   describer.describeValue(found.value, found.isDefinition),
                   found.value};
  }
  Operation *op = map.findOp(token.offset);
  if (op && op->hasAttr(kDefinedAttr) && isGlobalName(unit.getText(), token))
    return Hover{token.getSpan(), describer.getOpName(op)};
  if (op && (map.locate(op).name == token.getSpan() ||
             isGlobalName(unit.getText(), token)))
    return Hover{token.getSpan(), describer.describeOp(op)};
  return std::nullopt;
}
