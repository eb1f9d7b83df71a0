// Records are read field by field, and not through `mlir::tblgen::Operator`,
// which ends the process if the classes of a project's own MLIR differ from
// ours.
#include "TableGen/Reader.h"

#include "TableGen/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TableGen/Parser.h"
#include "llvm/TableGen/Record.h"

using namespace bufferlens;
using llvm::Record;

/// Null unless the record has such a field with such a value.
template <typename Init>
static const Init *getField(const Record &record, StringRef name) {
  const llvm::RecordVal *field = record.getValue(name);
  return field ? dyn_cast<Init>(field->getValue()) : nullptr;
}

static StringRef getString(const Record &record, StringRef name) {
  const auto *string = getField<llvm::StringInit>(record, name);
  return string ? string->getValue() : "";
}

static const Record *getRecord(const Record &record, StringRef name) {
  const auto *def = getField<llvm::DefInit>(record, name);
  return def ? def->getDef() : nullptr;
}

static bool isSet(const Record &record, StringRef name) {
  const auto *bit = getField<llvm::BitInit>(record, name);
  return bit && bit->getValue();
}

template <typename Init>
static SmallVector<const Init *> getList(const Record &record, StringRef name) {
  SmallVector<const Init *> elements;
  if (const auto *list = getField<llvm::ListInit>(record, name))
    for (const llvm::Init *element : *list)
      if (const auto *wanted = dyn_cast<Init>(element))
        elements.push_back(wanted);
  return elements;
}

static StringRef dropNamespace(StringRef name) {
  return name.substr(name.rfind(':') + 1);
}

static std::string asOneLine(StringRef text) {
  SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  return llvm::join(words, " ");
}

/// The first line follows `[{`, so its indentation does not count.
static std::string dropIndentation(StringRef text) {
  SmallVector<StringRef> lines(llvm::split(text, '\n'));
  size_t common = StringRef::npos;
  for (StringRef line : llvm::drop_begin(lines))
    common = std::min(common, line.find_first_not_of(" \t\r"));
  for (StringRef &line : llvm::drop_begin(lines))
    line = line.substr(common);
  for (StringRef &line : lines)
    line = line.rtrim();
  return StringRef(llvm::join(lines, "\n")).trim().str();
}

static Effects readEffects(const Record &owner, StringRef list) {
  Effects effects = 0;
  for (const auto *element : getList<llvm::DefInit>(owner, list)) {
    const Record &effect = *element->getDef();
    if (!effect.isSubClassOf("MemoryEffect"))
      continue;
    Effects kind =
        llvm::StringSwitch<Effects>(dropNamespace(getString(effect, "effect")))
            .Case("Read", kReads)
            .Case("Allocate", kAllocates)
            .Case("Free", kFrees)
            .Default(kWrites);
    StringRef resource = dropNamespace(getString(effect, "resource"));
    if (resource == "AutomaticAllocationScopeResource")
      kind |= kind == kAllocates ? kOnStack : 0;
    else if (resource != "DefaultResource")
      kind |= kOnOwnResource;
    effects |= kind;
  }
  return effects;
}

/// The type that a builder's C++ gives, for the usual ones.
static std::string readBuiltType(StringRef call) {
  static const llvm::Regex integer(
      R"(^\$_builder\.getIntegerType\(([0-9]+)(,.*(true|false))?\)$)");
  static const llvm::Regex real(R"(^\$_builder\.getF([0-9]+)Type\(\)$)");
  SmallVector<StringRef> parts;
  if (integer.match(call, &parts))
    return ((parts[3].empty()     ? "i"
             : parts[3] == "true" ? "si"
                                  : "ui") +
            parts[1])
        .str();
  if (real.match(call, &parts))
    return "f" + parts[1].str();
  return llvm::StringSwitch<std::string>(call)
      .Case("$_builder.getIndexType()", "index")
      .Case("$_builder.getType<BFloat16Type>()", "bf16")
      .Default("");
}

static OpField::Syntax readOwnSyntax(const Record &definition) {
  StringRef format = getString(definition, "assemblyFormat").trim();
  return format.starts_with("`<`") && format.ends_with("`>`") &&
                 format.count("`>`") == 1
             ? OpField::Bracketed
             : OpField::Custom;
}

