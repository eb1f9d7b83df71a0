// Hover, definition, references, highlights, rename and completion.
#include "Lsp/Request.h"
#include "Memory/Render.h"
#include "Memory/UnitMemory.h"
#include "Navigation/Completion.h"
#include "Navigation/Hover.h"
#include "Navigation/Names.h"

using namespace bufferlens;

namespace {
/// A place in a unit's source.
struct Cursor {
  UnitSource source;
  size_t offset = 0;

  BUFFERLENS_FIELDS(Cursor, source, offset)
};

struct HoverJob {
  static constexpr llvm::StringLiteral kName = "hover";
  struct Found {
    Span span;
    std::string markdown;
    /// It names lines, so it is put into words where the document is known.
    std::optional<ValueMemory> memory;
    BUFFERLENS_FIELDS(Found, span, markdown, memory)
  };
  using Result = std::optional<Found>;

  Result run(Worker &worker) const {
    const ParsedUnit &unit = worker.parse(cursor.source);
    std::optional<Hover> hover = findHover(unit, cursor.offset);
    if (!hover)
      return std::nullopt;
    return Found{hover->span, std::move(hover->markdown),
                 hover->value ? getValueMemory(unit, options, hover->value)
                              : std::nullopt};
  }

  Cursor cursor;
  CheckOptions options;
  BUFFERLENS_FIELDS(HoverJob, cursor, options)
};

struct NameJob {
  static constexpr llvm::StringLiteral kName = "name";
  using Result = std::optional<NameInfo>;
  Result run(Worker &worker) const {
    return findLocalName(worker.parse(cursor.source), cursor.offset, newName);
  }

  Cursor cursor;
  std::string newName;
  BUFFERLENS_FIELDS(NameJob, cursor, newName)
};

struct CompletionJob {
  static constexpr llvm::StringLiteral kName = "completion";
  using Result = Completions;
  Result run(Worker &worker) const {
    return completeInUnit(worker.getContext(), worker.parse(cursor.source),
                          cursor.offset);
  }

