// The half of `copy-into-destination` that looks at tensors.
#pragma once

#include "Rules/Rule.h"

namespace bufferlens {

void checkTensorDestinations(RuleContext &context);

} // namespace bufferlens
