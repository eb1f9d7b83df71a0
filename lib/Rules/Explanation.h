// A rule's documentation, from the rule itself.
#pragma once

#include "Rules/Rule.h"

namespace bufferlens {

/// Markdown, under a heading of the given level.
std::string explainRule(const Rule &rule, unsigned headingLevel = 1);

} // namespace bufferlens
