// Hover, definition, references, highlights, rename and completion.
#include "Engine/NavigationJobs.h"
#include "Engine/PassCompletionJob.h"
#include "Lsp/Binder.h"
#include "Memory/Render.h"
#include "Navigation/CheckLines.h"

using namespace bufferlens;

namespace {
struct Markup {
  std::string kind;
  std::string value;
  BUFFERLENS_WIRE(Markup, kind, value)
};

struct HoverResult {
  wire::Range range;
  Markup contents;
  BUFFERLENS_WIRE(HoverResult, range, contents)
};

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

struct CompletionItem {
  std::string label;
  int kind = 0;
  std::string detail;
  std::string sortText;
  wire::TextEdit textEdit;
  BUFFERLENS_WIRE(CompletionItem, label, kind, detail, sortText, textEdit)
};

struct CompletionList {
  bool isIncomplete = false;
  std::vector<CompletionItem> items;
  BUFFERLENS_WIRE(CompletionList, isIncomplete, items)
};

using Locations = std::vector<wire::Location>;
} // namespace

/// Absent between units, and in one that cannot be read.
static std::optional<std::pair<Cursor, UnitMap>>
findCursor(const DocumentCheck &check, size_t offset) {
  unsigned unit = check.getOutline().findUnit(offset);
  if (unit == kNone || !check.isReadable(unit))
    return std::nullopt;
  UnitSource source = check.getSource(unit);
  UnitMap map(check.getOutline(), unit, source.span.begin);
  return std::pair(Cursor{std::move(source), map.toSource(offset)}, map);
}

static void hover(Request &request, const wire::PositionParams &params,
                  Reply<std::optional<HoverResult>> reply) {
  const Outline &outline = request.check->getOutline();
  size_t offset = request.getOffset(params.position);
  auto show = [&request, reply](Span span, const std::string &markdown) {
    reply(HoverResult{toRange(request.getDocument(), span),
                      {"markdown", markdown}});
  };

  std::optional<NameInfo> global = findGlobalName(outline, offset, false);
  if (global) {
    offset = global->definition->begin;
    const Item &item = outline.items[outline.findItem(offset)];
    if (item.kind == Item::Alias)
      return show(global->token,
                  (outline.text[offset] == '#' ? "Attribute Alias\n\n"
                                               : "Type Alias\n\n") +
                      showCode(item.read(item.code, outline.text)));
  }
  Token token = findToken(outline.text, offset);
  auto found = findCursor(*request.check, offset);
  if (!found || token.is(Token::Comment) || token.is(Token::Punctuation) ||
      (!global && isGlobalName(outline.text, token)))
    return reply(std::nullopt);
  request.run(HoverJob{std::move(found->first), request.check->getOptions()},
              {}, [=, &request, map = found->second](HoverJob::Result result) {
                if (!result)
                  return reply(std::nullopt);
                if (result->memory) {
                  result->memory->memory.forEachOffset(
                      [&](size_t &at) { at = map.toDocument(at); });
                  result->markdown +=
                      renderHover(*result->memory, request.getDocument());
                }
                show(global ? global->token : map.toDocument(result->span),
                     result->markdown);
              });
}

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
  request.run(NameJob{std::move(found->first), newName.str()}, {},
              [then = std::move(then),
               map = found->second](std::optional<NameInfo> info) {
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

static CompletionList listCompletions(const Request &request, Span typed,
                                      Completions found) {
  // LSP's kinds of item, by `Completion::Kind`.
  static constexpr int kKinds[] = {14, 6, 18, 3, 5, 21, 9};
  addGlobalCompletions(request.check->getOutline(), typed.end, found);
  wire::Range range = toRange(request.getDocument(), typed);
  CompletionList list;
  for (const Completion &item : found.items)
    list.items.push_back({.label = item.label,
                          .kind = kKinds[item.kind],
                          .detail = item.detail,
                          .sortText = std::to_string(item.kind) + item.label,
                          .textEdit = {range, item.label}});
  return list;
}

static void complete(Request &request, const wire::PositionParams &params,
                     Reply<CompletionList> reply) {
  size_t offset = request.getOffset(params.position);
  StringRef text = request.getDocument().getText();
  if (std::optional<PassCursor> cursor = findPassCursor(text, offset))
    return request.run(PassCompletionJob{*cursor}, {},
                       [=, &request](Completions result) {
                         reply(listCompletions(request, {cursor->start, offset},
                                               std::move(result)));
                       });
  std::optional<size_t> start = findCompletionStart(text, offset);
  if (!start)
    return reply({});
  Span typed = {*start, offset};
  if (typed.of(text).starts_with("@"))
    return reply(listCompletions(request, typed, {}));
  // Past the last op, only a new one can begin.
  auto found = findCursor(*request.check, offset);
  request.run(CompletionJob{found ? std::move(found->first) : Cursor()}, {},
              [=, &request](Completions result) {
                reply(listCompletions(request, typed, std::move(result)));
              });
}

void bufferlens::addNavigation(Binder &binder) {
  binder.onDocument("textDocument/hover", hover);
  binder.onDocument("textDocument/definition", definition);
  binder.onDocument("textDocument/references", references);
  binder.onDocument("textDocument/documentHighlight", highlight);
  binder.onDocument("textDocument/prepareRename", prepareRename);
  binder.onDocument("textDocument/rename", renameName);
  binder.onDocument("textDocument/completion", complete);
  binder.announce("hoverProvider", true);
  binder.announce("definitionProvider", true);
  binder.announce("referencesProvider", true);
  binder.announce("documentHighlightProvider", true);
  binder.announce("renameProvider",
                  binder.server.supports("/textDocument/rename/prepareSupport")
                      ? json{{"prepareProvider", true}}
                      : json(true));
  binder.announce("completionProvider",
                  {{"triggerCharacters", {".", "%", "^", "!", "#", "@"}}});
}
