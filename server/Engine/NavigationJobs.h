// The jobs that say what is at a cursor.
#pragma once

#include "Memory/UnitMemory.h"
#include "Navigation/Completion.h"
#include "Navigation/Hover.h"
#include "Navigation/Names.h"
#include "Process/Worker.h"

namespace bufferlens {

/// A place in a unit's source.
struct Cursor {
  UnitSource source;
  size_t offset = 0;

  BUFFERLENS_FIELDS(Cursor, source, offset)
};

struct HoverJob {
  static constexpr llvm::StringLiteral kName = "hover";
  struct Found {
    Span span;
    std::string markdown;
    /// It names lines, so it is put into words where the document is known.
    std::optional<ValueMemory> memory;
    BUFFERLENS_FIELDS(Found, span, markdown, memory)
  };
  using Result = std::optional<Found>;

  Result run(Worker &worker) const {
    const ParsedUnit &unit = worker.parse(cursor.source);
    std::optional<Hover> hover = findHover(unit, cursor.offset);
    if (!hover)
      return std::nullopt;
    return Found{hover->span, std::move(hover->markdown),
                 hover->value ? getValueMemory(unit, options, hover->value)
                              : std::nullopt};
  }

  Cursor cursor;
  CheckOptions options;
  BUFFERLENS_FIELDS(HoverJob, cursor, options)
};

struct NameJob {
  static constexpr llvm::StringLiteral kName = "name";
  using Result = std::optional<NameInfo>;
  Result run(Worker &worker) const {
    return findLocalName(worker.parse(cursor.source), cursor.offset, newName);
  }

  Cursor cursor;
  std::string newName;
  BUFFERLENS_FIELDS(NameJob, cursor, newName)
};

struct OpNamesJob {
  static constexpr llvm::StringLiteral kName = "op-names";
  using Result = Completions;
  Result run(Worker &worker) const {
    return completeOpNames(worker.getContext(), dialect);
  }

  std::string dialect;
  BUFFERLENS_FIELDS(OpNamesJob, dialect)
};

struct CompletionJob {
  static constexpr llvm::StringLiteral kName = "completion";
  using Result = Completions;
  Result run(Worker &worker) const {
    return completeInUnit(worker.getContext(), worker.parse(cursor.source),
                          cursor.offset);
  }

  Cursor cursor;
  BUFFERLENS_FIELDS(CompletionJob, cursor)
};

} // namespace bufferlens
