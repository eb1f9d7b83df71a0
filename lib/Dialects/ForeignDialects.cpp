#include "Dialects/ForeignDialects.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/ExtensibleDialect.h"
#include "mlir/InitAllDialects.h"

using namespace bufferlens;

namespace {
struct AsMemRefElement
    : MemRefElementTypeInterface::ExternalModel<AsMemRefElement, OpaqueType> {};
struct AsVectorElement
    : VectorElementTypeInterface::ExternalModel<AsVectorElement, OpaqueType> {};

/// Its one attribute holds whatever followed the dialect's name.
class StandInDialect : public SelfOwningTypeID, public ExtensibleDialect {
public:
  StandInDialect(StringRef name, MLIRContext *context)
      : ExtensibleDialect(name, context, SelfOwningTypeID::getTypeID()) {
    allowUnknownOperations();
    allowUnknownTypes();
    auto definition = DynamicAttrDefinition::get(
        "unread", this,
        [](function_ref<InFlightDiagnostic()>, ArrayRef<Attribute>) {
          return success();
        });
    attribute = definition.get();
    registerDynamicAttr(std::move(definition));
  }

  Attribute parseAttribute(DialectAsmParser &parser, Type type) const override {
    auto name = StringAttr::get(getContext(), getNamespace());
    if (type)
      return OpaqueAttr::get(name, parser.getFullSymbolSpec(), type);
    return DynamicAttr::get(
        attribute, {StringAttr::get(getContext(), parser.getFullSymbolSpec())});
  }

  void printAttribute(Attribute value,
                      DialectAsmPrinter &printer) const override {
    printer.getStream()
        << cast<StringAttr>(cast<DynamicAttr>(value).getParams()[0]).getValue();
  }

private:
  DynamicAttrDefinition *attribute;
};

/// Marks a `StandInDialect`, whose own type id differs from one to the next.
struct StandInMarker : DialectInterface::Base<StandInMarker> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StandInMarker)
  explicit StandInMarker(Dialect *dialect) : Base(dialect) {}
};
} // namespace

std::unique_ptr<MLIRContext>
bufferlens::createContext(const DialectRegistry &registry) {
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->allowUnregisteredDialects();
  context->printOpOnDiagnostic(false);
  OpaqueType::attachInterface<AsMemRefElement, AsVectorElement>(*context);
  return context;
}

bool bufferlens::isForeignDialect(MLIRContext &context, StringRef dialect) {
  Dialect *loaded = context.getOrLoadDialect(dialect);
  return !loaded || loaded->getRegisteredInterface<StandInMarker>();
}

bool bufferlens::isUpstreamDialect(StringRef dialect) {
  static const DialectRegistry upstream = [] {
    DialectRegistry registry;
    registerAllDialects(registry);
    return registry;
  }();
  return static_cast<bool>(upstream.getDialectAllocator(dialect));
}

void bufferlens::loadStandInDialect(MLIRContext &context, StringRef dialect) {
  if (context.getOrLoadDialect(dialect) || !Dialect::isValidNamespace(dialect))
    return;
  // The dialect keeps a reference to its name.
  StringRef name = StringAttr::get(&context, dialect).getValue();
  context
      .getOrLoadDialect(
          name, TypeID::get<void>(),
          [&] { return std::make_unique<StandInDialect>(name, &context); })
      ->addInterface<StandInMarker>();
}
