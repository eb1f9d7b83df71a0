// Definition, references, highlights and rename.
#include "Lsp/Binder.h"
#include "Lsp/Cursor.h"
#include "Lsp/OpLookup.h"
#include "Navigation/CheckLines.h"

using namespace bufferlens;

namespace {
struct ReferenceContext {
  std::optional<bool> includeDeclaration;
  BUFFERLENS_WIRE(ReferenceContext, includeDeclaration)
};

struct ReferenceParams {
  wire::Position position;
  std::optional<ReferenceContext> context;
  BUFFERLENS_WIRE(ReferenceParams, position, context)
};

struct Highlight {
  wire::Range range;
  int kind = 0;
  BUFFERLENS_WIRE(Highlight, range, kind)
};

struct RenameParams {
  wire::Position position;
  std::string newName;
  BUFFERLENS_WIRE(RenameParams, position, newName)
};

using Locations = std::vector<wire::Location>;
} // namespace

/// Calls `then` with spans in the document; `info` is null off any name.
static void findName(Request &request, wire::Position position,
                     bool withMentions, StringRef newName,
                     std::function<void(const NameInfo *info)> then) {
  const Outline &outline = request.check->getOutline();
  size_t offset = request.getOffset(position);
  Token token = findToken(outline.text, offset);
  if (token.is(Token::Comment)) {
    std::optional<NameInfo> info =
        findCheckVariable(request.getDocument(), offset, newName);
    return then(info ? &*info : nullptr);
  }
  if (isGlobalName(outline.text, token)) {
    std::optional<NameInfo> info =
        findGlobalName(outline, offset, withMentions, newName);
    if (info && withMentions)
      addCheckedMentions(request.getDocument(), *info);
    return then(info ? &*info : nullptr);
  }
  auto found = findCursor(*request.check, offset);
  if (!found || token.is(Token::Punctuation))
    return then(nullptr);
  request.run(
      NameJob{std::move(found->cursor), newName.str()}, {},
      [then = std::move(then), map = found->map](std::optional<NameInfo> info) {
        if (!info)
          return then(nullptr);
        info->token = map.toDocument(info->token);
        if (info->definition)
          info->definition = map.toDocument(*info->definition);
        for (Span &mention : info->mentions)
          mention = map.toDocument(mention);
        then(&*info);
      });
}

static wire::Location toLocation(const Request &request, Span span) {
  return {request.uri, toRange(request.getDocument(), span)};
}

static void definition(Request &request, const wire::PositionParams &params,
                       Reply<Locations> reply) {
  if (std::optional<OpAtCursor> op = findOpNamedAt(
          request.check->getOutline(), request.getOffset(params.position)))
    return lookUpOp(request, op, [reply](const OpDefinition *found) {
      std::optional<wire::Location> place =
          found ? locateDefinition(*found) : std::nullopt;
      reply(place ? Locations{*place} : Locations());
    });
  findName(request, params.position, false, "",
           [=, &request](const NameInfo *info) {
             Locations locations;
             if (info && info->definition)
               locations.push_back(toLocation(request, *info->definition));
             reply(locations);
           });
}

static void references(Request &request, const ReferenceParams &params,
                       Reply<Locations> reply) {
  bool withDefinition =
      !params.context || params.context->includeDeclaration.value_or(true);
  findName(
      request, params.position, true, "", [=, &request](const NameInfo *info) {
        Locations locations;
        for (Span mention : info ? ArrayRef(info->mentions) : ArrayRef<Span>())
          if (withDefinition || mention != info->definition)
            locations.push_back(toLocation(request, mention));
        reply(locations);
      });
}

static void highlight(Request &request, const wire::PositionParams &params,
                      Reply<std::vector<Highlight>> reply) {
  static constexpr int kRead = 2;
  static constexpr int kWrite = 3;
  findName(request, params.position, true, "",
           [=, &request](const NameInfo *info) {
             std::vector<Highlight> highlights;
             if (info && info->definition)
               for (Span mention : info->mentions)
                 highlights.push_back(
                     {toRange(request.getDocument(), mention),
                      mention == info->definition ? kWrite : kRead});
             reply(highlights);
           });
}

static void prepareRename(Request &request, const wire::PositionParams &params,
                          Reply<std::optional<wire::Range>> reply) {
  findName(
      request, params.position, false, "", [=, &request](const NameInfo *info) {
        if (!info || !info->definition)
          return reply(std::nullopt);
        const Document &document = request.getDocument();
        reply(toRange(document, getBareName(document.getText(), info->token)));
      });
}

static void renameName(Request &request, const RenameParams &params,
                       Reply<wire::WorkspaceEdit> reply) {
  std::string typed = params.newName;
  std::string name = StringRef(typed).trim().ltrim("%^@#!").str();
  findName(request, params.position, true, name,
           [=, &request](const NameInfo *info) {
             StringRef text = request.getDocument().getText();
             if (!info || !info->definition)
               return request.fail(
                   ErrorCode::RequestFailed,
                   "only values, blocks, symbols and aliases that this "
                   "file defines can be renamed");
             if (!isValidName(info->token.of(text), name))
               return request.fail(ErrorCode::RequestFailed,
                                   "'" + typed + "' is not a valid name");
             if (!info->objection.empty())
               return request.fail(ErrorCode::RequestFailed, info->objection);
             TextEdits edits;
             for (Span mention : info->mentions)
               edits.push_back({getBareName(text, mention), name});
             reply(request.toWorkspaceEdit(edits));
           });
}

void bufferlens::addNavigation(Binder &binder) {
  binder.onDocument("textDocument/definition", definition);
  binder.onDocument("textDocument/references", references);
  binder.onDocument("textDocument/documentHighlight", highlight);
  binder.onDocument("textDocument/prepareRename", prepareRename);
  binder.onDocument("textDocument/rename", renameName);
  binder.announce("definitionProvider", true);
  binder.announce("referencesProvider", true);
  binder.announce("documentHighlightProvider", true);
  binder.announce("renameProvider",
                  binder.server.supports("/textDocument/rename/prepareSupport")
                      ? json{{"prepareProvider", true}}
                      : json(true));
}
