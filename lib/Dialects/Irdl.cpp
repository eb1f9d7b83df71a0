#include "Dialects/Irdl.h"

#include "Support/Text.h"

#include "mlir/Dialect/IRDL/IR/IRDL.h"
#include "mlir/Dialect/IRDL/IRDLLoading.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringSwitch.h"

using namespace bufferlens;

static constexpr llvm::StringLiteral kEffectsAttr = "bufferlens.effects";

namespace {
struct DeclaredEffect {
  MemoryEffects::Effect *effect = nullptr;
  bool isOnResult = false;
  unsigned index = 0;
};

/// Keeps, with a dialect, the effects of its ops.
struct EffectTable : DialectInterface::Base<EffectTable> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(EffectTable)
  explicit EffectTable(Dialect *dialect) : Base(dialect) {}

  DenseMap<OperationName, SmallVector<DeclaredEffect>> effects;
};

struct EffectsFromTable
    : MemoryEffectOpInterface::FallbackModel<EffectsFromTable> {
  static void
  getEffects(Operation *op,
             SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
    auto *table = op->getDialect()->getRegisteredInterface<EffectTable>();
    for (auto [effect, isOnResult, index] : table->effects[op->getName()]) {
      if (isOnResult)
        effects.emplace_back(effect, op->getOpResult(index));
      else
        effects.emplace_back(effect, &op->getOpOperand(index));
    }
  }
};
} // namespace

static MemoryEffects::Effect *readEffect(Attribute word) {
  auto text = dyn_cast<StringAttr>(word);
  return llvm::StringSwitch<MemoryEffects::Effect *>(text ? text.getValue()
                                                          : "")
      .Case("allocate", MemoryEffects::Allocate::get())
      .Case("free", MemoryEffects::Free::get())
      .Case("read", MemoryEffects::Read::get())
      .Case("write", MemoryEffects::Write::get())
      .Default(nullptr);
}

/// The position of a value in a list, unless a variadic one makes that vary.
template <typename ListOp>
static std::optional<unsigned> findPosition(irdl::OperationOp definition,
                                            StringAttr name) {
  for (ListOp list : definition.getOps<ListOp>()) {
    for (auto [index, known, count] :
         llvm::enumerate(list.getNames(), list.getVariadicity())) {
      if (count.getValue() != irdl::Variadicity::single)
        break;
      if (known == name)
        return index;
    }
  }
  return std::nullopt;
}

static LogicalResult readEffects(irdl::OperationOp definition,
                                 SmallVectorImpl<DeclaredEffect> &effects) {
  auto written = definition->getAttrOfType<DictionaryAttr>(kEffectsAttr);
  if (!written)
    return definition.emitError()
           << "'" << kEffectsAttr << "' must be a dictionary";
  for (NamedAttribute entry : written) {
    StringAttr name = entry.getName();
    auto result = findPosition<irdl::ResultsOp>(definition, name);
    auto operand = findPosition<irdl::OperandsOp>(definition, name);
    if (!result && !operand)
      return definition.emitError()
             << "'" << name.getValue()
             << "' is no operand or result with a fixed position";
    Attribute value = entry.getValue();
    auto list = dyn_cast<ArrayAttr>(value);
    for (Attribute word : list ? list.getValue() : ArrayRef(value)) {
      MemoryEffects::Effect *effect = readEffect(word);
      if (!effect)
        return definition.emitError()
               << "the effect on '" << name.getValue()
               << R"(' must be "allocate", "free", "read" or "write")";
      effects.push_back({effect, !operand, operand ? *operand : *result});
    }
  }
  return success();
}

static LogicalResult attachEffects(irdl::DialectOp definition) {
  MLIRContext *context = definition.getContext();
  auto &table = context->getLoadedDialect(definition.getName())
                    ->addInterface<EffectTable>();
  for (auto op : definition.getOps<irdl::OperationOp>()) {
    if (!op->hasAttr(kEffectsAttr))
      continue;
    OperationName name((definition.getName() + "." + op.getName()).str(),
                       context);
    if (failed(readEffects(op, table.effects[name])))
      return failure();
    name.attachInterface<EffectsFromTable>();
  }
  return success();
}

static OwningOpRef<ModuleOp> parse(StringRef text, MLIRContext &context) {
  return parseSourceString<ModuleOp>(text, &context, "irdl");
}

static LogicalResult load(ModuleOp module) {
  return success(succeeded(irdl::loadDialects(module)) &&
                 llvm::all_of(module.getOps<irdl::DialectOp>(),
                              [](irdl::DialectOp dialect) {
                                return succeeded(attachEffects(dialect));
                              }));
}

/// Loads the dialects once, to find their names and any mistake.
static FailureOr<std::vector<std::string>> tryOut(StringRef text,
                                                  MLIRContext &context) {
  OwningOpRef<ModuleOp> module = parse(text, context);
  if (!module)
    return failure();
  std::vector<std::string> names;
  for (auto dialect : module->getOps<irdl::DialectOp>()) {
    if (context.getOrLoadDialect(dialect.getName()))
      return dialect.emitError()
             << "there already is a dialect '" << dialect.getName() << "'";
    names.push_back(dialect.getName().str());
  }
  if (names.empty())
    return module->emitError("the file holds no 'irdl.dialect'");
  if (failed(load(*module)))
    return failure();
  return names;
}

llvm::Error bufferlens::registerIrdlDialects(StringRef text, StringRef fileName,
                                             DialectRegistry &registry) {
  text = dropByteOrderMark(text);
  auto source = std::make_shared<std::string>(text);
  registry.insert<irdl::IRDLDialect>();
  MLIRContext trial(registry, MLIRContext::Threading::DISABLED);
  std::string error;
  ScopedDiagnosticHandler handler(&trial, [&](Diagnostic &diagnostic) {
    auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
    if (error.empty() && place && place.getLine() > 0)
      error = ":" + std::to_string(place.getLine()) + ": " + diagnostic.str();
    else if (error.empty())
      error = ": " + diagnostic.str();
  });
  FailureOr<std::vector<std::string>> names = tryOut(*source, trial);
  if (failed(names))
    return llvm::createStringError(fileName + error);

  for (const std::string &name : *names) {
    registry.insert(TypeID::get<void>(), name, [=](MLIRContext *context) {
      (void)load(*parse(*source, *context));
      return context->getLoadedDialect(name);
    });
  }
  return llvm::Error::success();
}

bool bufferlens::isIrdlDialect(MLIRContext &context, StringRef dialect) {
  Dialect *loaded = context.getOrLoadDialect(dialect);
  return loaded && loaded->getRegisteredInterface<EffectTable>();
}
