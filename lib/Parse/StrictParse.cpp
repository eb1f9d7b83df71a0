#include "Parse/StrictParse.h"

#include "Syntax/Lexer.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"

using namespace bufferlens;

/// An attribute's name counts too, since its dialect verifies it.
static bool namesForeignDialect(const DialectRegistry &registry,
                                StringRef text) {
  Lexer lexer(text);
  for (Token token = lexer.next(); !token.is(Token::End);
       token = lexer.next()) {
    bool hasSigil = token.is(Token::Attribute) || token.is(Token::Type);
    if (!hasSigil && !token.is(Token::Word) &&
        !(token.is(Token::String) && lexer.peek().isAnyOf("(=,}")))
      continue;
    StringRef name = token.getName().drop_front(hasSigil);
    StringRef dialect = name.split('.').first;
    // A generic op need have no dialect at all.
    if ((dialect != name ||
         (!token.is(Token::Word) && lexer.peek().is(hasSigil ? '<' : '('))) &&
        dialect != "builtin" && !registry.getDialectAllocator(dialect))
      return true;
  }
  return false;
}

std::optional<std::vector<StrictError>>
bufferlens::parseStrictly(const DialectRegistry &registry, StringRef text) {
  static constexpr llvm::StringLiteral kBufferName = "<split>";
  if (namesForeignDialect(registry, text))
    return std::nullopt;
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  std::vector<StrictError> errors;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return;
    StrictError &error = errors.emplace_back();
    error.message = diagnostic.str();
    auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
    if (place && place.getFilename() == kBufferName)
      error.line = place.getLine() - 1;
  });
  parseSourceString<ModuleOp>(text.str(), &context, kBufferName);
  return errors;
}
