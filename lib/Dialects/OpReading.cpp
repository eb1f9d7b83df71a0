#include "Dialects/OpReading.h"

#include "Support/Words.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

std::vector<std::optional<unsigned>>
bufferlens::distribute(const OpDefinition &op, OpField::Kind kind,
                       size_t count) {
  SmallVector<unsigned> fields = op.getFields(kind);
  size_t numFixed = llvm::count_if(
      fields, [&](unsigned f) { return op.fields[f].count == OpField::One; });
  std::vector<std::optional<unsigned>> owners;
  if (count == numFixed || (count > numFixed && fields.size() == numFixed + 1))
    for (unsigned field : fields)
      owners.insert(
          owners.end(),
          op.fields[field].count == OpField::One ? 1 : count - numFixed, field);
  owners.resize(count);
  return owners;
}

/// `f32` of `memref<4x?xf32, 1>`. Empty if that is not plain to see.
static std::string getElementType(StringRef type) {
  if (!type.consume_front("memref<") && !type.consume_front("tensor<") &&
      !type.consume_front("vector<"))
    return "";
  StringRef element = type.ltrim("0123456789x?*[] ").take_while(llvm::isAlnum);
  return element.end() != type.end() && StringRef(",>").contains(*element.end())
             ? element.str()
             : "";
}

/// Whether a `custom<...>` reads the field's type.
static bool leavesTypeToCode(const FormatElement &element, unsigned field) {
  return llvm::any_of(element.children, [&](const FormatElement &child) {
    if (element.kind != FormatElement::Custom)
      return leavesTypeToCode(child, field);
    return child.kind == FormatElement::Types &&
           (child.children.front().kind == FormatElement::AllFields ||
            child.children.front().field == field);
  });
}

namespace {
class Reader {
public:
  Reader(const OpDefinition &op, const FormatElement &format, StringRef text)
      : op(op), format(format), text(text), types(op.fields.size()) {}
  OpReading run(const FormatMatch &match, size_t numResults);

private:
  using Values = std::vector<OpReading::Value>;

  void addBinding(const FormatMatch::Binding &binding);
  void placeResults(size_t count);
  void applyWrittenTypes(Values &values, OpField::Kind kind, StringRef noun);
  std::string inferType(unsigned field, size_t position) const;
  void compare(size_t numValues, StringRef noun, size_t numTypes);

  const OpDefinition &op;
  const FormatElement &format;
  StringRef text;
  OpReading reading;
  /// By field.
  std::vector<std::vector<std::string>> types;
  /// Of `type(operands)` and `type(results)`.
  std::map<OpField::Kind, std::vector<std::string>> allTypes;
  bool listsAllOperands = false;
};
} // namespace

void Reader::addBinding(const FormatMatch::Binding &binding) {
  const FormatElement &element = *binding.element;
  StringRef written = binding.span.of(text);
  if (element.kind == FormatElement::Types) {
    const FormatElement &of = element.children.front();
    bool isField = of.kind == FormatElement::Field;
    std::string name = isField ? op.fields[of.field].typeName : "";
    (isField ? types[of.field] : allTypes[static_cast<OpField::Kind>(of.field)])
        .push_back(!written.starts_with("<") ? written.str()
                   : name.empty()            ? ""
                                             : name + written.str());
  } else if (written.starts_with("%")) {
    listsAllOperands |= element.kind == FormatElement::AllFields;
    reading.operands.push_back({.name = binding.span});
    if (element.kind == FormatElement::Field)
      reading.operands.back().field = element.field;
  } else if (element.kind == FormatElement::Field) {
    if (op.fields[element.field].name == "sym_name")
      reading.symbol = binding.span;
    if (!binding.type.empty())
      types[element.field].push_back(binding.type.of(text).str());
  }
}

void Reader::placeResults(size_t count) {
  std::vector<std::optional<unsigned>> byTypes;
  bool isFixed = true;
  for (unsigned field : op.getFields(OpField::Result)) {
    bool isOne = op.fields[field].count == OpField::One;
    isFixed &= isOne;
    byTypes.insert(byTypes.end(), isOne ? 1 : types[field].size(), field);
  }
  // Results need not be named.
  if (isFixed && count != 0 && count != byTypes.size())
    reading.miscount = "has " + countOf(byTypes.size(), "result") + ", not " +
                       std::to_string(count);
  for (std::optional<unsigned> field :
       byTypes.size() == count ? byTypes
                               : distribute(op, OpField::Result, count))
    reading.results.push_back({field});
}

void Reader::compare(size_t numValues, StringRef noun, size_t numTypes) {
  if (numValues != numTypes && numValues != 0 && numTypes != 0 &&
      reading.miscount.empty())
    reading.miscount = "is given " + countOf(numTypes, "type") + " for " +
                       countOf(numValues, noun);
}

void Reader::applyWrittenTypes(Values &values, OpField::Kind kind,
                               StringRef noun) {
  if (!llvm::all_of(values, [](auto &value) { return value.field; }) &&
      !listsAllOperands && kind == OpField::Operand)
    return;
  // `type(operands)` is in the order of the definition, and not of the text.
  SmallVector<OpReading::Value *> ordered(llvm::make_pointer_range(values));
  llvm::stable_sort(ordered,
                    [](auto *a, auto *b) { return a->field < b->field; });
  auto apply = [&](ArrayRef<OpReading::Value *> some,
                   ArrayRef<std::string> written) {
    compare(some.size(), noun, written.size());
    if (some.size() == written.size())
      for (auto [value, type] : llvm::zip(some, written))
        value->type = type;
  };
  apply(ordered, allTypes[kind]);
  for (unsigned field : op.getFields(kind)) {
    auto own = llvm::filter_to_vector(
        ordered, [&](auto *value) { return value->field == field; });
    apply(own, types[field]);
    if (types[field].empty() && !allTypes[kind].empty())
      for (const OpReading::Value *value : own)
        types[field].push_back(value->type);
  }
}

std::string Reader::inferType(unsigned index, size_t position) const {
  const OpField &field = op.fields[index];
  if (!field.fixedType.empty())
    return field.fixedType;
  if (leavesTypeToCode(format, index))
    return "";
  for (unsigned other : field.sameTypeAs)
    if (!types[other].empty())
      return types[other][std::min(position, types[other].size() - 1)];
  if (field.elementOf && types[*field.elementOf].size() == 1)
    return getElementType(types[*field.elementOf].front());
  return "";
}

OpReading Reader::run(const FormatMatch &match, size_t numResults) {
  for (const FormatMatch::Binding &binding : match.bindings)
    addBinding(binding);
  if (listsAllOperands)
    for (auto [operand, field] :
         llvm::zip(reading.operands,
                   distribute(op, OpField::Operand, reading.operands.size())))
      operand.field = field;
  placeResults(numResults);
  applyWrittenTypes(reading.operands, OpField::Operand, "operand");
  applyWrittenTypes(reading.results, OpField::Result, "result");

  std::vector<size_t> positions(op.fields.size());
  for (OpReading::Value &value :
       llvm::concat<OpReading::Value>(reading.operands, reading.results))
    if (value.field && value.type.empty())
      value.type = inferType(*value.field, positions[*value.field]++);
  return std::move(reading);
}

OpReading bufferlens::readOp(const OpDefinition &op,
                             const FormatElement &format,
                             const FormatMatch &match, StringRef text,
                             size_t numResults) {
  assert(match.verdict == FormatMatch::Fits);
  return Reader(op, format, text).run(match, numResults);
}
