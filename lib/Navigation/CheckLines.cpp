#include "Navigation/CheckLines.h"

#include "Navigation/SymbolTree.h"
#include "Options/TestIntent.h"
#include "Syntax/Expectations.h"
#include "Syntax/Lexer.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace bufferlens;
using PrefixGroups = std::vector<std::vector<std::string>>;

namespace {
struct CheckLine {
  StringRef prefix;
  Span pattern;
  bool isLabel = false;
  bool isLiteral = false;
};

struct Variable {
  Span name;
  StringRef prefix;
  bool isDefinition = false;
};
} // namespace

static bool isVariablePart(char c) { return llvm::isAlnum(c) || c == '_'; }
static bool isSymbolPart(char c) {
  return isVariablePart(c) || c == '$' || c == '.';
}

/// Drops such as `-NEXT` and `-COUNT-4`.
static StringRef getPrefix(StringRef directive) {
  for (StringRef suffix :
       {"-NEXT", "-SAME", "-DAG", "-NOT", "-LABEL", "-EMPTY"})
    if (directive.consume_back(suffix))
      return directive;
  return directive.rsplit("-COUNT-").first;
}

/// Those whose prefix a RUN line names, or starts with `CHECK`.
static std::vector<CheckLine> readCheckLines(StringRef text,
                                             const PrefixGroups &groups) {
  llvm::StringSet<> named;
  for (const std::vector<std::string> &group : groups)
    named.insert_range(group);
  std::vector<CheckLine> lines;
  for (const Token &comment : findComments(text, {0, text.size()})) {
    StringRef head = comment.text.take_until([](char c) { return c == ':'; });
    if (head.size() == comment.text.size())
      continue;
    CheckLine line{
        .pattern = {comment.offset + head.size() + 1, comment.getEnd()}};
    line.isLiteral = head.consume_back("{LITERAL}");
    StringRef directive = head.substr(head.find_last_of(" \t/") + 1);
    line.isLabel = directive.ends_with("-LABEL");
    line.prefix = getPrefix(directive);
    if (named.contains(line.prefix) || line.prefix.starts_with("CHECK"))
      lines.push_back(line);
  }
  return lines;
}

/// Of `NAME`, `NAME:regex`, or `#%x, NAME: OTHER + 1`. `block` goes on to the
/// end of the line.
static void addVariables(StringRef text, Span block, StringRef prefix,
                         std::vector<Variable> &variables) {
  bool isNumeric = block.of(text).starts_with("#");
  StringRef rest = block.of(text).drop_front(isNumeric);
  if (isNumeric && rest.ltrim().starts_with("%"))
    rest = rest.split(',').second;
  while (!rest.empty() && !rest.starts_with("]]")) {
    bool hasSigil = rest.front() == '$' || rest.front() == '@';
    StringRef name = rest.take_front(
        hasSigil + rest.drop_front(hasSigil).take_while(isVariablePart).size());
    rest = rest.drop_front(std::max<size_t>(name.size(), 1));
    StringRef after = isNumeric ? rest.ltrim() : rest;
    bool defines = after.starts_with(":");
    size_t begin = name.data() - text.data();
    if (!name.empty() && !llvm::isDigit(name.front()) && name.front() != '@' &&
        (isNumeric ? !after.starts_with("(")
                   : defines || after.starts_with("]]")))
      variables.push_back({{begin, begin + name.size()}, prefix, defines});
    if (!isNumeric)
      return;
  }
}

static std::vector<Variable> readVariables(StringRef text,
                                           ArrayRef<CheckLine> lines) {
  std::vector<Variable> variables;
  for (const CheckLine &line : lines) {
    StringRef rest = line.isLiteral ? "" : line.pattern.of(text);
    while (!rest.empty()) {
      if (rest.starts_with("{{"))
        rest = rest.split("}}").second;
      else if (!rest.starts_with("[[[") && rest.consume_front("[["))
        addVariables(text, {line.pattern.end - rest.size(), line.pattern.end},
                     line.prefix, variables);
      else
        rest = rest.drop_front();
    }
  }
  return variables;
}

/// Joins each use to the last definition before it, in each run of FileCheck
/// that reads it. `variables` have one name.
static llvm::IntEqClasses connect(ArrayRef<Variable> variables,
                                  PrefixGroups groups) {
  for (const Variable &variable : variables)
    if (llvm::none_of(groups, [&](const auto &group) {
          return llvm::is_contained(group, variable.prefix);
        }))
      groups.push_back({variable.prefix.str()});
  llvm::IntEqClasses classes(variables.size());
  for (const std::vector<std::string> &group : groups) {
    std::optional<unsigned> definition;
    for (auto [index, variable] : llvm::enumerate(variables)) {
      if (!llvm::is_contained(group, variable.prefix))
        continue;
      if (variable.isDefinition)
        definition = index;
      else if (definition)
        classes.join(*definition, index);
    }
  }
  classes.compress();
  return classes;
}

static std::string findObjection(StringRef text, ArrayRef<Variable> variables,
                                 const NameInfo &info, StringRef newName) {
  StringRef oldName = info.token.of(text);
  if (newName.empty() || newName == oldName)
    return "";
  StringRef bare = newName.drop_front(newName.starts_with("$"));
  if (bare.empty() || llvm::isDigit(bare.front()) ||
      !llvm::all_of(bare, isVariablePart))
    return "'" + newName.str() + "' is not a valid name";
  // It must neither be redefined among the mentions, nor capture a later use.
  const Variable *next = llvm::find_if(variables, [&](const Variable &other) {
    return other.name.of(text) == newName && other.name > info.mentions.front();
  });
  if (next != variables.end() &&
      (next->name < info.mentions.back() || !next->isDefinition))
    return "'" + newName.str() + "' is already in use here";
  return "";
}