static void readType(const Record &constraint, OpField &field) {
  const Record *base = getRecord(constraint, "baseType");
  field.count = constraint.isSubClassOf("VariadicOfVariadic") ? OpField::Nested
                : constraint.isSubClassOf("Variadic") ? OpField::Variadic
                : constraint.isSubClassOf("Optional") ? OpField::Optional
                                                      : OpField::One;
  const Record &type = base && field.count != OpField::One ? *base : constraint;
  field.constraint = asOneLine(getString(type, "summary"));
  field.fixedType = readBuiltType(getString(type, "builderCall"));
  const Record *dialect = getRecord(type, "dialect");
  if (!dialect || getString(*dialect, "name") == "builtin")
    return;
  field.syntax = readOwnSyntax(type);
  if (StringRef mnemonic = getString(type, "mnemonic"); !mnemonic.empty())
    field.typeName = ("!" + getString(*dialect, "name") + "." + mnemonic).str();
  const auto *parameters = getField<llvm::DagInit>(type, "parameters");
  if (parameters && parameters->getNumArgs() == 0) {
    field.fixedType = field.typeName;
    field.syntax = OpField::Bracketed;
  }
}

static bool isBuiltinAttribute(StringRef storage) {
  static const llvm::Regex builtin(
      "^(::)?(mlir::)?(Attribute|(Typed|Integer|Float|Bool|String|Array|"
      "Dictionary|Type|(Flat)?SymbolRef|AffineMap|IntegerSet|Location|"
      "[A-Za-z]*Elements|Dense[A-Za-z0-9]*Array)Attr)$");
  return storage.empty() || builtin.match(storage);
}

static void readAttribute(const Record &constraint, OpField &field) {
  field.kind = OpField::Attribute;
  field.constraint = asOneLine(getString(constraint, "summary"));
  if (isSet(constraint, "isOptional") ||
      !getString(constraint, "defaultValue").empty())
    field.count = OpField::Optional;
  const Record *base = &constraint;
  while (const Record *inner = getRecord(*base, "baseAttr"))
    base = inner;

  const Record *wrapped = getRecord(*base, "enum");
  for (const auto *option :
       getList<llvm::DefInit>(wrapped ? *wrapped : *base, "enumerants"))
    field.cases.push_back(getString(*option->getDef(), "str").str());
  StringRef storage = getString(*base, "storageType").trim();
  if (!field.cases.empty() &&
      (!wrapped || getString(*base, "assemblyFormat").trim() == "$value"))
    field.syntax = OpField::Enum;
  else if (base->getName() == "SymbolNameAttr")
    field.syntax = OpField::SymbolName;
  else if (storage.ends_with("::UnitAttr") || base->getName() == "UnitProp")
    field.syntax = OpField::Unit;
  else if (base->isSubClassOf("Property") || !isBuiltinAttribute(storage))
    field.syntax = readOwnSyntax(*base);
}

static void readFields(const Record &op, StringRef list, OpField::Kind kind,
                       OpDefinition &definition) {
  const auto *dag = getField<llvm::DagInit>(op, list);
  for (unsigned index = 0; dag && index < dag->getNumArgs(); ++index) {
    const auto *def = dyn_cast<llvm::DefInit>(dag->getArg(index));
    if (!def)
      continue;
    OpField &field = definition.fields.emplace_back(
        OpField{dag->getArgNameStr(index).str(), kind});
    const Record *constraint = def->getDef();
    if (const Record *inner = getRecord(*constraint, "constraint")) {
      field.summary = asOneLine(getString(*constraint, "summary"));
      field.effects = readEffects(*constraint, "decorators");
      constraint = inner;
    }
    if (constraint->isSubClassOf("TypeConstraint"))
      readType(*constraint, field);
    else if (kind == OpField::Operand)
      readAttribute(*constraint, field);
    else if (constraint->isSubClassOf("VariadicRegion") ||
             constraint->isSubClassOf("VariadicSuccessor"))
      field.count = OpField::Variadic;
    if (field.effects)
      definition.traits |= OpDefinition::DeclaresEffects;
    // An effect on a symbol is on none of the op's values.
    if (field.kind == OpField::Attribute)
      definition.effects |= std::exchange(field.effects, 0);
  }
}

static void shareType(ArrayRef<unsigned> fields, OpDefinition &definition) {
  for (unsigned field : fields)
    for (unsigned other : fields)
      if (field != other)
        definition.fields[field].sameTypeAs.push_back(other);
}

static void readTypeRelation(const Record &trait, OpDefinition &definition) {
  SmallVector<unsigned> related;
  auto add = [&](StringRef name) {
    for (auto [index, field] : llvm::enumerate(definition.fields))
      if (field.name == name)
        related.push_back(index);
  };
  StringRef name = getString(trait, "trait");
  if (name == "SameTypeOperands" || name == "SameOperandsAndResultType")
    related = definition.getFields(OpField::Operand);
  if (name == "SameOperandsAndResultType")
    related.append(definition.getFields(OpField::Result));
  if (trait.isSubClassOf("AllTypesMatch"))
    for (const auto *value : getList<llvm::StringInit>(trait, "values"))
      add(value->getValue());
  if (trait.isSubClassOf("TypesMatchWith")) {
    static const llvm::Regex element(
        R"(^([a-z:]*cast<[A-Za-z:]*>\(\$_self\)|\$_self\.cast<[A-Za-z:]*>\(\))\.getElementType\(\)$)");
    add(getString(trait, "lhs"));
    add(getString(trait, "rhs"));
    StringRef transformer = getString(trait, "transformer").trim();
    if (related.size() == 2 && element.match(transformer))
      definition.fields[related[1]].elementOf = related[0];
    if (transformer != "$_self")
      return;
  }
  shareType(related, definition);
}

