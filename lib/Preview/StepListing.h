// The steps of a preview as text.
#pragma once

#include "Preview/Result.h"

namespace bufferlens {

/// Prints the input, then the IR after each pass that changed it, under the
/// banners of a pass manager's dump, so that the listing opens as one.
void printSteps(raw_ostream &os, const Preview &preview, bool asDiffs);

/// A unified diff of two states.
std::string diffStates(const Printed &before, const Printed &after,
                       StringRef beforeName, StringRef afterName);

} // namespace bufferlens
