#include "Syntax/UnitSource.h"

#include "llvm/ADT/SetVector.h"

using namespace bufferlens;

/// A name that is defined very often brings in only its first definitions.
static constexpr size_t kMaxHomonyms = 4;

/// The edits that hide an item's large constants; spans count from `base`.
static void addPlaceholders(const Item &item, size_t base, TextEdits &edits) {
  for (Span constant : item.largeConstants)
    edits.push_back({item.locate(constant).shifted(-base),
                     item.kind == Item::Resources
                         ? "{-# #-}"
                         : "dense_resource<bufferlens_constant_" +
                               std::to_string(edits.size()) + ">"});
}

static TextEdits getPlaceholders(const Outline &outline, const Unit &unit) {
  TextEdits edits;
  for (const Item &item : outline.getItems(unit))
    addPlaceholders(item, unit.span.begin, edits);
  return edits;
}

void UnitPlan::add(unsigned item, Form form) {
  if (item == kNone)
    return;
  auto [known, isNew] = added.try_emplace(item, form);
  if (!isNew && known->second >= form)
    return;
  known->second = form;
  parts.emplace_back(item, form);
}

void UnitPlan::addMembers(const Scope &scope, unsigned user,
                          function_ref<bool(unsigned)> needsBody) {
  const Item &item = outline.items[user];
  // The scopes to look in: `scope`, and the modules that are named from it.
  llvm::SmallSetVector<const Scope *, 4> scopes;
  scopes.insert(&scope);
  auto addNamed = [&](const Scope &table, Span name, bool mayLeadInside) {
    for (unsigned member : lookUp(table.symbols, item.read(name, outline.text))
                               .take_front(kMaxHomonyms)) {
      const Item &definition = outline.items[member];
      bool withBody = needsBody && &outline.getScope(member) == &scope &&
                      !definition.body.empty() && definition.isBalanced &&
                      !definition.isTooDeep &&
                      needsBody(outline.unitOf[member]);
      add(member, withBody ? WithBody : Head);
      if (mayLeadInside && definition.kind == Item::Open && member != user)
        scopes.insert(&outline.getInnerScope(member));
    }
  };
  for (size_t next = 0; next < scopes.size(); ++next)
    for (Span name : item.symbols)
      addNamed(*scopes[next], name, item.hasNestedReference);
  // Its own name finds a redefinition.
  if (item.kind != Item::Alias && !item.name.empty())
    addNamed(scope, item.name, /*mayLeadInside=*/false);
}

void UnitPlan::addMentions(unsigned index, Form form,
                           function_ref<bool(unsigned)> needsBody) {
  const Item &item = outline.items[index];
  const Scope &scope = outline.getScope(index);
  // What another dump lends stands beside the unit, without its module.
  if (scope.split == outline.getScope(outline.units[unit].firstItem).split)
    add(scope.openItem, Head);
  if (item.kind == Item::Open)
    add(outline.getInnerScope(index).closeItem, Head);
  if (item.kind == Item::Close)
    add(outline.getInnerScope(index).openItem, Head);

  const NameTable &aliases = outline.splits[scope.split].aliases;
  for (Span name : item.aliases)
    if (form != Head || !item.body.contains(name.begin))
      for (unsigned alias : lookUp(aliases, item.read(name, outline.text))
                                .take_front(kMaxHomonyms))
        add(alias, Head);
  // An alias may hold a symbol, which is looked up from where it is used.
  if (item.kind == Item::Alias && form == Head)
    addMembers(outline.getScope(outline.units[unit].firstItem), index, nullptr);
  else if (form != Head)
    addMembers(scope, index, needsBody);
}

