// Makes a unit parse on its own, by adding what it refers to.
#pragma once

#include "Syntax/Outline.h"

namespace bufferlens {

/// The summary of a function that could not be analysed: it may do anything.
inline constexpr llvm::StringLiteral kUnknownSummary = "?";

/// A small file: the unit, amid its modules' heads and the aliases and symbols
/// that it mentions, all in their order in the document.
struct UnitSource {
  /// A function whose body was left out.
  struct Stub {
    size_t offset = 0;
    std::string summary;

    bool operator==(const Stub &) const = default;
    BUFFERLENS_FIELDS(Stub, offset, summary)
  };

  std::string text;
  /// Where the unit is in `text`.
  Span span;
  std::vector<Stub> stubs;
  /// A dump may show a function without the symbols around it.
  bool isFragment = false;
  /// What the project defines of the ops in `text`: encoded `ProjectOps`.
  std::string projectOps;

  bool operator==(const UnitSource &) const = default;
  BUFFERLENS_FIELDS(UnitSource, text, span, stubs, isFragment, projectOps)
};

/// The items that go into a unit's source. Cheap enough to redo for every unit
/// after an edit; the text is only put together for those that changed.
class UnitPlan {
public:
  /// Functions for which `needsBody` holds keep their bodies, and bring in what
  /// those mention. It is given their unit.
  UnitPlan(const Outline &outline, unsigned unit,
           function_ref<bool(unsigned)> needsBody = nullptr);

  /// The items whose bodies are left out.
  ArrayRef<unsigned> getStubs() const { return stubs; }
  bool includes(unsigned item) const { return added.contains(item); }
  bool mentionsTensor() const { return hasTensor; }
  /// Equal for plans that give the same text.
  uint64_t getHash() const { return hash; }

  /// `getSummary` is given an item of `getStubs`. Unless `keepConstants` is
  /// set, each large constant becomes a short placeholder.
  UnitSource assemble(function_ref<StringRef(unsigned)> getSummary = nullptr,
                      bool keepConstants = false) const;

private:
  enum Form : uint8_t { Head, WithBody, Own };
  void add(unsigned item, Form form);
  void addMentions(unsigned item, Form form,
                   function_ref<bool(unsigned)> needsBody);
  void addMembers(const Scope &scope, unsigned user,
                  function_ref<bool(unsigned)> needsBody);

  const Outline &outline;
  unsigned unit;
  SmallVector<std::pair<unsigned, Form>, 8> parts;
  llvm::SmallDenseMap<unsigned, Form, 16> added;
  SmallVector<unsigned> stubs;
  uint64_t hash = 0;
  bool hasTensor = false;
};

/// Converts between offsets in a document and in the source of one unit.
class UnitMap {
public:
  /// `sourceBegin` is that source's `span.begin`.
  UnitMap(const Outline &outline, unsigned unit, size_t sourceBegin,
          bool keptConstants = false);

  size_t toSource(size_t offset) const;
  /// Offsets outside the unit go to its nearest end.
  size_t toDocument(size_t offset) const;
  Span toDocument(Span span) const {
    return {toDocument(span.begin), toDocument(span.end)};
  }
  /// Also puts back any large constant that the edits move.
  TextEdits toDocument(TextEdits edits) const;

private:
  StringRef text;
  Span span;
  size_t sourceBegin;
  TextEdits placeholders;
  OffsetMap offsets;
};

} // namespace bufferlens
