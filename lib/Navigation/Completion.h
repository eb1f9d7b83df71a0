// What may be typed at the cursor.
#pragma once

#include "Parse/ParsedUnit.h"
#include "Syntax/Lexer.h"
#include "Syntax/Outline.h"

namespace bufferlens {

struct Completion {
  /// In the order in which they are offered.
  enum Kind : uint8_t {
    Keyword,
    Value,
    Block,
    Symbol,
    Op,
    Type,
    Alias,
    Dialect
  };

  std::string label;
  Kind kind = Keyword;
  std::string detail;
  /// In Markdown.
  std::string documentation;
  /// What may follow the label, in LSP's snippet syntax.
  std::string snippet;

  BUFFERLENS_FIELDS(Completion, label, kind, detail, documentation, snippet)
};

struct Completions {
  std::vector<Completion> items;
  /// The sigils of the aliases that fit there. A unit knows only those that it
  /// mentions, so `addGlobalCompletions` lists them.
  std::string aliasSigils;

  BUFFERLENS_FIELDS(Completions, items, aliasSigils)
};

/// Where the text begins that a label replaces; absent in a comment.
std::optional<size_t> findCompletionStart(StringRef text, size_t offset);

/// The dialect before `start`, if the rest of an op's name is to follow there.
StringRef findCompletedDialect(StringRef text, size_t start);

/// The registered ops of a dialect, without its name.
Completions completeOpNames(MLIRContext &context, StringRef dialect);

/// Adds the builtin types, and asks for aliases.
void addTypeCompletions(Completions &completions);

Completions completeInUnit(MLIRContext &context, const ParsedUnit &unit,
                           size_t offset);

/// Adds aliases and, after '@', symbols.
void addGlobalCompletions(const Outline &outline, size_t offset,
                          Completions &completions);

} // namespace bufferlens
