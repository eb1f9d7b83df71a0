// What casts are, and what the types along a chain of them say about a value.
#pragma once

#include "Support/LLVM.h"

#include "mlir/IR/Operation.h"

#include <optional>
#include <string>

namespace bufferlens {

/// A cast of any dialect whose results depend on its operands alone.
bool isPureCast(Operation *op);

/// A `memref.cast` or `tensor.cast`: it changes what is known, not the value.
bool isShapeCast(Operation *op);

/// The rank, sizes, strides and offset that some types fix for one value.
class ShapeFacts {
public:
  ShapeFacts() = default;
  explicit ShapeFacts(Type type);

  /// Something that two types fix differently.
  struct Conflict {
    /// Such as "rank" or "size in dimension 0".
    std::string what;
    int64_t ours;
    int64_t theirs;
  };
  std::optional<Conflict> findConflict(const ShapeFacts &other) const;

  /// Learns what `other` fixes and this leaves open.
  void add(const ShapeFacts &other);
  bool implies(const ShapeFacts &other) const;

private:
  std::optional<int64_t> rank;
  /// The sizes, then the strides, then the offset.
  SmallVector<int64_t> numbers;
};

/// The type as a user writes it, in quotes.
std::string quoteType(Type type);

} // namespace bufferlens
