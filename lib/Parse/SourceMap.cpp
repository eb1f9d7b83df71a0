#include "Parse/SourceMap.h"

#include "Parse/ParseAttempt.h"
#include "Parse/Spelling.h"

using namespace bufferlens;

SourceMap::SourceMap(StringRef text, Operation *root,
                     const AsmParserState &state, StringRef parsed,
                     const OffsetMap &offsets)
    : text(text) {
  // The parser's ranges of names stop short of '$' and '-'.
  auto readName = [&](SMLoc start) {
    return Lexer(text, offsets.toOriginal(start.getPointer() - parsed.data()))
        .next()
        .getSpan();
  };
  auto addBlock = [&](Block &block) {
    const auto *definition = state.getBlockDef(&block);
    if (!definition)
      return;
    if (definition->definition.loc.isValid())
      if (Span label = readName(definition->definition.loc.Start);
          label.of(text).starts_with("^"))
        labels[&block] = label;
    for (auto [argument, written] :
         llvm::zip(block.getArguments(), definition->arguments))
      if (written.loc.isValid())
        values[argument] = {readName(written.loc.Start)};
  };
  root->walk([&](Operation *op) {
    for (Region &region : op->getRegions())
      llvm::for_each(region, addBlock);
    const auto *definition = state.getOpDef(op);
    if (!definition)
      return;
    OpSource source{offsets.toOriginal(findOpSpan(parsed, *definition)),
                    readName(definition->loc.Start)};
    // A half-typed op may have no name.
    if (source.name.begin != source.span.begin)
      source.name = {source.span.begin, source.span.begin};
    unsigned end = op->getNumResults();
    for (const auto &group : llvm::reverse(definition->resultGroups)) {
      Span name = readName(group.definition.loc.Start);
      for (unsigned i = group.startIndex; i < end; ++i)
        values[op->getResult(i)] = {name, i - group.startIndex,
                                    end - group.startIndex};
      end = group.startIndex;
      source.span.begin = name.begin;
    }
    ops[op] = source;
  });
  for (const auto &alias : state.getTypeAliasDefs())
    if (alias.value)
      typeAliases.emplace_back("!" + alias.name.str(), alias.value);
}

const OpSource *SourceMap::lookUp(Operation *op) const {
  auto found = ops.find(op);
  return found == ops.end() ? nullptr : &found->second;
}

OpSource SourceMap::locate(Operation *op) const {
  for (; op; op = op->getParentOp())
    if (const OpSource *source = lookUp(op))
      return *source;
  return {};
}

std::optional<Span> SourceMap::getDefinition(Value value) const {
  auto found = values.find(value);
  return found == values.end() ? std::nullopt
                               : std::optional(found->second.name);
}

std::optional<Span> SourceMap::getLabel(Block *block) const {
  auto found = labels.find(block);
  return found == labels.end() ? std::nullopt : std::optional(found->second);
}

std::string SourceMap::getName(Value value) const {
  ValueSource source = values.lookup(value);
  if (source.name.empty())
    return "";
  return spellUse({source.name.of(text).drop_front().str(), source.groupSize},
                  source.number);
}

void SourceMap::transfer(Operation *op, Operation *replacement) {
  assert(op->getNumResults() == replacement->getNumResults());
  auto move = [](auto &map, auto from, auto to) {
    if (auto found = map.find(from); found != map.end()) {
      auto source = found->second;
      map.erase(found);
      map[to] = source;
    }
  };
  move(ops, op, replacement);
  for (auto [from, to] : llvm::zip(op->getResults(), replacement->getResults()))
    move(values, Value(from), Value(to));
  names.reset();
}

Value SourceMap::resolve(Operation *user, StringRef name,
                         unsigned number) const {
  index();
  for (Region *region = user->getParentRegion(); region;
       region = region->getParentRegion()) {
    Value first = names->values.lookup({region, name});
    if (!first)
      continue;
    if (number >= values.lookup(first).groupSize)
      return nullptr;
    auto result = dyn_cast<OpResult>(first);
    return result
               ? result.getOwner()->getResult(result.getResultNumber() + number)
               : first;
  }
  return nullptr;
}

void SourceMap::index() const {
  if (names)
    return;
  names.emplace();
  DenseMap<size_t, Value> definedAt;
  DenseMap<size_t, Block *> labelledAt;
  for (auto [key, source] : values) {
    Value value = key;
    if (source.number != 0)
      continue;
    // Of two definitions of a name, uses mean the first.
    Value &named =
        names->values[{value.getParentRegion(), source.name.of(text)}];
    if (!named || source.name < values.lookup(named).name)
      named = value;
    definedAt[source.name.begin] = value;
  }
  for (auto [block, label] : labels) {
    names->blocks[{block->getParent(), label.of(text)}] = block;
    labelledAt[label.begin] = block;
  }
  for (auto [op, source] : ops)
    names->ops.emplace_back(source.span, op);
  llvm::sort(names->ops, llvm::less_first());

  SmallVector<std::pair<Span, Operation *>> open;
  ArrayRef<std::pair<Span, Operation *>> ahead = names->ops;
  Lexer lexer(text);
  for (Token token = lexer.next(); !token.is(Token::End);
       token = lexer.next()) {
    if (!token.is(Token::Value) && !token.is(Token::Block))
      continue;
    while (!ahead.empty() && ahead.front().first.begin <= token.offset)
      open.push_back(ahead.consume_front());
    while (!open.empty() && open.back().first.end <= token.offset)
      open.pop_back();
    if (open.empty())
      continue;
    Occurrence found{token.getNameSpan(), token.getEnd(), open.back().second,
                     definedAt.lookup(token.offset),
                     labelledAt.lookup(token.offset)};
    found.isDefinition = found.value || found.block;
    if (!found.isDefinition && token.is(Token::Value))
      found.value = resolve(found.owner, token.getName(),
                            token.getResultNumber().value_or(0));
    else if (!found.isDefinition)
      found.block =
          names->blocks.lookup({found.owner->getParentRegion(), token.text});
    names->occurrences.push_back(found);
  }
}

Operation *SourceMap::findOp(size_t offset) const {
  index();
  auto after = llvm::partition_point(
      names->ops, [&](const auto &op) { return op.first.begin <= offset; });
  Operation *op = after == names->ops.begin() ? nullptr : after[-1].second;
  while (op && !locate(op).span.touches(offset))
    op = op->getParentOp();
  return op && lookUp(op) ? op : nullptr;
}

ArrayRef<Occurrence> SourceMap::getOccurrences() const {
  index();
  return names->occurrences;
}

ArrayRef<Occurrence> SourceMap::getOccurrences(Span span) const {
  auto findFirstFrom = [&](size_t offset) {
    return llvm::partition_point(getOccurrences(), [&](const Occurrence &o) {
      return o.name.begin < offset;
    });
  };
  return {findFirstFrom(span.begin), findFirstFrom(span.end)};
}
