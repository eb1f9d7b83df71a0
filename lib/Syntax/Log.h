// Reads what a compiler writes under `--mlir-print-ir-after-all`.
//
// Between its dumps a log has diagnostics that quote source and print ops,
// reports of time and statistics, and whatever else went to the terminal. All
// that is made blank, so nothing that reads IR needs to know of it.
#pragma once

#include "Syntax/Outline.h"

namespace bufferlens {

/// Every banner of a dump has them.
inline constexpr llvm::StringLiteral kBannerWords = " IR Dump ";

/// The text with spaces for all that is neither IR nor a comment. Absent if it
/// has no banner, and so is no log.
std::optional<std::string> blankLog(StringRef text);

/// `After CSE Failed (cse) ('func.func' operation: @f)`
struct DumpTitle {
  /// Such as "after 'cse'".
  std::string str() const;

  bool isBefore = false;
  bool hasFailed = false;
  /// Its flag, or its class if the banner gives no flag.
  StringRef pass;
  /// The op that the pass ran on, and its symbol, if the dump shows the whole
  /// module around it.
  StringRef anchorOp;
  StringRef anchorSymbol;
};

DumpTitle readDumpTitle(StringRef title);

/// That of the dump that holds `offset`, if one does.
std::optional<DumpTitle> findDumpAt(const Outline &outline, size_t offset);

} // namespace bufferlens
