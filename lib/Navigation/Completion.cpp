#include "Navigation/Completion.h"

#include "Navigation/SymbolTree.h"
#include "Parse/Recovery.h"

#include "mlir/AsmParser/CodeComplete.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/StringSet.h"

using namespace bufferlens;

static constexpr size_t kMaxDetailSize = 80;
static constexpr llvm::StringLiteral kSigils = "%^#!@";

std::optional<size_t> bufferlens::findCompletionStart(StringRef text,
                                                      size_t offset) {
  if (offset == 0)
    return offset;
  Token token = findToken(text.take_front(offset), offset - 1);
  if (token.getEnd() != offset || token.text.empty())
    return offset;
  if (token.is(Token::Comment))
    return std::nullopt;
  if (kSigils.contains(token.text.front()))
    return token.offset;
  if (!token.is(Token::Word) && !token.is(Token::String))
    return offset;
  size_t dot = token.text.find('.');
  return token.offset +
         (dot == StringRef::npos ? token.is(Token::String) : dot + 1);
}

StringRef bufferlens::findCompletedDialect(StringRef text, size_t start) {
  if (!text.take_front(start).ends_with("."))
    return "";
  Token token = findToken(text.take_front(start), start - 1);
  StringRef before = text.take_front(token.offset);
  // Attributes have such names too, as in `{llvm.`.
  bool beginsOp = isFirstOnLine(text, token.offset) ||
                  before.rtrim().ends_with("=") || before.ends_with("{ ");
  return beginsOp && (token.is(Token::Word) || token.is(Token::String))
             ? token.text.ltrim('"').drop_back()
             : "";
}

Completions bufferlens::completeOpNames(MLIRContext &context,
                                        StringRef dialect) {
  Completions result;
  if (context.getOrLoadDialect(dialect))
    for (RegisteredOperationName op : context.getRegisteredOperations())
      if (op.getDialectNamespace() == dialect)
        result.items.push_back(
            {op.stripDialect().str(), Completion::Op, "operation"});
  return result;
}

void bufferlens::addTypeCompletions(Completions &completions) {
  for (StringRef name : llvm::split(
           "memref tensor vector complex tuple index none i1 i8 i16 i32 "
           "i64 si8 si16 si32 si64 ui8 ui16 ui32 ui64 bf16 f16 f32 f64 "
           "f80 f128",
           ' '))
    completions.items.push_back({name.str(), Completion::Type, "builtin"});
  completions.aliasSigils += '!';
}

namespace {
class Collector : public AsmParserCodeCompleteContext {
public:
  Collector(SMLoc place, MLIRContext &context, Completions &result)
      : AsmParserCodeCompleteContext(place), context(context), result(result) {}

  void completeDialectName(StringRef prefix) override {
    for (StringRef dialect : context.getAvailableDialects())
      add(prefix + dialect, Completion::Dialect, "dialect");
  }
  void completeOperationName(StringRef dialect) override {
    llvm::append_range(result.items, completeOpNames(context, dialect).items);
  }
  void appendSSAValueCompletion(StringRef name, std::string type) override {
    add(name, Completion::Value, type);
  }
  void appendBlockCompletion(StringRef name) override {
    add(name, Completion::Block, "");
  }
  void completeExpectedTokens(ArrayRef<StringRef> tokens,
                              bool optional) override {
    for (StringRef token : tokens)
      add(token, Completion::Keyword, optional ? "optional" : "");
  }
  void completeAttribute(const llvm::StringMap<Attribute> &aliases) override {
    addBuiltins("affine_map affine_set array dense dense_resource false loc "
                "sparse strided true unit");
    completeDialectAttributeOrAlias(aliases);
  }
  void
  completeDialectAttributeOrAlias(const llvm::StringMap<Attribute> &) override {
    completeDialectName("#");
    result.aliasSigils += '#';
  }
  void completeType(const llvm::StringMap<Type> &aliases) override {
    addTypeCompletions(result);
    completeDialectName("!");
  }
  void completeDialectTypeOrAlias(const llvm::StringMap<Type> &) override {
    completeDialectName("!");
    result.aliasSigils += '!';
  }

private:
  void add(const Twine &label, Completion::Kind kind, StringRef detail) {
    result.items.push_back({label.str(), kind, detail.str()});
  }
  void addBuiltins(StringRef names) {
    for (StringRef name : llvm::split(names, ' '))
      add(name, Completion::Op, "builtin");
  }

