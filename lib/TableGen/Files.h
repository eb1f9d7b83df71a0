// The TableGen files that can be read: those on disk, and MLIR's own, which are
// built into the program so that it needs no development package.
#pragma once

#include "Support/LLVM.h"

#include "llvm/Support/VirtualFileSystem.h"

#include <map>

namespace bufferlens {

/// The include folder that MLIR's files appear in. It need not exist.
StringRef getUpstreamFolder();

/// The text of each of MLIR's files, by its path in that folder.
const std::map<StringRef, StringRef> &getUpstreamFiles();

/// Opens only regular files, by absolute paths.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> getTableGenFileSystem();

} // namespace bufferlens