UnitPlan::UnitPlan(const Outline &outline, unsigned unit,
                   function_ref<bool(unsigned)> needsBody)
    : outline(outline), unit(unit) {
  const Unit &own = outline.units[unit];
  for (unsigned item = own.firstItem; item < own.endItem; ++item)
    add(item, Own);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t next = 0; next < parts.size(); ++next)
    addMentions(parts[next].first, parts[next].second, needsBody);
  llvm::erase_if(parts, [&](auto p) { return added[p.first] != p.second; });
  llvm::sort(parts);

  hash = outline.getSplit(own.firstItem).title.empty();
  for (auto [index, form] : parts) {
    const Item &item = outline.items[index];
    hash = llvm::hash_combine(hash, form, item.body.empty(),
                              form == Head ? item.headHash : item.hash);
    hasTensor |=
        item.mentionsTensor && (form == Own || item.kind == Item::Alias);
    if (form == Head && !item.body.empty())
      stubs.push_back(index);
  }
}

UnitSource UnitPlan::assemble(function_ref<StringRef(unsigned)> getSummary,
                              bool keepConstants) const {
  const Unit &own = outline.units[unit];
  UnitSource source;
  source.isFragment = !outline.getSplit(own.firstItem).title.empty();
  auto append = [&](Span span, TextEdits edits) {
    if (keepConstants)
      std::erase_if(edits, [](const TextEdit &e) { return !e.text.empty(); });
    (void)sortEdits(edits);
    source.text += applyEdits(span.of(outline.text), edits);
  };

  // In generic form, a module whose members are left out would have no block.
  auto keepBlock = [&](unsigned index) {
    const Item &item = outline.items[index];
    StringRef code = item.read(item.code, outline.text);
    if (item.kind == Item::Open && code.starts_with("\"") &&
        code.ends_with("{") &&
        outline.getInnerScope(index).closeItem != index + 1)
      source.text += "^members:\n";
  };

  std::string missingBraces;
  for (auto [index, form] : parts) {
    const Item &item = outline.items[index];
    if (item.kind == Item::Open &&
        outline.getInnerScope(index).closeItem == kNone)
      missingBraces.insert(0, item.read(item.code, outline.text).front() == '"'
                                  ? "\n}) : () -> ()"
                                  : "\n}");
    if (index == own.firstItem) {
      source.span.begin = source.text.size();
      append(own.span, getPlaceholders(outline, own));
      source.span.end = source.text.size();
      source.text += '\n';
      keepBlock(own.endItem - 1);
    }
    if (form == Own)
      continue;
    Span code = item.locate(item.code);
    TextEdits edits;
    addPlaceholders(item, code.begin, edits);
    if (form == Head && !item.body.empty()) {
      Span body = item.body.shifted(-item.code.begin);
      std::erase_if(edits, [&](auto &e) { return body.contains(e.span); });
      edits.push_back({body, ""});
      source.stubs.push_back(
          {source.text.size(),
           (getSummary ? getSummary(index) : StringRef(kUnknownSummary))
               .str()});
    }
    append(code, std::move(edits));
    source.text += '\n';
    keepBlock(index);
  }
  source.text += missingBraces;
  return source;
}

UnitMap::UnitMap(const Outline &outline, unsigned unit, size_t sourceBegin,
                 bool keptConstants)
    : text(outline.text), span(outline.units[unit].span),
      sourceBegin(sourceBegin),
      placeholders(keptConstants
                       ? TextEdits()
                       : getPlaceholders(outline, outline.units[unit])),
      offsets(placeholders) {}

size_t UnitMap::toSource(size_t offset) const {
  return sourceBegin +
         offsets.toEdited(std::clamp(offset, span.begin, span.end) -
                          span.begin);
}

size_t UnitMap::toDocument(size_t offset) const {
  return std::min(
      span.end, span.begin + offsets.toOriginal(std::max(offset, sourceBegin) -
                                                sourceBegin));
}

TextEdits UnitMap::toDocument(TextEdits edits) const {
  for (TextEdit &edit : edits) {
    edit.span = toDocument(edit.span);
    for (const TextEdit &placeholder : placeholders)
      if (size_t at = edit.text.find(placeholder.text); at != std::string::npos)
        edit.text.replace(at, placeholder.text.size(),
                          placeholder.span.shifted(span.begin).of(text));
  }
  return edits;
}
