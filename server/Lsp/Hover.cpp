// What is under the cursor.
#include "Lsp/Binder.h"
#include "Lsp/Cursor.h"
#include "Lsp/OpLookup.h"
#include "Memory/Render.h"

using namespace bufferlens;

namespace {
struct HoverResult {
  wire::Range range;
  wire::Markup contents;
  BUFFERLENS_WIRE(HoverResult, range, contents)
};
} // namespace

using Show = std::function<void(Span, const std::string &markdown)>;

/// What the IR says. The text is empty if it says nothing.
static void describeIr(Request &request, size_t offset, const Show &show) {
  const DocumentCheck &check = *request.check;
  std::optional<UnitCursor> found = findCursor(check, offset);
  if (!found)
    return show({}, "");
  OpCatalog::Wanted used =
      check.getCatalog().findUsed(found->cursor.source.text);
  if (!check.getCatalog().load(used))
    return whenLoaded(request, std::move(used),
                      [=, &request] { describeIr(request, offset, show); });
  request.run(HoverJob{std::move(found->cursor), check.getOptions()}, {},
              [=, &request, map = found->map](HoverJob::Result result) {
                if (!result)
                  return show({}, "");
                if (result->memory) {
                  result->memory->memory.forEachOffset(
                      [&](size_t &at) { at = map.toDocument(at); });
                  result->markdown +=
                      renderHover(*result->memory, request.getDocument());
                }
                show(map.toDocument(result->span), result->markdown);
              });
}

static void hover(Request &request, const wire::PositionParams &params,
                  Reply<std::optional<HoverResult>> reply) {
  const Outline &outline = request.check->getOutline();
  size_t offset = request.getOffset(params.position);
  Show show = [&request, reply](Span span, const std::string &markdown) {
    if (markdown.empty())
      return reply(std::nullopt);
    reply(HoverResult{toRange(request.getDocument(), span),
                      toMarkup(request.server,
                               "/textDocument/hover/contentFormat", markdown)});
  };

  if (std::optional<NameInfo> global = findGlobalName(outline, offset, false)) {
    offset = global->definition->begin;
    const Item &item = outline.items[outline.findItem(offset)];
    if (item.kind == Item::Alias)
      return show(global->token,
                  (outline.text[offset] == '#' ? "Attribute Alias\n\n"
                                               : "Type Alias\n\n") +
                      showCode(item.read(item.code, outline.text)));
    return describeIr(
        request, offset,
        [show, token = global->token](Span, const std::string &markdown) {
          show(token, markdown);
        });
  }
  Token token = findToken(outline.text, offset);
  if (token.is(Token::Comment) || token.is(Token::Punctuation) ||
      isGlobalName(outline.text, token))
    return reply(std::nullopt);
  lookUpOp(
      request, findOpNamedAt(outline, offset),
      [=, &request](const OpDefinition *op) {
        if (!op)
          return describeIr(request, offset, show);
        describeIr(request, offset, [=](Span, const std::string &markdown) {
          show(token.getSpan(), documentOp(*op) +
                                    (markdown.empty() ? "" : "---\n\n") +
                                    markdown);
        });
      });
}

void bufferlens::addHover(Binder &binder) {
  binder.onDocument("textDocument/hover", hover);
  binder.announce("hoverProvider", true);
}
