#include "Dialects/DeclaredOp.h"

#include "Dialects/ForeignDialects.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include <map>

using namespace bufferlens;

/// Those of the op itself, of each operand, and of each result.
static constexpr llvm::StringLiteral kEffectsAttr = "bufferlens.declared";

namespace {
/// It has traits, and no code.
class DeclaredModel : public SelfOwningTypeID, public OperationName::Impl {
public:
  DeclaredModel(StringRef name, Dialect *dialect, uint16_t traits)
      : Impl(name, dialect, SelfOwningTypeID::getTypeID(), {}), traits(traits) {
  }

  bool hasTrait(TypeID id) override {
    auto is = [&](OpDefinition::Trait trait, TypeID wanted) {
      return (traits & trait) && id == wanted;
    };
    // A stand-in's regions lack their implicit terminators.
    return id == TypeID::get<OpTrait::NoTerminator>() ||
           is(OpDefinition::Terminator, TypeID::get<OpTrait::IsTerminator>()) ||
           is(OpDefinition::RecursiveEffects,
              TypeID::get<OpTrait::HasRecursiveMemoryEffects>()) ||
           is(OpDefinition::IsolatedFromAbove,
              TypeID::get<OpTrait::IsIsolatedFromAbove>()) ||
           is(OpDefinition::AllocationScope,
              TypeID::get<OpTrait::AutomaticAllocationScope>()) ||
           is(OpDefinition::AffineScope, TypeID::get<OpTrait::AffineScope>());
  }

  LogicalResult foldHook(Operation *, ArrayRef<Attribute>,
                         SmallVectorImpl<OpFoldResult> &) override {
    return failure();
  }
  void getCanonicalizationPatterns(RewritePatternSet &,
                                   MLIRContext *) override {}
  OperationName::ParseAssemblyFn getParseAssemblyFn() override {
    llvm_unreachable("the parser cannot find this op");
  }
  void populateDefaultAttrs(const OperationName &, NamedAttrList &) override {}
  void printAssembly(Operation *op, OpAsmPrinter &printer, StringRef) override {
    printer.printGenericOp(op);
  }
  LogicalResult verifyInvariants(Operation *) override { return success(); }
  LogicalResult verifyRegionInvariants(Operation *) override {
    return success();
  }

  std::optional<Attribute> getInherentAttr(Operation *, StringRef) override {
    return std::nullopt;
  }
  void setInherentAttr(Operation *, StringAttr, Attribute) override {}
  void populateInherentAttrs(Operation *, NamedAttrList &) override {}
  LogicalResult
  verifyInherentAttrs(OperationName, NamedAttrList &,
                      function_ref<InFlightDiagnostic()>) override {
    return success();
  }
  int getOpPropertyByteSize() override { return 0; }
  void initProperties(OperationName, OpaqueProperties,
                      OpaqueProperties) override {}
  void deleteProperties(OpaqueProperties) override {}
  void populateDefaultProperties(OperationName, OpaqueProperties) override {}
  LogicalResult
  setPropertiesFromAttr(OperationName, OpaqueProperties, Attribute,
                        function_ref<InFlightDiagnostic()>) override {
    return failure();
  }
  Attribute getPropertiesAsAttr(Operation *) override { return {}; }
  void copyProperties(OpaqueProperties, OpaqueProperties) override {}
  bool compareProperties(OpaqueProperties, OpaqueProperties) override {
    return true;
  }
  llvm::hash_code hashProperties(OpaqueProperties) override { return {}; }

private:
  uint16_t traits;
};

/// Keeps the models for as long as their dialect.
struct ModelTable : DialectInterface::Base<ModelTable> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ModelTable)
  explicit ModelTable(Dialect *dialect) : Base(dialect) {}

  std::map<std::pair<std::string, uint16_t>, DeclaredModel> models;
};

