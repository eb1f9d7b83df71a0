#include "Parse/ProjectOpReader.h"

#include "TableGen/Form.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

std::optional<Finding> ProjectOpReader::read(const Statement &statement) {
  const Token &name = statement.head.name;
  const OpDefinition &op = ops.definitions.find(name.getName())->second;
  auto [format, isNew] = formats.try_emplace(&op);
  if (isNew)
    format->second = parseFormat(op);
  if (!format->second || !name.is(Token::Word))
    return std::nullopt;

  FormatMatch match = matchFormat(op, *format->second, text, statement);
  if (match.verdict == FormatMatch::Unknown)
    return std::nullopt;
  Finding error{"syntax", Severity::Error, name.getSpan()};
  if (match.verdict == FormatMatch::Fits) {
    size_t numResults = 0;
    for (const OpHead::ResultGroup &group : statement.head.results)
      numResults += group.count;
    OpReading reading = readOp(op, *format->second, match, text, numResults);
    if (reading.miscount.empty()) {
      readings[name.offset] = std::move(reading);
      return std::nullopt;
    }
    error.message = "'" + op.name + "' " + reading.miscount;
  } else {
    size_t place = std::min(match.furthest.offset, statement.span.end - 1);
    error.span =
        findToken(text.take_front(statement.span.end), place).getSpan();
    error.message = "expected " + describeExpected(op, match);
  }
  error.message += "; write it as: " + showForm(op, *format->second).text;
  faulty.insert(name.offset);
  return error;
}

bool ProjectOpReader::holdsNoOps(const Statement &statement) const {
  const Token &name = statement.head.name;
  if (auto found = ops.definitions.find(name.getName());
      found != ops.definitions.end())
    return found->second.getFields(OpField::Region).empty();
  // These may name the op of their body, in braces straight after their own
  // name.
  return (name.is("linalg.map") || name.is("linalg.reduce")) &&
         Lexer(text, name.getEnd()).next().is('{');
}

const OpReading *ProjectOpReader::findReading(size_t name) const {
  auto found = readings.find(name);
  return found == readings.end() ? nullptr : &found->second;
}

KnownTypes ProjectOpReader::getKnownTypes(size_t name) const {
  const OpReading *reading = findReading(name);
  if (!reading)
    return {};
  KnownTypes known;
  for (const OpReading::Value &result : reading->results)
    known.results.push_back(result.type);
  llvm::raw_string_ostream out(known.attributes);
  out << " {" << kTypesAttr << " = [";
  llvm::ListSeparator separator;
  for (const auto *values : {&reading->operands, &reading->results})
    for (const OpReading::Value &value : *values)
      out << separator << (value.type.empty() ? "unit" : value.type);
  out << "]}";
  return known;
}

std::vector<std::string> ProjectOpReader::suggest(StringRef name) const {
  SmallVector<StringRef> known;
  if (auto near = ops.nearNames.find(name); near != ops.nearNames.end())
    llvm::append_range(known, near->second);
  for (RegisteredOperationName op : context.getRegisteredOperations())
    if (op.getDialectNamespace() == name.split('.').first)
      known.push_back(op.getStringRef());
  return findNearNames(name, known);
}

const OpDefinition *
ProjectOpReader::findDefinition(Operation *op, const SourceMap &map) const {
  const OpSource *source = op->isRegistered() ? nullptr : map.lookUp(op);
  if (!source)
    return nullptr;
  auto found = ops.definitions.find(source->name.of(text).trim('"'));
  return found == ops.definitions.end() ? nullptr : &found->second;
}

Value ProjectOpReader::findOperand(const SourceMap &map,
                                   const OpReading::Value &operand) {
  ArrayRef<Occurrence> found = map.getOccurrences(operand.name);
  return found.empty() ? Value() : found.front().value;
}
