// Finds the files that paths name, and replaces their contents.
#pragma once

#include "Support/LLVM.h"

#include <string>
#include <vector>

namespace bufferlens {

struct FoundFile {
  std::string path;
  /// It is a link that was found in a folder, and leads out of that folder.
  bool isOutside = false;
};

/// Adds the path itself or, for a folder, its MLIR files in sorted order,
/// without hidden folders. On failure it has printed why.
LogicalResult collectFiles(StringRef path, std::vector<FoundFile> &files);

/// Readers see the old or the new contents, never a part. The file keeps its
/// permissions, and symbolic links to it stay links. It is left alone if it no
/// longer holds `original`, or has other hard links. On failure it has printed
/// why.
LogicalResult replaceFile(StringRef path, StringRef original,
                          StringRef contents);

} // namespace bufferlens
