// Where the ops, values and blocks of parsed IR stand in its text.
#pragma once

#include "Syntax/Lexer.h"

#include "mlir/IR/Operation.h"

namespace mlir {
class AsmParserState;
} // namespace mlir

namespace bufferlens {

struct OpSource {
  /// From its results to the end of its `loc(...)`, with its regions.
  Span span;
  /// With the quotes of generic form.
  Span name;

  Span getHead() const { return {span.begin, name.end}; }
};

/// A `%value` or `^block` in the text. Unlike the parser's own lists, these are
/// complete, and cover ops that it did not understand.
struct Occurrence {
  /// Without any `#1`.
  Span name;
  size_t end = 0;
  /// The innermost op whose text holds it.
  Operation *owner = nullptr;
  /// The first of the group for `%r:2`. Null for a block or an undefined name.
  Value value;
  Block *block = nullptr;
  bool isDefinition = false;
};

class SourceMap {
public:
  SourceMap() = default;
  /// `state` is of the parse that gave `root`, and `parsed` is the text that it
  /// read. `offsets` leads from there to `text`, if that was patched.
  SourceMap(StringRef text, Operation *root, const AsmParserState &state,
            StringRef parsed, const OffsetMap &offsets = OffsetMap());

  /// Null for an op that is not written, such as an implicit terminator.
  const OpSource *lookUp(Operation *op) const;
  /// That of the op, or else of the nearest op around it that is written.
  OpSource locate(Operation *op) const;
  /// The name in its definition, which a group of results shares.
  std::optional<Span> getDefinition(Value value) const;
  std::optional<Span> getLabel(Block *block) const;
  /// As a use spells it, such as `%r#1`; empty if it has no name.
  std::string getName(Value value) const;

  /// The innermost op whose text holds `offset`, or null.
  Operation *findOp(size_t offset) const;
  /// In source order.
  ArrayRef<Occurrence> getOccurrences() const;
  ArrayRef<Occurrence> getOccurrences(Span span) const;
  /// What a name means to an op, as the IR stood when it was parsed.
  Value resolve(Operation *user, StringRef name, unsigned number = 0) const;

  /// Type aliases, which new text should use too.
  SmallVector<std::pair<std::string, Type>> typeAliases;

  /// Gives `replacement`, and its results, the places of `op` and its results.
  void transfer(Operation *op, Operation *replacement);

private:
  struct ValueSource {
    Span name;
    unsigned number = 0;
    unsigned groupSize = 1;
  };
  void index() const;

  StringRef text;
  DenseMap<Operation *, OpSource> ops;
  DenseMap<Value, ValueSource> values;
  DenseMap<Block *, Span> labels;

  /// Built on first use, since plain checking needs none of it.
  struct Index {
    DenseMap<std::pair<Region *, StringRef>, Value> values;
    DenseMap<std::pair<Region *, StringRef>, Block *> blocks;
    std::vector<std::pair<Span, Operation *>> ops;
    std::vector<Occurrence> occurrences;
  };
  mutable std::optional<Index> names;
};

} // namespace bufferlens
