#include "Navigation/Names.h"

using namespace bufferlens;

static Region *getRegion(const Occurrence &found) {
  Value value = found.value;
  return value         ? value.getParentRegion()
         : found.block ? found.block->getParent()
                       : found.owner->getParentRegion();
}

/// Whether names of values in `outer` are visible in `inner`.
static bool reaches(Region *outer, Region *inner) {
  while (inner && inner != outer &&
         !inner->getParentOp()->hasTrait<OpTrait::IsIsolatedFromAbove>())
    inner = inner->getParentRegion();
  return inner == outer;
}

static std::string findObjection(const ParsedUnit &unit, const Occurrence &own,
                                 StringRef newName) {
  StringRef oldName = own.name.of(unit.getText());
  std::string wanted = oldName.front() + newName.str();
  if (wanted == oldName)
    return "";
  Region *region = getRegion(own);
  for (const Occurrence &other : unit.getMap().getOccurrences()) {
    if (other.name.of(unit.getText()) != wanted)
      continue;
    Region *theirs = getRegion(other);
    if (own.block ? theirs == region
                  : reaches(region, theirs) || reaches(theirs, region))
      return "'" + wanted + "' is already in use here";
  }
  return "";
}

std::optional<NameInfo> bufferlens::findLocalName(const ParsedUnit &unit,
                                                  size_t offset,
                                                  StringRef newName) {
  if (!unit.getRoot())
    return std::nullopt;
  const SourceMap &map = unit.getMap();
  auto getDefinition = [&](const Occurrence &found) {
    return found.block ? map.getLabel(found.block)
                       : map.getDefinition(found.value);
  };
  Token token = findToken(unit.getText(), offset);
  ArrayRef<Occurrence> under = map.getOccurrences(token.getSpan());
  NameInfo info{token.getSpan()};
  Operation *op = map.findOp(token.offset);
  if (!under.empty() && getDefinition(under.front())) {
    info = {under.front().name, getDefinition(under.front())};
    info.objection = findObjection(unit, under.front(), newName);
  } else if (!op || map.locate(op).name != token.getSpan()) {
    return std::nullopt;
  }
  for (const Occurrence &found : map.getOccurrences())
    if (info.definition ? getDefinition(found) == info.definition
                        : found.value && found.value.getDefiningOp() == op)
      info.mentions.push_back(found.name);
  return info;
}
