#include "Lsp/Request.h"
#include "Rules/Explanation.h"

using namespace bufferlens;

void bufferlens::addExplanations(Features &features) {
  features.on("bufferlens/explain", [](Request &request) {
    const Rule *rule = findRule(request.params.at("rule").get<std::string>());
    request.reply(rule ? json{{"markdown", explainRule(*rule)}} : json());
  });
}
