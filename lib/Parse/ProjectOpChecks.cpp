// The part of `ProjectOpReader` that checks values and traits.
#include "Parse/ProjectOpReader.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace bufferlens;

/// Null if it is not known.
static Type getWrittenType(Operation *op, size_t position) {
  auto types = op->getAttrOfType<ArrayAttr>(kTypesAttr);
  auto type = types ? dyn_cast<TypeAttr>(types[position]) : nullptr;
  return type ? type.getValue() : Type();
}

/// Two spellings of a type from an unknown dialect may mean the same.
static bool surelyDiffer(Type a, Type b) {
  auto isForeign = [](Type type) {
    return debugString(type).find_first_of("!#") != std::string::npos;
  };
  return a && b && a != b && !isForeign(a) && !isForeign(b);
}

class ProjectOpReader::Checker {
public:
  Checker(ProjectOpReader &reader, const SourceMap &map,
          function_ref<bool(size_t)> isPatched)
      : reader(reader), map(map), isPatched(isPatched) {}
  void check(Operation *op, const OpDefinition &definition);

  std::vector<Finding> errors;

private:
  size_t getKey(Operation *op) const { return map.locate(op).name.begin; }
  Type getSureType(Value value) const;
  void checkValues(Operation *op, const OpReading &reading);
  void checkPlace(Operation *op, const OpDefinition &definition);
  void checkIsolation(Operation *op, const OpDefinition &definition);
  void setSymbol(Operation *op, const OpDefinition &definition) const;
  void report(Operation *op, StringRef rule, Span span, const Twine &message) {
    if (reader.faulty.insert(getKey(op)).second)
      errors.push_back({rule.str(), Severity::Error, span, message.str()});
  }

  ProjectOpReader &reader;
  const SourceMap &map;
  function_ref<bool(size_t)> isPatched;
};

/// Null if the value's type is a guess.
Type ProjectOpReader::Checker::getSureType(Value value) const {
  auto result = dyn_cast<OpResult>(value);
  Block *block = value.getParentBlock();
  Operation *owner = result ? result.getOwner() : block->getParentOp();
  if (!isPatched(getKey(owner)) || (!result && map.getLabel(block)))
    return value.getType();
  const OpReading *reading = reader.findReading(getKey(owner));
  return result && reading ? getWrittenType(owner, reading->operands.size() +
                                                       result.getResultNumber())
                           : Type();
}

void ProjectOpReader::Checker::checkValues(Operation *op,
                                           const OpReading &reading) {
  // An op that was not understood may define names in ways of its own.
  bool seesAllNames = true;
  for (Operation *outer = op->getParentOp(); outer;
       outer = outer->getParentOp())
    seesAllNames &= !map.lookUp(outer) || !isPatched(getKey(outer)) ||
                    reader.fits(getKey(outer));
  if (!seesAllNames)
    return;
  for (auto [position, operand] : llvm::enumerate(reading.operands)) {
    StringRef name = operand.name.of(reader.text);
    Value value = findOperand(map, operand);
    Type written = getWrittenType(op, position);
    if (!value)
      report(op, "syntax", operand.name, "'" + name + "' is not defined");
    else if (surelyDiffer(getSureType(value), written))
      report(op, "syntax", operand.name,
             "'" + name + "' has the type '" + debugString(getSureType(value)) +
                 "', but is used here as '" + debugString(written) + "'");
  }
  for (OpResult result : op->getResults())
    if (Type written = getSureType(result);
        surelyDiffer(written, result.getType()))
      report(op, "syntax", map.locate(op).getHead(),
             "'" + map.getName(result) + "' has the type '" +
                 debugString(written) + "', but is used as '" +
                 debugString(result.getType()) + "'");
}

void ProjectOpReader::Checker::checkPlace(Operation *op,
                                          const OpDefinition &definition) {
  Operation *next = op->getNextNode();
  Span head = map.locate(op).getHead();
  if (definition.has(OpDefinition::Terminator)) {
    if (next && map.lookUp(next))
      report(op, "verifier", head,
             "'" + definition.name + "' must be the last op in its block");
  } else if (!next && isa<FunctionOpInterface>(op->getParentOp()) &&
             !op->getParentOp()->hasTrait<OpTrait::NoTerminator>()) {
    report(op, "verifier", head,
           "the block ends with '" + definition.name +
               "', which is no terminator");
  }
}

void ProjectOpReader::Checker::checkIsolation(Operation *op,
                                              const OpDefinition &definition) {
  op->walk([&](Operation *inner) {
    for (Value operand : inner->getOperands())
      if (inner != op && inner->isRegistered() &&
          !op->isAncestor(operand.getParentRegion()->getParentOp()))
        report(op, "verifier", map.locate(inner).getHead(),
               "'" + map.getName(operand) + "' is defined outside '" +
                   definition.name + "', which is isolated from above");
  });
}

/// The syntax tree guesses which `@name` an op defines.
void ProjectOpReader::Checker::setSymbol(Operation *op,
                                         const OpDefinition &definition) const {
  StringRef attribute = SymbolTable::getSymbolAttrName();
  const OpReading *reading = reader.findReading(getKey(op));
  if (!definition.has(OpDefinition::Symbol) &&
      llvm::none_of(definition.fields,
                    [&](const OpField &f) { return f.name == attribute; }))
    op->removeAttr(attribute);
  else if (reading && reading->symbol &&
           op->getParentOp()->mightHaveTrait<OpTrait::SymbolTable>())
    op->setAttr(
        attribute,
        StringAttr::get(
            op->getContext(),
            unescapeName(
                Lexer(reader.text, *reading->symbol).next().getName())));
}

void ProjectOpReader::Checker::check(Operation *op,
                                     const OpDefinition &definition) {
  bool isStandIn = isPatched(getKey(op));
  if (isStandIn && !definition.has(OpDefinition::Ambiguous))
    setSymbol(op, definition);
  bool hasSureTypes = llvm::all_of(op->getResults(), [&](Value result) {
    return static_cast<bool>(getSureType(result));
  });
  op->setAttr(kDefinedAttr, BoolAttr::get(op->getContext(), hasSureTypes));
  const OpReading *reading = reader.findReading(getKey(op));
  if (!reading)
    return;
  // Without them, the stand-in had an error, and has lost its regions perhaps.
  if (!op->hasAttr(kTypesAttr)) {
    reader.faulty.insert(getKey(op));
    return;
  }
  checkValues(op, *reading);
  checkPlace(op, definition);
  if (definition.has(OpDefinition::IsolatedFromAbove))
    checkIsolation(op, definition);
}

std::vector<Finding>
ProjectOpReader::check(Operation *root, const SourceMap &map,
                       function_ref<bool(size_t)> isPatched) {
  if (ops.definitions.empty())
    return {};
  Checker checker(*this, map, isPatched);
  root->walk([&](Operation *op) {
    if (const OpDefinition *definition = findDefinition(op, map))
      checker.check(op, *definition);
  });
  return std::move(checker.errors);
}
