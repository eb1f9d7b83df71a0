#include "Rewrite/Naming.h"

#include "Parse/Spelling.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace bufferlens;

Naming::Naming(const ParsedUnit &unit, Operation *copy,
               const IRMapping &mapping)
    : unit(unit), copy(copy), mapping(mapping) {
  for (auto [original, copied] : mapping.getValueMap())
    originals[copied] = original;
  for (const Occurrence &found : unit.getMap().getOccurrences())
    definitions[found.name.of(unit.getText())] += found.isDefinition;
}

std::string Naming::getName(Value value) const {
  auto found = newNames.find(value);
  return found != newNames.end()
             ? found->second
             : unit.getMap().getName(originals.lookup(value));
}

bool Naming::isAmbiguous(Value original) const {
  std::optional<Span> name = unit.getMap().getDefinition(original);
  return name && definitions.lookup(name->of(unit.getText())) > 1;
}

std::string Naming::makeName(StringRef stem) {
  // A name that starts with a digit can hold nothing else.
  std::string base =
      stem.empty() || llvm::isDigit(stem.front()) ? "%v" : "%" + stem.str();
  std::string name = base;
  while (!definitions.try_emplace(name, 1).second)
    name = base + "_" + std::to_string(nextSuffixes[base]++);
  return name;
}

void Naming::setNames(ValueRange group, const std::string &name) {
  for (auto [index, value] : llvm::enumerate(group))
    newNames[value] =
        spellUse({name.substr(1), static_cast<unsigned>(group.size())}, index);
}

void Naming::nameResults(Operation *op, StringRef stem) {
  if (op->getNumResults() > 0)
    setNames(op->getResults(),
             makeName(stem.empty() ? op->getName().stripDialect() : stem));
}

std::string Naming::rename(Value original) {
  const SourceMap &map = unit.getMap();
  std::optional<Span> written = map.getDefinition(original);
  SmallVector<Value> group;
  if (Operation *op = original.getDefiningOp()) {
    for (Value result : op->getResults())
      if (map.getDefinition(result) == written)
        group.push_back(mapping.lookup(result));
  } else {
    group.push_back(mapping.lookup(original));
  }
  std::string name = makeName(written->of(unit.getText()).drop_front());
  setNames(group, name);
  return name;
}

std::string Naming::printResults(Operation *op) const {
  unsigned count = op->getNumResults();
  if (count == 0)
    return "";
  std::string first = getName(op->getResult(0));
  NameGroup group{StringRef(first).split('#').first.drop_front().str(), count};
  return spellResults(group) + " = ";
}

std::string Naming::useAliases(std::string printed) const {
  for (const auto &[alias, type] : unit.getMap().typeAliases) {
    // An alias of `f32` or `index` says more than that a type is that.
    if (!isa<ShapedType>(type))
      continue;
    std::string spelling = debugString(type);
    for (size_t at = printed.find(spelling); at != std::string::npos;
         at = printed.find(spelling, at + 1))
      if (at > 0 && StringRef(" (").contains(printed[at - 1]))
        printed.replace(at, spelling.size(), alias);
  }
  return printed;
}

std::string Naming::print(Operation *op, bool generic) {
  std::optional<AsmState> &printer = printers[generic];
  if (!printer)
    printer.emplace(
        copy,
        OpPrintingFlags().useLocalScope().assumeVerified().printGenericOpForm(
            generic));
  llvm::StringMap<std::string> names;
  op->walk([&](Operation *user) {
    for (Value operand : user->getOperands()) {
      if (op->isAncestor(operand.getParentRegion()->getParentOp()))
        continue;
      names[getSpelling(operand, *printer)] = getName(operand);
    }
  });

  std::string printed;
  llvm::raw_string_ostream stream(printed);
  op->print(stream, *printer);
  return useAliases(replaceNames(
      dropResults(printed), [&](const Token &token) -> std::string {
        if (!token.is(Token::Value))
          return "";
        if (auto outer = names.find(token.text); outer != names.end())
          return outer->second;
        std::string &inner = names[token.getName()];
        if (inner.empty())
          inner = makeName(token.getName().drop_front());
        return inner + token.text.substr(token.getName().size()).str();
      }));
}

std::string Naming::print(Type type) const {
  return useAliases(" " + debugString(type)).substr(1);
}
