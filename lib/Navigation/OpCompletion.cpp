#include "Navigation/OpCompletion.h"

#include "Dialects/FormatMatch.h"
#include "Navigation/OpHelp.h"
#include "TableGen/Form.h"

using namespace bufferlens;

Completion bufferlens::completeOp(const OpDefinition &op) {
  Completion item{StringRef(op.name).split('.').second.str(), Completion::Op,
                  op.summary, documentOp(op, /*isBrief=*/true)};
  if (std::optional<FormatElement> format = parseFormat(op))
    item.snippet = writeSnippet(op, *format);
  return item;
}

void bufferlens::addFormatCompletions(const OpDefinition &op, StringRef text,
                                      const Statement &statement, size_t start,
                                      Completions &completions) {
  std::optional<FormatElement> format = parseFormat(op);
  if (!format || !statement.head.name.is(Token::Word))
    return;
  FormatMatch match = matchFormatUpTo(op, *format, text, statement, start);
  if (!match.furthest.is(Token::End))
    return;
  for (auto [element, literal] : match.expected) {
    if (!literal.empty())
      completions.items.push_back({literal.str()});
    else if (element->kind == FormatElement::Types)
      addTypeCompletions(completions);
    else if (element->kind == FormatElement::Field &&
             op.fields[element->field].syntax == OpField::Enum)
      for (const std::string &option : op.fields[element->field].cases)
        completions.items.push_back(
            {option, Completion::Keyword, op.fields[element->field].name});
  }
}
