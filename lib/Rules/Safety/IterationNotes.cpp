#include "Rules/Safety/IterationNotes.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

std::string bufferlens::describe(const RuleContext &context,
                                 const Number &number) {
  std::string text;
  auto append = [&](int64_t factor, const std::string &name) {
    std::string digits = StringRef(std::to_string(factor)).ltrim('-').str();
    if (!text.empty())
      text += factor < 0 ? " - " : " + ";
    else if (factor < 0)
      text += "-";
    text += name.empty()    ? digits
            : digits == "1" ? name
                            : digits + " * " + name;
  };
  for (const Number::Symbol &symbol : number.symbols) {
    std::string name = context.getSubject().getName(symbol.value);
    if (symbol.dimension >= 0)
      name = "dim(" + name + ", " + std::to_string(symbol.dimension) + ")";
    else if (symbol.dimension != Number::Symbol::kItself)
      name = "bound(" + name + ")";
    append(symbol.factor, name);
  }
  if (number.constant != 0 || text.empty())
    append(number.constant, "");
  return text;
}

std::string
bufferlens::describe(const RuleContext &context,
                     ArrayRef<std::pair<Counter, Number>> iteration) {
  SmallVector<std::string> parts;
  for (const auto &[counter, value] : iteration)
    parts.push_back(
        (counter.variable ? context.quote(counter.variable)
                          : "index " + std::to_string(counter.dimension)) +
        " is " + (value.overflows ? "at its last" : describe(context, value)));
  return llvm::join(parts, " and ");
}
