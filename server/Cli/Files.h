// Finds the files that paths name, and replaces their contents.
#pragma once

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace bufferlens {

/// Adds the path itself or, for a folder, its MLIR files in sorted order,
/// without hidden folders. On failure it has printed why.
LogicalResult collectFiles(StringRef path, std::vector<std::string> &files);

/// Readers see the old or the new contents, never a part. The file keeps its
/// permissions, and links to it stay links. On failure it has printed why.
LogicalResult replaceFile(StringRef path, StringRef contents);

} // namespace bufferlens