std::optional<NameInfo> bufferlens::findCheckVariable(const Document &document,
                                                      size_t offset,
                                                      StringRef newName) {
  StringRef text = document.getCode();
  PrefixGroups groups = readTestIntent(document.getRunComments()).checkPrefixes;
  std::vector<Variable> all = readVariables(text, readCheckLines(text, groups));
  auto isAtCursor = [&](const Variable &v) { return v.name.touches(offset); };
  auto under = llvm::find_if(all, isAtCursor);
  if (under == all.end())
    return std::nullopt;

  auto homonyms = llvm::filter_to_vector(all, [&](const Variable &other) {
    return other.name.of(text) == under->name.of(text);
  });
  llvm::IntEqClasses classes = connect(homonyms, std::move(groups));
  unsigned own =
      classes[llvm::find_if(homonyms, isAtCursor) - homonyms.begin()];
  NameInfo info{under->name};
  for (auto [index, variable] : llvm::enumerate(homonyms)) {
    if (classes[index] != own)
      continue;
    info.mentions.push_back(variable.name);
    if (variable.isDefinition && variable.name <= under->name)
      info.definition = variable.name;
  }
  info.objection = findObjection(text, all, info, newName);
  return info;
}

/// `@name`, `@"name"` and `sym_name = "name"`; in a label, the bare name too.
static SmallVector<Span> findSymbolIn(StringRef text, const CheckLine &line,
                                      StringRef name) {
  SmallVector<Span> found;
  StringRef pattern = line.pattern.of(text);
  for (size_t at = pattern.find(name); at != StringRef::npos;
       at = pattern.find(name, at + name.size())) {
    StringRef before = pattern.take_front(at);
    StringRef after = pattern.drop_front(at + name.size());
    Span span = Span{at, at + name.size()}.shifted(line.pattern.begin);
    if (!after.empty() && isSymbolPart(after.front()))
      continue;
    if (after.starts_with("\"") && before.ends_with("@\""))
      found.push_back({span.begin - 2, span.end + 1});
    else if (after.starts_with("\"") && before.ends_with("sym_name = \""))
      found.push_back({span.begin - 1, span.end + 1});
    else if (before.ends_with("@"))
      found.push_back({span.begin - 1, span.end});
    else if (line.isLabel && before.trim().empty() &&
             after.trim("( \t").empty())
      found.push_back(span);
  }
  return found;
}

static void findDefinitions(const SymbolNode &node, StringRef name,
                            std::vector<Span> &definitions) {
  if (node.name == name)
    definitions.push_back(node.nameSpan);
  for (const SymbolNode &member : node.members)
    findDefinitions(member, name, definitions);
}

/// Which of several symbols of one name a comment speaks of: that of the module
/// that it is in, or else the next.
static Span chooseDefinition(const SymbolNode &root, StringRef name,
                             ArrayRef<Span> definitions, size_t offset) {
  for (const SymbolNode *scope : llvm::reverse(findEnclosing(root, offset)))
    if (const SymbolNode *symbol = scope->lookUp(name))
      return symbol->nameSpan;
  return *llvm::partition_point(definitions.drop_back(),
                                [&](Span span) { return span.begin < offset; });
}

void bufferlens::addCheckedMentions(const Document &document,
                                    NameInfo &symbol) {
  const Outline &outline = document.getOutline();
  StringRef text = outline.text;
  if (!symbol.definition ||
      !StringRef("@\"").contains(text[symbol.definition->begin]))
    return;
  StringRef name = getBareName(text, *symbol.definition).of(text);
  if (name.empty() || document.getRunComments().empty())
    return;
  std::vector<CheckLine> lines = readCheckLines(
      text, readTestIntent(document.getRunComments()).checkPrefixes);
  for (const Expectation &expected : readExpectations(document))
    lines.push_back({.pattern = expected.span});
  std::map<const Split *, std::vector<Span>> bySplit;
  for (const CheckLine &line : lines)
    for (Span mention : findSymbolIn(text, line, name))
      bySplit[&outline.getSplit(outline.findItem(mention.begin))].push_back(
          mention);
  if (bySplit.empty())
    return;

  // A line may stand in another split than the IR that it matches, as long as
  // the file has only one such symbol.
  const Split *own =
      &outline.getSplit(outline.findItem(symbol.definition->begin));
  auto define = [&](const Split &split, std::vector<Span> &definitions) {
    SymbolNode root = buildSymbolTree(outline, split);
    findDefinitions(root, name, definitions);
    return root;
  };
  std::vector<Span> everywhere;
  for (const Split &split : outline.splits)
    define(split, everywhere);
  for (const auto &[split, mentions] : bySplit) {
    std::vector<Span> here;
    SymbolNode root = define(*split, here);
    for (Span mention : mentions)
      if (everywhere.size() == 1 ||
          (split == own && !here.empty() &&
           chooseDefinition(root, name, here, mention.begin) ==
               symbol.definition))
        symbol.mentions.push_back(mention);
  }
  llvm::sort(symbol.mentions);
  symbol.mentions.erase(llvm::unique(symbol.mentions), symbol.mentions.end());
}
