// Finds which of a project's TableGen files hold the ops of each dialect, and
// the include folders that they need, without parsing any.
#pragma once

#include "Support/Fields.h"
#include "Support/LLVM.h"

#include <map>
#include <string>

namespace bufferlens {

/// All paths are absolute.
struct TableGenSearch {
  /// Empty for MLIR's own dialects.
  std::string root;
  /// Files or folders that take the place of all those under `root`.
  std::optional<std::vector<std::string>> files;
  /// Searched before the folders that are found.
  std::vector<std::string> includes;

  auto operator<=>(const TableGenSearch &) const = default;
  BUFFERLENS_FIELDS(TableGenSearch, root, files, includes)
};

/// A file to give to TableGen.
struct TableGenInput {
  std::string file;
  std::vector<std::string> includeFolders;
  /// The project's files that it includes, however indirectly, and itself.
  std::vector<std::string> closure;

  BUFFERLENS_FIELDS(TableGenInput, file, includeFolders, closure)
};

struct DialectFiles {
  /// The files that seem to define ops of it, with what may be their mnemonics.
  std::map<std::string, std::vector<std::string>> opFiles;
  /// Those files, and all that include one, since a fragment does not parse
  /// alone. The inputs that hold the most come first.
  std::vector<unsigned> inputs;

  BUFFERLENS_FIELDS(DialectFiles, opFiles, inputs)
};

struct TableGenIndex {
  std::map<std::string, DialectFiles, std::less<>> dialects;
  std::vector<TableGenInput> inputs;
  /// Whether the project was too large to search in full.
  bool isCutShort = false;

  BUFFERLENS_FIELDS(TableGenIndex, dialects, inputs, isCutShort)
};

/// The search ends after this many files and folders.
inline constexpr size_t kMaxSearchedEntries = 500'000;

TableGenIndex indexTableGen(const TableGenSearch &search);

} // namespace bufferlens