  Cursor cursor;
  BUFFERLENS_FIELDS(CompletionJob, cursor)
};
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

static void hover(Request &request) {
  const Outline &outline = request.check->getOutline();
  size_t offset = request.getOffset();
  auto reply = [&request](Span span, const std::string &markdown) {
    request.reply({{"range", toRange(request.getDocument(), span)},
                   {"contents", {{"kind", "markdown"}, {"value", markdown}}}});
  };

  std::optional<NameInfo> global = findGlobalName(outline, offset, false);
  if (global) {
    offset = global->definition->begin;
    const Item &item = outline.items[outline.findItem(offset)];
    if (item.kind == Item::Alias)
      return reply(global->token,
                   (outline.text[offset] == '#' ? "Attribute Alias\n\n"
                                                : "Type Alias\n\n") +
                       showCode(item.read(item.code, outline.text)));
  }
  Token token = findToken(outline.text, offset);
  auto found = findCursor(*request.check, offset);
  if (!found || token.is(Token::Comment) || token.is(Token::Punctuation) ||
      (!global && isGlobalName(outline.text, token)))
    return request.reply(nullptr);
  request.run(HoverJob{std::move(found->first), request.check->getOptions()},
              {}, [=, &request, map = found->second](HoverJob::Result result) {
                if (!result)
                  return request.reply(nullptr);
                if (result->memory) {
                  result->memory->memory.forEachOffset(
                      [&](size_t &at) { at = map.toDocument(at); });
                  result->markdown +=
                      renderHover(*result->memory, request.getDocument());
                }
                reply(global ? global->token : map.toDocument(result->span),
                      result->markdown);
              });
}

/// Calls `then` with spans in the document; `info` is null off any name.
static void findName(Request &request, bool withMentions, StringRef newName,
                     std::function<void(const NameInfo *info)> then) {
  const Outline &outline = request.check->getOutline();
  size_t offset = request.getOffset();
  Token token = findToken(outline.text, offset);
  if (isGlobalName(outline.text, token)) {
    std::optional<NameInfo> info =
        findGlobalName(outline, offset, withMentions, newName);
    return then(info ? &*info : nullptr);
  }
  auto found = findCursor(*request.check, offset);
  if (!found || token.is(Token::Comment) || token.is(Token::Punctuation))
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

static json toLocation(const Request &request, Span span) {
  return {{"uri", request.uri},
          {"range", toRange(request.getDocument(), span)}};
}

static void definition(Request &request) {
  findName(request, false, "", [&request](const NameInfo *info) {
    json locations = json::array();
    if (info && info->definition)
      locations.push_back(toLocation(request, *info->definition));
    request.reply(locations);
  });
}

static void references(Request &request) {
  bool withDefinition =
      lookUpPath(request.params, "/context/includeDeclaration") != false;
  findName(request, true, "", [=, &request](const NameInfo *info) {
    json locations = json::array();
    for (Span mention : info ? ArrayRef(info->mentions) : ArrayRef<Span>())
      if (withDefinition || mention != info->definition)
        locations.push_back(toLocation(request, mention));
    request.reply(std::move(locations));
  });
}

static void highlight(Request &request) {
  static constexpr int kRead = 2;
  static constexpr int kWrite = 3;
  findName(request, true, "", [&request](const NameInfo *info) {
    json highlights = json::array();
    if (info && info->definition)
      for (Span mention : info->mentions)
        highlights.push_back(
            {{"range", toRange(request.getDocument(), mention)},
             {"kind", mention == info->definition ? kWrite : kRead}});
    request.reply(std::move(highlights));
  });
}

static void prepareRename(Request &request) {
  findName(request, false, "", [&request](const NameInfo *info) {
    const Document &document = request.getDocument();
    request.reply(
        info && info->definition
            ? toRange(document, getBareName(document.getText(), info->token))
            : json());
  });
}

static void renameName(Request &request) {
  std::string typed = request.params.at("newName");
  std::string name = StringRef(typed).trim().ltrim("%^@#!").str();
  findName(request, true, name, [=, &request](const NameInfo *info) {
    StringRef text = request.getDocument().getText();
    if (!info || !info->definition)
      return request.fail(ErrorCode::RequestFailed,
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
    request.reply(request.toWorkspaceEdit(edits));
  });
}

static void replyCompletions(Request &request, Span typed, Completions found) {
  // LSP's kinds of item, by `Completion::Kind`.
  static constexpr int kKinds[] = {14, 6, 18, 3, 5, 21, 9};
  addGlobalCompletions(request.check->getOutline(), typed.end, found);
  json range = toRange(request.getDocument(), typed);
  json items = json::array();
  for (const Completion &item : found.items)
    items.push_back(
        {{"label", item.label},
         {"kind", kKinds[item.kind]},
         {"detail", item.detail},
         {"sortText", std::to_string(item.kind) + item.label},
         {"textEdit", {{"range", range}, {"newText", item.label}}}});
  request.reply({{"isIncomplete", false}, {"items", std::move(items)}});
}

static void complete(Request &request) {
  size_t offset = request.getOffset();
  StringRef text = request.getDocument().getText();
  std::optional<size_t> start = findCompletionStart(text, offset);
  if (!start)
    return request.reply({{"isIncomplete", false}, {"items", json::array()}});
  Span typed = {*start, offset};
  if (typed.of(text).starts_with("@"))
    return replyCompletions(request, typed, {});
  // Past the last op, only a new one can begin.
  auto found = findCursor(*request.check, offset);
  request.run(CompletionJob{found ? std::move(found->first) : Cursor()}, {},
              [=, &request](Completions result) {
                replyCompletions(request, typed, std::move(result));
              });
}

void bufferlens::addNavigation(Features &features) {
  features.onDocument("textDocument/hover", hover);
  features.onDocument("textDocument/definition", definition);
  features.onDocument("textDocument/references", references);
  features.onDocument("textDocument/documentHighlight", highlight);
  features.onDocument("textDocument/prepareRename", prepareRename);
  features.onDocument("textDocument/rename", renameName);
  features.onDocument("textDocument/completion", complete);
  features.capabilities.update(
      {{"hoverProvider", true},
       {"definitionProvider", true},
       {"referencesProvider", true},
       {"documentHighlightProvider", true},
       {"renameProvider", {{"prepareProvider", true}}},
       {"completionProvider",
        {{"triggerCharacters", {".", "%", "^", "!", "#", "@"}}}}});
}
