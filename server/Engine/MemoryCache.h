// Gets the memory of a unit's functions from a worker, and keeps the latest.
#pragma once

#include "Engine/DocumentCheck.h"
#include "Memory/FunctionMemory.h"

#include <unordered_map>

namespace bufferlens {

class MemoryCache {
public:
  /// Offsets are in the document.
  using Done = std::function<void(Outcome<std::vector<FunctionMemory>>)>;

  /// The unit must be checked and readable, and `check` must outlive the
  /// handle. It may call back at once. Where bufferizing kills the worker, the
  /// functions are given as written, with a caveat.
  [[nodiscard]] Handle get(const DocumentCheck &check, unsigned unit,
                           bool bufferize, Lane slowLane, Done done);

private:
  Handle fetch(const DocumentCheck &check, unsigned unit, Stage stage,
               Lane lane, Done done);

  /// With offsets in the unit's source. Failures are kept too, since they cost
  /// the most.
  std::unordered_map<uint64_t, Outcome<std::vector<FunctionMemory>>> known;
};

/// The units with a function that may have buffers, or tensors that become
/// some.
SmallVector<unsigned> findUnitsWithMemory(const DocumentCheck &check);

} // namespace bufferlens
