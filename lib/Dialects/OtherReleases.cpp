#include "Dialects/OtherReleases.h"

#include "Dialects/MlirVersion.h"

using namespace bufferlens;

/// The few changes to the ops of these dialects are in RenamedOps.cpp, so any
/// other difference is a mistake.
static bool hasSettledSyntax(StringRef op) {
  static constexpr llvm::StringLiteral kDialects[] = {
      "affine", "arith",  "bufferization", "builtin", "cf",  "func",
      "index",  "linalg", "math",          "memref",  "scf", "tensor"};
  return !op.contains('.') ||
         llvm::is_contained(kDialects, op.split('.').first);
}

Excuse bufferlens::excuseUnknownOp(MLIRContext &context, StringRef name) {
  StringRef dialect = name.split('.').first;
  StringRef group = name.take_front(name.rfind('.') + 1);
  unsigned maxTypos = name.size() - dialect.size() > 6 ? 2 : 1;
  bool isGroupKnown = false;
  for (RegisteredOperationName op : context.getRegisteredOperations()) {
    StringRef known = op.getStringRef();
    if (op.getDialectNamespace() != dialect)
      continue;
    if (known.starts_with(name) ||
        known.edit_distance(name, true, maxTypos) <= maxTypos)
      return Excuse::None;
    isGroupKnown |= known.starts_with(group);
  }
  // The transform dialect is made to be extended.
  return dialect == "transform" || !isGroupKnown ? Excuse::Extension
                                                 : Excuse::OtherRelease;
}

Excuse bufferlens::excuseSyntax(StringRef text, const Statement &statement,
                                StringRef message) {
  for (Wording wording : {Wording::BadLocalName, Wording::Redefinition,
                          Wording::UseOfOtherType, Wording::UndefinedAlias})
    if (hasWording(message, wording))
      return Excuse::None;
  auto isOfChangingDialect = [](const Token &token) {
    return (token.is(Token::Type) || token.is(Token::Attribute)) &&
           !hasSettledSyntax(token.text.drop_front());
  };
  return (!statement.isAlias &&
          !hasSettledSyntax(statement.head.name.getName())) ||
                 llvm::any_of(statement.getOwnTokens(text), isOfChangingDialect)
             ? Excuse::OtherRelease
             : Excuse::None;
}

Excuse bufferlens::excuseInvalidOp(Operation *op, StringRef message) {
  return hasWording(message, Wording::OtherSignature) &&
                 !hasSettledSyntax(op->getName().getStringRef())
             ? Excuse::OtherRelease
             : Excuse::None;
}
