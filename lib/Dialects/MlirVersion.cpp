#include "Dialects/MlirVersion.h"

#include "Support/Text.h"

#include "llvm/Config/llvm-config.h"

using namespace bufferlens;

std::string bufferlens::getMlirName() {
  return "MLIR " + std::to_string(LLVM_VERSION_MAJOR);
}

bool bufferlens::hasWording(StringRef message, Wording wording) {
  using Phrases = std::initializer_list<StringRef>;
  auto startsWith = [&](Phrases phrases) {
    return llvm::any_of(phrases,
                        [&](StringRef p) { return message.starts_with(p); });
  };
  auto contains = [&](Phrases phrases) {
    return llvm::any_of(phrases,
                        [&](StringRef p) { return message.contains(p); });
  };
  switch (wording) {
  case Wording::UseOfOtherType:
    return contains({"expects different type"});
  case Wording::DefinitionOfOtherType:
    return startsWith({"definition of SSA"});
  case Wording::UndeclaredValue:
    return startsWith({"use of undeclared"});
  case Wording::BadLocalName:
    return contains({"SSA value", "undefined block"});
  case Wording::Redefinition:
    return startsWith({"redefinition of"});
  case Wording::UndefinedAlias:
    return startsWith({"undefined symbol alias"});
  case Wording::Typo:
    return startsWith({"expected", "undefined"}) ||
           hasWording(message, Wording::UndeclaredValue);
  case Wording::InCustomOp:
    return contains({"custom op"});
  case Wording::UnknownCustomOp:
    return contains({"is unknown"});
  case Wording::ListOfDialects:
    return contains({" dialects: "});
  case Wording::AboutAnOp:
    return startsWith({"'"}) && contains({"' op "});
  case Wording::OtherSignature:
    return contains({"op requires attribute", " operands, but found",
                     "op requires a single operand", "op attribute '"});
  case Wording::AboutEnclosingOps:
    // Each dialect words this in its own way, so these are likely words.
    return contains({"parent", "ancestor", "enclos", "nested", "within",
                     "inside", "symbol", "dimension", "reference", "scope",
                     "terminator"});
  case Wording::AlreadyDeallocates:
    return contains({"No deallocation operations must be present",
                     "memory free side-effect on MemRef value"});
  }
  llvm_unreachable("each wording is handled");
}

std::optional<StringRef> bufferlens::findMissingDialect(StringRef message) {
  if (!message.consume_front("Dialect `"))
    return std::nullopt;
  return message.split('\'').first;
}

StringRef bufferlens::getBufferizationReason(StringRef message) {
  message.consume_front("not bufferizable under the given constraints: ");
  return message;
}

StringRef bufferlens::getPassOptionsReason(StringRef message) {
  message = message.trim();
  message.consume_front("<Pass-Options-Parser>: ");
  return message;
}

LoggedError bufferlens::findFirstError(StringRef log) {
  constexpr llvm::StringLiteral kError = "error: ";
  log = log.trim();
  size_t at = log.find(kError);
  if (at == StringRef::npos)
    return {std::nullopt, log.take_front(findLineEnd(log, 0))};
  StringRef place = log.slice(findLineStart(log, at), at);
  StringRef message = log.slice(at + kError.size(), findLineEnd(log, at));
  // The place is `FILE:LINE:COLUMN: `.
  auto [rest, columnText] = place.rtrim(": ").rsplit(':');
  auto [file, lineText] = rest.rsplit(':');
  unsigned line = 0;
  unsigned column = 0;
  bool isNumbered =
      !lineText.getAsInteger(10, line) && !columnText.getAsInteger(10, column);
  if (file == kStandardInputName && line > 0)
    return {line - 1, message, std::max(column, 1U) - 1, /*hasPlace=*/true};
  return {.message = message,
          .hasPlace = isNumbered || message.starts_with("loc(") ||
                      hasWording(message, Wording::AboutAnOp)};
}
