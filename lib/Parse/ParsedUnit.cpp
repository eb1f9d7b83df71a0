#include "Parse/ParsedUnit.h"

#include "Parse/Recovery.h"
#include "Parse/Verification.h"

using namespace bufferlens;

/// Gives an op that was patched the operands and the symbol that it names.
void ParsedUnit::completeOpaqueOp(Operation *op, const Token &symbol) {
  OpSource written = map.locate(op);
  SetVector<Value> operands;
  ArrayRef<Occurrence> rest =
      map.getOccurrences({written.name.begin, written.span.end});
  while (!rest.empty()) {
    const Occurrence &found = rest.front();
    if (found.owner != op) {
      // Skip an inner op at once, or deep nests would take quadratic time.
      Operation *inner = found.owner;
      while (inner->getParentOp() != op)
        inner = inner->getParentOp();
      rest = map.getOccurrences(
          {std::max(found.end, map.locate(inner).span.end), written.span.end});
      continue;
    }
    rest = rest.drop_front();
    if (found.value && !found.isDefinition && found.value.getDefiningOp() != op)
      operands.insert(found.value);
  }
  op->setOperands(operands.getArrayRef());

  Operation *parent = op->getParentOp();
  if (!symbol.is(Token::End) &&
      (!parent->isRegistered() || parent->hasTrait<OpTrait::SymbolTable>()))
    op->setAttr(
        SymbolTable::getSymbolAttrName(),
        StringAttr::get(op->getContext(), unescapeName(symbol.getName())));
}

/// An opaque op only uses a name that a known op beside it defines.
static void dropGuessedSymbols(Block *block) {
  StringRef key = SymbolTable::getSymbolAttrName();
  DenseSet<Attribute> defined;
  for (Operation &op : *block)
    if (auto symbol = dyn_cast<SymbolOpInterface>(op))
      defined.insert(symbol.getNameAttr());
  for (Operation &op : *block)
    if (!op.isRegistered() && defined.contains(op.getAttr(key)))
      op.removeAttr(key);
}

void ParsedUnit::attachSummaries(Block &block) {
  for (Operation &op : block) {
    size_t offset = map.locate(&op).span.begin;
    auto stub = llvm::partition_point(
        source.stubs, [&](const auto &s) { return s.offset < offset; });
    if (stub != source.stubs.end() && stub->offset == offset) {
      op.setDiscardableAttr(kSummaryAttr,
                            StringAttr::get(op.getContext(), stub->summary));
      // A public symbol must have a body.
      if (isa<SymbolOpInterface>(op))
        SymbolTable::setSymbolVisibility(&op, SymbolTable::Visibility::Private);
    } else if (op.hasTrait<OpTrait::SymbolTable>() && op.getNumRegions() == 1) {
      for (Block &inner : op.getRegion(0))
        attachSummaries(inner);
    }
  }
}

void ParsedUnit::findOps(Block &block) {
  for (Operation &op : block) {
    const OpSource *written = map.lookUp(&op);
    if (written && source.span.contains(written->span.begin))
      ops.push_back(&op);
    else if (written && written->span.touches(source.span))
      for (Region &region : op.getRegions())
        for (Block &inner : region)
          findOps(inner);
  }
}

ParsedUnit::ParsedUnit(MLIRContext &context, UnitSource unit,
                       IsExplained isExplained)
    : source(std::move(unit)), isExplained(isExplained) {
  Recovery recovery(context, source);
  std::unique_ptr<ParseAttempt> attempt = recovery.run();
  errors = std::move(recovery.errors);
  if (attempt) {
    map = attempt->createMap(getText());
    root = std::move(attempt->root);
    attempt.reset();
    root->walk([&](Operation *op) {
      if (op->hasTrait<OpTrait::SymbolTable>())
        for (Region &region : op->getRegions())
          for (Block &block : region)
            dropGuessedSymbols(&block);
      if (op->isRegistered())
        return;
      if (size_t name = map.locate(op).name.begin; recovery.isPatched(name))
        completeOpaqueOp(op, recovery.findSymbol(name));
    });
    llvm::append_range(errors,
                       recovery.projectOps.check(*root, map, [&](size_t name) {
                         return recovery.isPatched(name);
                       }));
    attachSummaries(*root->getBody());
    Verification verified = verifyAndIsolate(
        *root, map,
        {isExplained, [&](Span span) { return recovery.mentionsForeign(span); },
         source.isFragment});
    llvm::append_range(errors, verified.errors);
    numExplained = verified.numExplained;
    recovery.projectOps.declare(*root, map);
    root->walk([&](Operation *op) {
      if (op->getName().getStringRef() == kOpaqueOpName)
        op->setAttr(kWrittenNameAttr,
                    StringAttr::get(
                        &context, map.locate(op).name.of(getText()).trim('"')));
    });
    findOps(*root->getBody());
  }

  auto isElsewhere = [&](const auto &x) {
    return !source.span.touches(x.span.begin);
  };
  std::erase_if(errors, isElsewhere);
  for (Finding &error : errors)
    std::erase_if(error.notes, isElsewhere);
}

Subject ParsedUnit::getSubject(CheckOptions options) const {
  return {getRoot(), ops, std::move(options), [this](Value value) {
            std::string name = map.getName(value);
            return name.empty() ? "%<unnamed>" : name;
          }};
}
