// What a TableGen file says of an op, free of TableGen's records.
#pragma once

#include "Support/Fields.h"
#include "Support/LLVM.h"

#include <string>

namespace bufferlens {

/// A set of memory effects.
using Effects = uint8_t;
enum Effect : Effects {
  kReads = 1,
  kWrites = 2,
  kAllocates = 4,
  kFrees = 8,
  /// With `kAllocates`: until the allocation scope ends.
  kOnStack = 16,
  /// They may be those of a lock or an arena, and not of the heap.
  kOnOwnResource = 32
};

/// An operand, attribute, result, region or successor.
struct OpField {
  enum Kind : uint8_t { Operand, Attribute, Result, Region, Successor };
  /// `Nested` is a list of lists: `(%a, %b), (%c)`.
  enum Count : uint8_t { One, Optional, Variadic, Nested };
  /// How an attribute, or the type of a value, is written.
  enum Syntax : uint8_t {
    Builtin,
    Unit,
    SymbolName,
    /// One of `cases`, or several for a bit enum.
    Enum,
    /// In full, or as `<...>` without its name.
    Bracketed,
    /// In full, or in a way of its own.
    Custom
  };

  std::string name;
  Kind kind = Operand;
  Count count = One;
  Syntax syntax = Builtin;
  /// In words, such as "memref of any type values".
  std::string constraint;
  std::string summary;
  Effects effects = 0;
  std::vector<std::string> cases;
  /// The only type that it can have, if there is one.
  std::string fixedType;
  /// What a `Bracketed` type leaves out, such as `!acme.tile`.
  std::string typeName;
  /// The indices of the fields that have the same type.
  std::vector<unsigned> sameTypeAs;
  /// The field whose element type is its type.
  std::optional<unsigned> elementOf;

  BUFFERLENS_FIELDS(OpField, name, kind, count, syntax, constraint, summary,
                    effects, cases, fixedType, typeName, sameTypeAs, elementOf)
};

struct OpDefinition {
  enum Trait : uint16_t {
    /// `effects` and those of the fields are all that it has.
    DeclaresEffects = 1 << 0,
    /// It has those of the ops in its regions.
    RecursiveEffects = 1 << 1,
    /// It calls, branches, is a function, has a graph region, or computes its
    /// effects. What that means for buffers is in C++.
    NeedsCode = 1 << 2,
    Terminator = 1 << 3,
    Symbol = 1 << 4,
    IsolatedFromAbove = 1 << 5,
    AllocationScope = 1 << 6,
    AffineScope = 1 << 7,
    /// Two files define it differently, so only its name and words hold.
    Ambiguous = 1 << 8
  };

  bool has(Trait trait) const { return traits & trait; }
  /// The indices of the fields of one kind.
  SmallVector<unsigned> getFields(OpField::Kind kind) const {
    SmallVector<unsigned> found;
    for (auto [index, field] : llvm::enumerate(fields))
      if (field.kind == kind)
        found.push_back(index);
    return found;
  }

  /// With its dialect.
  std::string name;
  std::string summary;
  /// In Markdown.
  std::string description;
  /// Its `assemblyFormat`; absent if it has no parser, or one in C++.
  std::optional<std::string> format;
  std::vector<OpField> fields;
  uint16_t traits = 0;
  /// Those on no value in particular.
  Effects effects = 0;
  std::string file;
  /// From 0.
  unsigned line = 0;
  unsigned column = 0;

  BUFFERLENS_FIELDS(OpDefinition, name, summary, description, format, fields,
                    traits, effects, file, line, column)
};

} // namespace bufferlens
