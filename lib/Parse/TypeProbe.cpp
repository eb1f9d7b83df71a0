#include "Parse/TypeProbe.h"

#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/ScopedHashTable.h"

using namespace bufferlens;

/// Resolves names region by region, as the parser will.
class TypeProbe::Finder {
public:
  Finder(TypeProbe &probe, StringRef text,
         function_ref<bool(const Statement &)> isOpaque)
      : probe(probe), text(text), isOpaque(isOpaque) {}

  void visit(ArrayRef<Statement> statements) {
    Names::ScopeTy scope(names);
    for (const Statement &statement : statements)
      for (const OpHead::ResultGroup &group : statement.head.results)
        define(group.name, isOpaque(statement));
    for (const Statement &statement : statements) {
      if (!isOpaque(statement))
        addUses(statement);
      for (const RegionSyntax &region : statement.regions) {
        Names::ScopeTy inner(names);
        for (Span argument : region.arguments)
          define(argument, isOpaque(statement) && !region.startsWithLabel);
        for (const BlockLabel &label : region.labels)
          for (Span argument : label.arguments)
            define(argument, /*isGuess=*/false);
        visit(region.statements);
      }
    }
  }

private:
  /// From a name to the offset of its definition, if its type is a guess.
  using Names = llvm::ScopedHashTable<StringRef, std::optional<size_t>>;

  void define(Span name, bool isGuess) {
    names.insert(name.of(text),
                 isGuess ? std::optional(name.begin) : std::nullopt);
  }

  void addUses(const Statement &statement) {
    DenseSet<StringRef> arguments;
    for (const RegionSyntax &region : statement.regions)
      for (Span argument : region.arguments)
        arguments.insert(argument.of(text));
    for (const Token &token : statement.getOwnTokens(text))
      if (token.is(Token::Value) && !arguments.contains(token.text))
        if (std::optional<size_t> definition = names.lookup(token.getName()))
          probe.uses[token.offset] = {
              token.getSpan(),
              {*definition, token.getResultNumber().value_or(0)}};
  }

  TypeProbe &probe;
  StringRef text;
  function_ref<bool(const Statement &)> isOpaque;
  Names names;
};

TypeProbe::TypeProbe(StringRef text, ArrayRef<Statement> statements,
                     function_ref<bool(const Statement &)> isOpaque) {
  Finder(*this, text, isOpaque).visit(statements);
}

void TypeProbe::addPatches(TextEdits &edits) const {
  TextEdits merged;
  ArrayRef<TextEdit> others = edits;
  for (const auto &[offset, use] : uses) {
    while (!others.empty() && others.front().span.end <= offset)
      merged.push_back(others.consume_front());
    // A use may be part of the text that another patch replaces.
    if (others.empty() || others.front().span.begin >= use.span.end)
      merged.push_back({use.span, "%probe." + std::to_string(offset)});
  }
  llvm::append_range(merged, others);
  edits = std::move(merged);
}

void TypeProbe::learn(const ParseAttempt &attempt, LearntTypes &learnt) const {
  std::map<size_t, Type> expected(attempt.undefinedUses.begin(),
                                  attempt.undefinedUses.end());
  for (auto [offset, type] : expected)
    if (auto use = uses.find(offset); use != uses.end())
      learnt.try_emplace(use->second.value, debugString(type));
}
