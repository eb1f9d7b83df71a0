#include "Dialects/ForeignDialects.h"
#include "Parse/ProjectOpReader.h"
#include "Rules/Rule.h"

using namespace bufferlens;

static void check(RuleContext &context) {
  const Subject &subject = context.getSubject();
  if (!subject.getSpelling)
    return;
  context.walk([&](Operation *op) {
    if (op->isRegistered() || op->hasAttr(kDefinedAttr))
      return;
    auto [dialect, rest] = subject.getSpelling(op).trim('"').split('.');
    if (rest.empty() || !isForeignDialect(*op->getContext(), dialect))
      return;
    context
        .report(kUnknownDialect, op,
                "the '" + dialect +
                    "' dialect is not loaded, so its ops, and the buffers that "
                    "they touch, are not checked")
        .topic = subject.getSpelling(op).take_front(dialect.size() + 1);
  });
}

const Rule bufferlens::kUnknownDialect = {
    .name = "unknown-dialect",
    .category = Category::Notice,
    .severity = Severity::Information,
    .summary = "The ops of a dialect that is not loaded are not checked.",
    .explanation = R"(
It is reported once for each dialect in a file, at the first op in custom syntax
if there is one. Such an op may do anything with what it is given, so a buffer
that it names gets no fix and no alarm. The code around it and inside it is
still checked.

A dialect whose TableGen files are in the project needs no loading; if one of
them cannot be read, the message says which and why. Files elsewhere can be
named in the setting `tablegen.files`, or the dialect can be loaded with
`--load-dialect-plugin` or `--irdl-file`.
)",
    .example = R"(
func.func @send(%packet: memref<64xi8>) {
  radio.transmit %packet : memref<64xi8>
  return
}
)",
    .check = check,
};
