#include "Lsp/Binder.h"
#include "Rules/Explanation.h"

using namespace bufferlens;

namespace {
struct ExplainParams {
  std::string rule;
  BUFFERLENS_WIRE(ExplainParams, rule)
};

struct ExplainResult {
  std::string markdown;
  BUFFERLENS_WIRE(ExplainResult, markdown)
};
} // namespace

static void explain(Request &, const ExplainParams &params,
                    Reply<std::optional<ExplainResult>> reply) {
  const Rule *rule = findRule(params.rule);
  if (!rule)
    return reply(std::nullopt);
  reply(ExplainResult{explainRule(*rule)});
}

void bufferlens::addExplanations(Binder &binder) {
  binder.on("bufferlens/explain", explain);
}
