// The part of `ProjectOpReader` that gives ops their effects.
#include "Parse/ProjectOpReader.h"

#include "Dialects/DeclaredOp.h"

#include "mlir/IR/BuiltinTypes.h"

using namespace bufferlens;

struct ProjectOpReader::Plan {
  Operation *standIn = nullptr;
  const OpDefinition *definition = nullptr;
  SmallVector<Value> operands;
  DeclaredEffects effects;
  NamedAttrList attributes;
};

using Fields = std::vector<std::optional<unsigned>>;

/// Fails if a buffer may belong to fields with different effects.
static LogicalResult findEffects(const OpDefinition &definition,
                                 OpField::Kind kind, ValueRange values,
                                 const Fields &fields,
                                 std::vector<Effects> &effects) {
  SmallVector<Effects> possible;
  for (unsigned field : definition.getFields(kind))
    possible.push_back(definition.fields[field].effects);
  for (auto [value, field] : llvm::zip_equal(values, fields)) {
    if (!field && (possible.empty() || !llvm::all_equal(possible)))
      return failure();
    effects.push_back(field ? definition.fields[*field].effects
                            : possible.front());
  }
  return success();
}

/// The fields of the operands of an op in generic form.
static Fields findGenericFields(const OpDefinition &definition, Operation *op) {
  constexpr llvm::StringLiteral kSizes = "operandSegmentSizes";
  auto properties =
      dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute());
  auto sizes = (properties ? properties : op->getAttrDictionary())
                   .getAs<DenseI32ArrayAttr>(kSizes);
  if (!sizes)
    return distribute(definition, OpField::Operand, op->getNumOperands());
  Fields fields;
  for (auto [field, size] :
       llvm::zip(definition.getFields(OpField::Operand), sizes.asArrayRef()))
    fields.insert(fields.end(), std::min<unsigned>(size, op->getNumOperands()),
                  field);
  return fields.size() == op->getNumOperands() ? fields
                                               : Fields(op->getNumOperands());
}

/// Whether an integer may be the address of a buffer that the op leaves alone.
static bool mayGiveAddress(Operation *op, ArrayRef<Value> operands,
                           ArrayRef<Effects> effects) {
  auto holdsAddress = [](Type type) {
    return type.isIndex() || type.isInteger(32) || type.isInteger(64);
  };
  return llvm::any_of(op->getResultTypes(), holdsAddress) &&
         llvm::any_of(llvm::zip(operands, effects), [](auto pair) {
           auto [operand, own] = pair;
           return isa<BaseMemRefType>(operand.getType()) && own == 0;
         });
}

/// Absent if the op must stay opaque.
std::optional<ProjectOpReader::Plan>
ProjectOpReader::plan(Operation *op, const SourceMap &map) const {
  Plan plan{op, findDefinition(op, map), op->getOperands()};
  auto hasSureTypes = op->getAttrOfType<BoolAttr>(kDefinedAttr);
  if (!plan.definition || !hasSureTypes ||
      !hasCredibleEffects(*plan.definition))
    return std::nullopt;
  const OpDefinition &definition = *plan.definition;
  OpSource source = map.locate(op);
  const OpReading *reading = findReading(source.name.begin);
  bool isGeneric = source.name.of(text).starts_with("\"") &&
                   op->getName().getStringRef() != kOpaqueOpName;
  // A result of unknown type may be a view of an operand.
  bool mayHideView =
      !hasSureTypes.getValue() &&
      llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>);
  if (faulty.contains(source.name.begin) || mayHideView ||
      op->getNumSuccessors() != 0 ||
      (definition.has(OpDefinition::Terminator) && op->getNextNode()) ||
      (!reading && !isGeneric && op->getNumRegions() != 0))
    return std::nullopt;

  Fields operandFields(op->getNumOperands());
  Fields resultFields =
      distribute(definition, OpField::Result, op->getNumResults());
  if (reading) {
    plan.operands.clear();
    operandFields.clear();
    for (const OpReading::Value &operand : reading->operands) {
      plan.operands.push_back(findOperand(map, operand));
      operandFields.push_back(operand.field);
    }
    for (auto [field, result] : llvm::zip_equal(resultFields, reading->results))
      field = result.field;
  } else if (isGeneric) {
    operandFields = findGenericFields(definition, op);
  }
  auto isUsable = [&](Value value) {
    return value && llvm::is_contained(op->getOperands(), value) &&
           !op->isAncestor(value.getParentRegion()->getParentOp());
  };
  if (!llvm::all_of(plan.operands, isUsable) ||
      failed(findEffects(definition, OpField::Operand, plan.operands,
                         operandFields, plan.effects.onOperands)) ||
      failed(findEffects(definition, OpField::Result, op->getResults(),
                         resultFields, plan.effects.onResults)) ||
      mayGiveAddress(op, plan.operands, plan.effects.onOperands))
    return std::nullopt;

  // Its attributes were not parsed, so their text tells two such ops apart.
  std::string words;
  if (op->getNumRegions() == 0)
    for (const Token &token :
         tokenize(text, {source.name.end, source.span.end}))
      words += (token.is(Token::Value) ? "%" : token.text.str()) + " ";
  plan.attributes.set(kDefinedAttr, hasSureTypes);
  plan.attributes.set("bufferlens.text", StringAttr::get(&context, words));
  return plan;
}

void ProjectOpReader::declare(Operation *root, SourceMap &map) const {
  if (ops.definitions.empty())
    return;
  // Each change to the map drops its index, so all look-ups come first.
  std::vector<Plan> plans;
  root->walk([&](Operation *op) {
    if (std::optional<Plan> planned = plan(op, map))
      plans.push_back(std::move(*planned));
  });
  SmallVector<Operation *> declared;
  for (const Plan &plan : plans)
    declared.push_back(createDeclaredOp(*plan.definition, plan.standIn,
                                        plan.operands, plan.effects,
                                        plan.attributes));
  for (auto [plan, op] : llvm::zip(plans, declared)) {
    map.transfer(plan.standIn, op);
    plan.standIn->replaceAllUsesWith(op);
    plan.standIn->erase();
  }
}