  MLIRContext &context;
  Completions &result;
};
} // namespace

/// The parser knows no names inside an op that it cannot read, and no blocks
/// that come later.
static void addVisibleNames(const ParsedUnit &unit, size_t offset, char sigil,
                            Completions &result) {
  const SourceMap &map = unit.getMap();
  Operation *op = unit.getRoot() ? map.findOp(offset) : nullptr;
  if (!op)
    return;
  for (const Occurrence &found : map.getOccurrences(unit.getSource().span)) {
    StringRef name = found.name.of(unit.getText());
    if (!found.isDefinition || name.front() != sigil)
      continue;
    if (found.block && found.block->getParent() == op->getParentRegion())
      result.items.push_back({name.str(), Completion::Block});
    if (found.value && found.name.end < map.locate(op).span.begin &&
        map.resolve(op, name) == found.value)
      result.items.push_back(
          {name.str(), Completion::Value, debugString(found.value.getType())});
  }
}

Completions bufferlens::completeInUnit(MLIRContext &context,
                                       const ParsedUnit &unit, size_t offset) {
  Completions result;
  StringRef text = unit.getText();
  size_t start = findCompletionStart(text, offset).value_or(offset);
  char sigil =
      start < offset && kSigils.contains(text[start]) ? text[start] : 0;
  size_t cursor = start + (sigil != 0);

  Recovery recovery(context, unit.getSource());
  recovery.run();
  // The op that ends before a space is still being typed, so it stays as it is.
  ParseAttempt attempt(
      context, text.take_front(cursor),
      recovery.getPatchesBefore(text.take_front(cursor).rtrim(" \t").size()));
  Collector collector(attempt.getLocation(cursor), context, result);
  (void)attempt.parse(&collector);
  if (!sigil)
    return result;

  addVisibleNames(unit, start, sigil, result);
  llvm::StringSet<> seen;
  std::erase_if(result.items, [&](const Completion &item) {
    return item.label.front() != sigil || !seen.insert(item.label).second;
  });
  return result;
}

void bufferlens::addGlobalCompletions(const Outline &outline, size_t offset,
                                      Completions &completions) {
  size_t start = findCompletionStart(outline.text, offset).value_or(offset);
  StringRef typed = outline.text.slice(start, offset);
  const Split &split = outline.getSplit(outline.findItem(offset));
  if (typed.starts_with("@")) {
    SymbolNode root = buildSymbolTree(outline, split);
    for (const SymbolNode *scope : findEnclosing(root, start))
      for (const SymbolNode &symbol : scope->members)
        if (!symbol.name.empty() && symbol.nameSpan.begin != start) {
          StringRef written = symbol.nameSpan.of(outline.text);
          written.consume_front("@");
          completions.items.push_back({"@" + written.str(), Completion::Symbol,
                                       symbol.opName.of(outline.text).str()});
        }
    return;
  }
  StringRef sigils = !typed.empty() && kSigils.contains(typed.front())
                         ? typed.take_front()
                         : StringRef(completions.aliasSigils);
  for (const Item &item :
       outline.items.slice(split.firstItem, split.endItem - split.firstItem)) {
    StringRef name = item.read(item.name, outline.text);
    if (item.kind != Item::Alias || !sigils.contains(name.front()))
      continue;
    StringRef value = item.read(item.code, outline.text).split('=').second;
    completions.items.push_back(
        {name.str(), Completion::Alias,
         "alias: " + value.ltrim().take_front(kMaxDetailSize).str()});
  }
}
