// The form of the op that is being typed.
#include "Lsp/Binder.h"
#include "Lsp/OpLookup.h"

using namespace bufferlens;

namespace {
struct ParameterInformation {
  /// Its text, or its offsets in the signature's label.
  std::variant<std::string, std::array<size_t, 2>> label;
  std::string documentation;
  BUFFERLENS_WIRE(ParameterInformation, label, documentation)
};

struct SignatureInformation {
  std::string label;
  std::string documentation;
  std::vector<ParameterInformation> parameters;
  BUFFERLENS_WIRE(SignatureInformation, label, documentation, parameters)
};

struct SignatureHelp {
  std::vector<SignatureInformation> signatures;
  std::optional<unsigned> activeParameter;
  BUFFERLENS_WIRE(SignatureHelp, signatures, activeParameter)
};
} // namespace

static SignatureHelp toHelp(const ServerState &server, const OpDefinition &op,
                            const Signature &signature) {
  bool takesOffsets =
      server.supports("/textDocument/signatureHelp/signatureInformation/"
                      "parameterInformation/labelOffsetSupport") &&
      llvm::isASCII(signature.label);
  SignatureInformation shown{signature.label, op.summary};
  // Given parameters, a client marks the first unless it is told of another.
  for (const auto &[span, documentation] :
       signature.active ? ArrayRef(signature.parameters)
                        : ArrayRef<Signature::Parameter>()) {
    shown.parameters.push_back({span.of(signature.label).str(), documentation});
    if (takesOffsets)
      shown.parameters.back().label = std::array{span.begin, span.end};
  }
  return {{std::move(shown)}, signature.active};
}

static void help(Request &request, const wire::PositionParams &params,
                 Reply<std::optional<SignatureHelp>> reply) {
  size_t offset = request.getOffset(params.position);
  std::optional<OpAtCursor> op =
      findOpAtCursor(request.check->getOutline(), offset);
  if (!op || offset <= op->statement.head.name.getEnd())
    return reply(std::nullopt);
  lookUpOp(request, op, [=, &request](const OpDefinition *definition) {
    if (!definition)
      return reply(std::nullopt);
    reply(toHelp(request.server, *definition,
                 getSignature(*definition, request.getDocument().getText(),
                              op->statement, offset)));
  });
}

void bufferlens::addSignatureHelp(Binder &binder) {
  binder.onDocument("textDocument/signatureHelp", help);
  binder.announce("signatureHelpProvider",
                  {{"triggerCharacters", {" ", "(", ","}}});
}
