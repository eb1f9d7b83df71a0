#include "Syntax/Outline.h"

#include "Syntax/Lexer.h"

using namespace bufferlens;

/// Dumps with locations have an alias for each op; one job each is too many.
static constexpr unsigned kMaxAliasesInUnit = 256;

ArrayRef<unsigned> bufferlens::lookUp(const NameTable &table,
                                      StringRef written) {
  auto found = written.contains('\\') ? table.find(unescapeName(written))
                                      : table.find(written);
  return found == table.end() ? ArrayRef<unsigned>() : found->second;
}

/// Whether it is the dump of an op, such as a function, without its module.
static bool isLoneOp(const Outline &outline, const Split &split) {
  return !split.title.empty() && split.aliases.empty() &&
         outline.items[split.firstItem].kind == Item::Op;
}

/// Lets an op that is dumped alone see the symbols that it names: each as it
/// was last dumped or, before any dump of the module, as it first will be.
static void lendSymbols(Outline &outline) {
  // `kNone` for a name that several modules define.
  DenseMap<StringRef, unsigned> latest;
  auto note = [&](const Split &split, bool replaces) {
    DenseMap<StringRef, unsigned> own;
    for (unsigned item = split.firstItem; item < split.endItem; ++item)
      if (outline.items[item].kind == Item::Op &&
          !outline.items[item].name.empty())
        if (auto [entry, isNew] = own.try_emplace(outline.getName(item), item);
            !isNew)
          entry->second = kNone;
    for (auto [name, item] : own)
      if (unsigned &known = latest.try_emplace(name, item).first->second;
          item == kNone || (replaces && known != kNone))
        known = item;
  };
  auto dumps = llvm::make_filter_range(
      outline.splits, [](const Split &split) { return !split.title.empty(); });
  for (const Split &split : dumps) {
    note(split, /*replaces=*/false);
    if (!isLoneOp(outline, split))
      break;
  }
  for (const Split &split : dumps) {
    if (!isLoneOp(outline, split))
      latest.clear();
    note(split, /*replaces=*/true);
    if (!isLoneOp(outline, split))
      continue;
    const Item &op = outline.items[split.firstItem];
    NameTable &symbols =
        outline.scopes[outline.scopeOf[split.firstItem]].symbols;
    for (Span mention : op.symbols)
      if (auto found = latest.find(op.read(mention, outline.text));
          found != latest.end() && found->second != kNone &&
          !symbols.contains(found->first))
        symbols[found->first].push_back(found->second);
  }
}

Outline::Outline(StringRef text, ArrayRef<Item> items)
    : text(text), items(items), scopeOf(items.size()),
      unitOf(items.size(), kNone) {
  assert(!items.empty() && items.back().kind == Item::End);
  buildScopes();
  lendSymbols(*this);
  buildUnits();
}

StringRef Outline::getName(unsigned item) const {
  auto found = unescapedNames.find(item);
  return found != unescapedNames.end()
             ? StringRef(found->second)
             : items[item].read(items[item].name, text);
}

/// A log that holds stdout too has the compiler's output after its last dump,
/// with no banner. A dump is one op, and a blank line ends it.
static bool beginsOutput(const Item &item, StringRef text) {
  return (item.kind == Item::Alias || item.kind == Item::Open) &&
         item.read({0, item.code.begin}, text).contains('\n');
}

void Outline::buildScopes() {
  unsigned numTopOps = 0;
  unsigned scope = 0;
  auto beginSplit = [&](size_t offset, unsigned firstItem, Span title) {
    numTopOps = 0;
    scope = scopes.size();
    scopes.push_back({static_cast<unsigned>(splits.size())});
    splits.push_back({{offset, offset}, firstItem, firstItem, title});
  };
  beginSplit(items.front().offset, 0, {});
  for (auto [index, item] : llvm::enumerate(items)) {
    if (scopes[scope].parent == kNone) {
      if (numTopOps == 1 && !splits.back().title.empty() &&
          beginsOutput(item, text))
        beginSplit(item.offset, index, {});
      numTopOps += item.kind == Item::Op || item.kind == Item::Open;
    }
    if (item.kind == Item::Close) {
      assert(scopes[scope].parent != kNone && "only an open module is closed");
      scopes[scope].closeItem = index;
      innerScopeOf[index] = scope;
      scope = scopes[scope].parent;
    }
    scopeOf[index] = scope;
    Split &split = splits.back();
    split.endItem = index + 1;
    split.span.end = item.getSpan().end;
    if (item.kind == Item::Split) {
      split.span.end = item.locate(item.code).begin;
      beginSplit(item.getSpan().end, index + 1, item.locate(item.name));
      continue;
    }
    NameTable &names =
        item.kind == Item::Alias ? split.aliases : scopes[scope].symbols;
    if (StringRef name = item.read(item.name, text); name.contains('\\'))
      unescapedNames[index] = unescapeName(name);
    // In generic form, a module's name may follow its body.
    if (!item.name.empty())
      names[getName(index)].push_back(
          item.kind == Item::Close ? getInnerScope(index).openItem : index);
    if (item.kind == Item::Open) {
      innerScopeOf[index] = scopes.size();
      scopes.push_back(
          {scopes[scope].split, scope, static_cast<unsigned>(index)});
      scope = scopes.size() - 1;
    }
  }
}

void Outline::buildUnits() {
  // Where a module's ops have results, all that may use them stay together.
  struct Loose {
    unsigned first = kNone;
    unsigned last = 0;
    bool sharesValues = false;
  };
  std::vector<Loose> loose(scopes.size());
  for (auto [index, item] : llvm::enumerate(items)) {
    if (item.kind != Item::Op || item.isFunction)
      continue;
    Loose &inScope = loose[scopeOf[index]];
    if (item.name.empty() || item.hasResults)
      inScope.first = std::min<unsigned>(inScope.first, index);
    inScope.last = index;
    inScope.sharesValues |= item.hasResults;
  }

  for (unsigned first = 0, end = 0; first < items.size(); first = end) {
    end = first + 1;
    Item::Kind kind = items[first].kind;
    if (kind == Item::Split || kind == Item::End)
      continue;
    if (Loose &inScope = loose[scopeOf[first]];
        inScope.sharesValues && inScope.first == first)
      end = inScope.last + 1;
    while (kind == Item::Alias && items[end].kind == Item::Alias &&
           end - first < kMaxAliasesInUnit)
      ++end;
    std::fill(&unitOf[first], &unitOf[end], units.size());
    units.push_back(
        {{items[first].offset, items[end - 1].getSpan().end}, first, end});
  }
}

unsigned Outline::findItem(size_t offset) const {
  const Item *after = llvm::partition_point(
      items.drop_front(), [&](const Item &i) { return i.offset <= offset; });
  unsigned index = after - items.begin() - 1;
  // A cursor at the very end still belongs to what was just typed.
  return index > 0 && items[index].size == 0 ? index - 1 : index;
}

unsigned Outline::findUnit(size_t offset) const {
  return unitOf[findItem(offset)];
}

SmallVector<unsigned> Outline::findUnits(Span range) const {
  SmallVector<unsigned> found;
  for (unsigned item = findItem(range.begin), last = findItem(range.end);
       item <= last; ++item)
    if (unitOf[item] != kNone &&
        (found.empty() || found.back() != unitOf[item]))
      found.push_back(unitOf[item]);
  return found;
}