struct EffectsFromAttribute
    : MemoryEffectOpInterface::FallbackModel<EffectsFromAttribute> {
  static void
  getEffects(Operation *op,
             SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
    ArrayRef<int8_t> sets = op->getAttrOfType<DenseI8ArrayAttr>(kEffectsAttr);
    auto addNext = [&](auto... on) {
      Effects set = sets.consume_front();
      SideEffects::Resource *resource = SideEffects::DefaultResource::get();
      if (set & kOnStack)
        resource = SideEffects::AutomaticAllocationScopeResource::get();
      if (set & kAllocates)
        effects.emplace_back(MemoryEffects::Allocate::get(), on..., resource);
      if (set & kReads)
        effects.emplace_back(MemoryEffects::Read::get(), on..., resource);
      if (set & kWrites)
        effects.emplace_back(MemoryEffects::Write::get(), on..., resource);
      if (set & kFrees)
        effects.emplace_back(MemoryEffects::Free::get(), on..., resource);
    };
    addNext();
    for (OpOperand &operand : op->getOpOperands())
      addNext(&operand);
    for (OpResult result : op->getResults())
      addNext(result);
  }
};
} // namespace

bool bufferlens::hasCredibleEffects(const OpDefinition &definition) {
  if (definition.has(OpDefinition::NeedsCode) ||
      definition.has(OpDefinition::Ambiguous) ||
      definition.has(OpDefinition::Symbol) ||
      !definition.getFields(OpField::Successor).empty())
    return false;
  if (!definition.has(OpDefinition::DeclaresEffects))
    return definition.has(OpDefinition::RecursiveEffects);
  Effects all = definition.effects;
  for (const OpField &field : definition.fields)
    all |= field.effects;
  if (all & kOnOwnResource)
    return false;
  // An op that gives nothing and changes nothing would be of no use. Its author
  // has marked an output as only read.
  return (all & ~kReads) || definition.has(OpDefinition::Terminator) ||
         !definition.getFields(OpField::Result).empty();
}

static OperationName getName(const OpDefinition &definition,
                             MLIRContext &context) {
  StringRef dialectName = StringRef(definition.name).split('.').first;
  loadStandInDialect(context, dialectName);
  Dialect *dialect = context.getLoadedDialect(dialectName);
  assert(dialect && "an op that was parsed has a valid namespace");
  auto *table = dialect->getRegisteredInterface<ModelTable>();
  if (!table)
    table = &dialect->addInterface<ModelTable>();
  auto [entry, isNew] =
      table->models.try_emplace({definition.name, definition.traits},
                                definition.name, dialect, definition.traits);
  auto name = OperationName::getFromOpaquePointer(
      static_cast<OperationName::Impl *>(&entry->second));
  if (isNew && definition.has(OpDefinition::DeclaresEffects))
    name.attachInterface<EffectsFromAttribute>();
  return name;
}

Operation *bufferlens::createDeclaredOp(const OpDefinition &definition,
                                        Operation *standIn, ValueRange operands,
                                        const DeclaredEffects &effects,
                                        NamedAttrList attributes) {
  assert(effects.onOperands.size() == operands.size() &&
         effects.onResults.size() == standIn->getNumResults());
  OpBuilder builder(standIn);
  SmallVector<int8_t> sets = {static_cast<int8_t>(definition.effects)};
  llvm::append_range(sets, effects.onOperands);
  llvm::append_range(sets, effects.onResults);
  attributes.set(kEffectsAttr, builder.getDenseI8ArrayAttr(sets));
  OperationState state(standIn->getLoc(),
                       getName(definition, *standIn->getContext()), operands,
                       standIn->getResultTypes(), attributes.getAttrs());
  for (Region &region : standIn->getRegions())
    state.addRegion()->takeBody(region);
  return builder.create(state);
}

bool bufferlens::isDeclaredOp(Operation *op) {
  return op->isRegistered() && op->hasAttr(kEffectsAttr);
}
