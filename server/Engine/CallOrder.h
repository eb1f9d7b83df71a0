// Decides which callees each unit sees by their summary, and which in full.
#pragma once

#include "Syntax/UnitSource.h"

namespace bufferlens {

struct OrderedUnit {
  UnitPlan plan;
  /// The units whose summaries it needs. They never lead back to it.
  SmallVector<unsigned, 2> callees;
};

/// By unit. Functions that call each other are planned with each other's
/// bodies or, in a large cycle, know nothing of each other.
std::vector<OrderedUnit> orderByCalls(const Outline &outline);

} // namespace bufferlens
