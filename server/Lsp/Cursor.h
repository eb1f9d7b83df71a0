// A place in a document, as a job on its unit takes it.
#pragma once

#include "Engine/DocumentCheck.h"
#include "Engine/NavigationJobs.h"

namespace bufferlens {

struct UnitCursor {
  Cursor cursor;
  UnitMap map;
};

/// Absent between units, and in one that cannot be read.
inline std::optional<UnitCursor> findCursor(const DocumentCheck &check,
                                            size_t offset) {
  unsigned unit = check.getOutline().findUnit(offset);
  if (unit == kNone || !check.isReadable(unit))
    return std::nullopt;
  UnitSource source = check.getSource(unit);
  UnitMap map(check.getOutline(), unit, source.span.begin);
  return UnitCursor{{std::move(source), map.toSource(offset)}, map};
}

} // namespace bufferlens