static uint16_t readTraitName(StringRef name) {
  return llvm::StringSwitch<uint16_t>(name)
      .Case("HasRecursiveMemoryEffects", OpDefinition::RecursiveEffects)
      .Case("IsTerminator", OpDefinition::Terminator)
      .Case("SymbolOpInterface", OpDefinition::Symbol)
      .Case("IsIsolatedFromAbove", OpDefinition::IsolatedFromAbove)
      .Case("AutomaticAllocationScope", OpDefinition::AllocationScope)
      .Case("AffineScope", OpDefinition::AffineScope)
      .Case("FunctionOpInterface",
            OpDefinition::Symbol | OpDefinition::NeedsCode)
      .Cases({"MemoryEffectOpInterface", "CallOpInterface", "BranchOpInterface",
              "RegionKindInterface", "HasOnlyGraphRegion", "SymbolTable"},
             OpDefinition::NeedsCode)
      .Default(0);
}

static void readTraits(const Record &owner, OpDefinition &definition) {
  for (const auto *element : getList<llvm::DefInit>(owner, "traits")) {
    const Record &trait = *element->getDef();
    if (trait.isSubClassOf("TraitList")) {
      readTraits(trait, definition);
    } else if (trait.isSubClassOf("MemoryEffects")) {
      definition.traits |= OpDefinition::DeclaresEffects;
      definition.effects |= readEffects(trait, "effects");
    } else {
      definition.traits |= readTraitName(getString(trait, "trait")) |
                           readTraitName(getString(trait, "cppInterfaceName"));
      readTypeRelation(trait, definition);
    }
  }
}

static OpDefinition readOp(const Record &op, StringRef dialect,
                           const llvm::SourceMgr &sources) {
  OpDefinition definition{(dialect + "." + getString(op, "opName")).str(),
                          asOneLine(getString(op, "summary")),
                          dropIndentation(getString(op, "description"))};
  if (const auto *format = getField<llvm::StringInit>(op, "assemblyFormat"))
    definition.format = format->getValue().str();
  readFields(op, "arguments", OpField::Operand, definition);
  readFields(op, "results", OpField::Result, definition);
  readFields(op, "regions", OpField::Region, definition);
  readFields(op, "successors", OpField::Successor, definition);
  readTraits(op, definition);

  SMLoc place = op.getLoc().back();
  SmallString<256> file(
      sources.getMemoryBuffer(sources.FindBufferContainingLoc(place))
          ->getBufferIdentifier());
  llvm::sys::path::remove_dots(file, /*remove_dot_dot=*/true);
  definition.file = file.str();
  auto [line, column] = sources.getLineAndColumn(place);
  definition.line = line - 1;
  definition.column = column - 1;
  return definition;
}

std::optional<std::vector<OpDefinition>>
bufferlens::readOps(const TableGenInput &input, StringRef dialect,
                    function_ref<void(const std::string &)> onError) {
  auto buffer = getTableGenFileSystem()->getBufferForFile(input.file);
  if (!buffer) {
    onError(input.file + ": " + buffer.getError().message());
    return std::nullopt;
  }
  llvm::SourceMgr sources(getTableGenFileSystem());
  sources.AddNewSourceBuffer(std::move(*buffer), SMLoc());
  sources.setIncludeDirs(input.includeFolders);
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic &diagnostic, void *context) {
        auto &report = *static_cast<decltype(onError) *>(context);
        if (report && diagnostic.getKind() == llvm::SourceMgr::DK_Error)
          std::exchange(report, nullptr)(
              llvm::formatv("{0}:{1}: {2}", diagnostic.getFilename(),
                            diagnostic.getLineNo(), diagnostic.getMessage()));
      },
      &onError);
  llvm::RecordKeeper records;
  if (llvm::TableGenParseFile(sources, records))
    return std::nullopt;

  std::vector<OpDefinition> ops;
  bool isUpstream = getUpstreamFiles().contains(input.file);
  for (const Record *op : records.getAllDerivedDefinitionsIfDefined("Op")) {
    const Record *owner = getRecord(*op, "opDialect");
    if (!owner || getString(*owner, "name") != dialect)
      continue;
    OpDefinition definition = readOp(*op, dialect, sources);
    if (getUpstreamFiles().contains(definition.file) == isUpstream)
      ops.push_back(std::move(definition));
  }
  return ops;
}
