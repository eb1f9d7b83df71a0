// Converts between LSP's JSON and the library's offsets and structs.
#pragma once

#include "Lsp/Connection.h"
#include "Support/Finding.h"
#include "Syntax/Document.h"

namespace bufferlens {

json toPosition(const Document &document, size_t offset);
json toRange(const Document &document, Span span);
json toTextEdits(const Document &document, ArrayRef<TextEdit> edits);
json toDiagnostic(const Document &document, const std::string &uri,
                  const Finding &finding);

/// These throw `json::exception` on a malformed value.
size_t toOffset(const Document &document, const json &position);
Span toSpan(const Document &document, const json &range);

/// Empty unless it is a `file:` URI.
std::string toPath(StringRef uri);

/// The value at a path such as "/workspace/configuration", or null.
json lookUpPath(const json &object, const char *path);

} // namespace bufferlens
