// Finds the definition of the op at a cursor, for the requests that show it.
#pragma once

#include "Lsp/Request.h"
#include "Navigation/OpHelp.h"

namespace bufferlens {

namespace wire {
struct Markup {
  std::string kind;
  std::string value;
  BUFFERLENS_WIRE(Markup, kind, value)
};
} // namespace wire

/// As plain text if the client prefers that, in the list of formats at `path`
/// among its capabilities.
wire::Markup toMarkup(const ServerState &server, const char *path,
                      const std::string &markdown);

/// Goes on, maybe at once, when the catalog of the request's check has these.
void whenLoaded(Request &request, OpCatalog::Wanted wanted,
                std::function<void()> then);

/// Goes on, maybe at once, with the definition of an op; null if it has none.
void lookUpOp(Request &request, const std::optional<OpAtCursor> &op,
              std::function<void(const OpDefinition *)> then);

/// The op whose name is at `offset`.
std::optional<OpAtCursor> findOpNamedAt(const Outline &outline, size_t offset);

/// Absent if there is no file that an editor could open.
std::optional<wire::Location> locateDefinition(const OpDefinition &op);

} // namespace bufferlens
