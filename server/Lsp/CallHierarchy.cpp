#include "Lsp/Binder.h"
#include "Navigation/CallGraph.h"

using namespace bufferlens;

static constexpr int kFunctionKind = 12;

namespace {
struct HierarchyItem {
  std::string name;
  int kind = kFunctionKind;
  std::string uri;
  wire::Range range;
  wire::Range selectionRange;
  BUFFERLENS_WIRE(HierarchyItem, name, kind, uri, range, selectionRange)
};

struct CallsParams {
  HierarchyItem item;
  BUFFERLENS_WIRE(CallsParams, item)
};

struct IncomingCall {
  HierarchyItem from;
  std::vector<wire::Range> fromRanges;
  BUFFERLENS_WIRE(IncomingCall, from, fromRanges)
};

struct OutgoingCall {
  HierarchyItem to;
  std::vector<wire::Range> fromRanges;
  BUFFERLENS_WIRE(OutgoingCall, to, fromRanges)
};
} // namespace

static HierarchyItem toItem(const Request &request,
                            const SymbolNode &function) {
  return {.name = function.name,
          .uri = request.uri,
          .range = toRange(request.getDocument(), function.span),
          .selectionRange = toRange(request.getDocument(), function.nameSpan)};
}

static void prepare(Request &request, const wire::PositionParams &params,
                    Reply<std::optional<std::vector<HierarchyItem>>> reply) {
  size_t offset = request.getOffset(params.position);
  CallGraph graph(request.check->getOutline(), offset);
  const SymbolNode *function = graph.findFunction(offset);
  if (!function)
    return reply(std::nullopt);
  reply(std::vector{toItem(request, *function)});
}

template <typename Call, auto GetCalls>
static void listCalls(Request &request, const CallsParams &params,
                      Reply<std::vector<Call>> reply) {
  if (failed(request.bind({params.item.uri})))
    return reply({});
  size_t offset = request.getOffset(params.item.selectionRange.start);
  CallGraph graph(request.check->getOutline(), offset);
  const SymbolNode *function = graph.findFunction(offset);
  // An edit may have put another function where the item was.
  if (!function || function->name != params.item.name)
    return reply({});
  std::vector<Call> calls;
  for (const auto &[other, references] : (graph.*GetCalls)(*function)) {
    calls.push_back({toItem(request, *other)});
    for (Span reference : references)
      calls.back().fromRanges.push_back(
          toRange(request.getDocument(), reference));
  }
  reply(calls);
}

void bufferlens::addCallHierarchy(Binder &binder) {
  binder.onDocument("textDocument/prepareCallHierarchy", prepare);
  binder.on("callHierarchy/incomingCalls",
            listCalls<IncomingCall, &CallGraph::getCallers>);
  binder.on("callHierarchy/outgoingCalls",
            listCalls<OutgoingCall, &CallGraph::getCallees>);
  binder.announce("callHierarchyProvider", true);
}
