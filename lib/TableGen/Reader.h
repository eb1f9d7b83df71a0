// Reads the definitions of ops with LLVM's TableGen library.
#pragma once

#include "TableGen/Index.h"
#include "TableGen/OpDefinition.h"

namespace bufferlens {

/// The ops of `dialect` in an input. Absent after an error. Some errors end the
/// process instead, so the first one goes to `onError` at once.
std::optional<std::vector<OpDefinition>>
readOps(const TableGenInput &input, StringRef dialect,
        function_ref<void(const std::string &)> onError);

} // namespace bufferlens
