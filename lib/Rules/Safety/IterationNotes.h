// Numbers and iterations, in the user's names.
#pragma once

#include "Buffers/Iteration.h"
#include "Rules/Rule.h"

namespace bufferlens {

/// Such as "4", "%n - 1" or "dim(%m, 0)".
std::string describe(const RuleContext &context, const Number &number);

/// Such as "'%i' is 3 and '%j' is 0".
std::string describe(const RuleContext &context,
                     ArrayRef<std::pair<Counter, Number>> iteration);

} // namespace bufferlens
