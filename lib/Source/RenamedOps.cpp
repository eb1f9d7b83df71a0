#include "Source/RenamedOps.h"

using namespace bufferlens;

std::optional<Finding>
bufferlens::explainRenamedOp(StringRef text, const Statement &statement) {
  const Token &name = statement.head.name;
  if (!name.is("func"))
    return std::nullopt;
  Finding finding{"syntax", Severity::Error, name.getSpan(),
                  "'func' is now spelled 'func.func'"};
  finding.fix = {"write 'func.func'", true, {{name.getSpan(), "func.func"}}};
  return finding;
}
