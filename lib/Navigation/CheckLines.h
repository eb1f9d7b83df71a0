// The names in FileCheck's lines: its own variables, and the symbols of the IR.
//
//   // CHECK-LABEL: func @sum(%[[A:.*]]: i32)
//   // CHECK: return %[[A]]
#pragma once

#include "Navigation/Names.h"
#include "Syntax/Document.h"

namespace bufferlens {

/// A FileCheck variable under the cursor. Its spans have no brackets.
std::optional<NameInfo> findCheckVariable(const Document &document,
                                          size_t offset,
                                          StringRef newName = "");

/// Adds to the mentions of a symbol those in FileCheck's lines and in expected
/// diagnostics, which must change with it for the test to pass.
void addCheckedMentions(const Document &document, NameInfo &symbol);

} // namespace bufferlens
