#include "Preview/Printer.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

namespace {

/// Notes where each op starts. The printer's own line numbers fall behind when
/// an op prints a bare newline, but their order is right.
class OpStartStream : public raw_ostream {
public:
  OpStartStream() : raw_ostream(/*unbuffered=*/true) {}

  /// Each printed op, by the offset of its line.
  DenseMap<size_t, Operation *> getOpsByOffset() const {
    std::vector<std::pair<unsigned, Operation *>> ordered;
    for (auto [op, place] : locations)
      ordered.emplace_back(place.first, op);
    llvm::sort(ordered);
    DenseMap<size_t, Operation *> ops;
    for (auto [start, entry] : llvm::zip(starts, ordered))
      ops[start] = entry.second;
    return ops;
  }

  std::string text;
  AsmState::LocationMap locations;
  std::vector<size_t> starts;

private:
  void write_impl(const char *data, size_t size) override {
    starts.resize(locations.size(), text.size());
    text.append(data, size);
  }
  uint64_t current_pos() const override { return text.size(); }
};

} // namespace

/// Lets MLIR print each value under the unique name in its location, then
/// replaces those names in the text.
class Printer::Rendering {
public:
  Rendering(Printer &printer, const Input &input,
            std::optional<ArrayRef<Operation *>> only)
      : printer(printer), root(input.module.get()), isExcerpt(only),
        state(root,
              OpPrintingFlags()
                  .assumeVerified()
                  .printUniqueSSAIDs()
                  .printNameLocAsPrefix(),
              &stream.locations, input.resources.get()) {
    if (only)
      shown.insert_range(*only);
  }

  Printed run() {
    root->print(stream, state);
    opsByOffset = stream.getOpsByOffset();
    StringRef text = stream.text;
    size_t bodyStart = stream.starts.front();
    size_t bodyEnd = std::min(text.find("\n\n{-#\n", stream.starts.back()),
                              text.rtrim().size());
    nameValues(text.slice(bodyStart, bodyEnd));

    for (StringRef line : llvm::split(text.take_front(bodyStart), '\n'))
      addAlias(line);
    for (StringRef line : llvm::split(text.slice(bodyStart, bodyEnd), '\n'))
      addBodyLine(line);
    StringRef resources = text.substr(bodyEnd + 1).rtrim();
    if (!isExcerpt && !resources.empty())
      for (StringRef line : llvm::split(resources, '\n'))
        addLine(line, std::nullopt);
    return std::move(printed);
  }

private:
  /// An op whose text has begun and not yet ended.
  struct OpenOp {
    Operation *op;
    size_t indent;
    /// The indentation to remove, if the op is shown.
    std::optional<size_t> margin;
  };

  void nameValues(StringRef body) {
    llvm::StringMap<Value> values;
    auto add = [&](Value value) {
      values.try_emplace(getSpelling(value, state), value);
    };
    root->walk<WalkOrder::PreOrder>([&](Block *block) {
      llvm::for_each(block->getArguments(), add);
      for (Operation &op : *block)
        llvm::for_each(op.getResults(), add);
    });

    DenseSet<Value> mentioned;
    forEachName(body, [&](const Token &name) {
      if (Value value = values.lookup(name.text))
        mentioned.insert(value);
    });
    auto isPrinted = [&](Value value) {
      return mentioned.contains(value) ||
             stream.locations.contains(value.getDefiningOp());
    };
    printer.names.assign(root, isPrinted);
    for (const auto &[spelling, value] : values)
      if (mentioned.contains(value))
        replacements[spelling] = printer.names.getUse(value);
  }

  const llvm::StringMap<std::string> &getLabels(Region *region) {
    auto [found, isNew] = labels.try_emplace(region);
    if (isNew && region && !region->hasOneBlock())
      for (auto [block, label] :
           llvm::zip(*region, printer.names.chooseLabels(*region)))
        found->second[getSpelling(block, state)] = "^" + label;
    return found->second;
  }

  /// `region` holds the blocks that the text names.
  std::string rename(StringRef text, Region *region = nullptr) {
    return replaceNames(text, [&](const Token &name) {
      return (name.is(Token::Block) ? getLabels(region) : replacements)
          .lookup(name.text);
    });
  }

  void addAlias(StringRef line) {
    auto [printedName, printedValue] = line.split(" = ");
    if (printedValue.empty())
      return;
    std::string value = rename(printedValue);
    std::string name = printer.aliases.lookup(value);
    if (isExcerpt) {
      replacements[printedName] = name.empty() ? value : name;
      return;
    }
    // Distinct attributes can be printed alike.
    if (name.empty() || !definedAliases.insert(name).second) {
      name = printedName;
      StringRef stem = printedName.rtrim("0123456789");
      while (!printer.aliasNames.insert(name).second)
        name = (stem + Twine(++lastAliasSuffixes[stem])).str();
      printer.aliases.try_emplace(value, name);
      definedAliases.insert(name);
    }
    replacements[printedName] = name;
    addLine(name + " = " + value, std::nullopt);
  }

  void addBodyLine(StringRef line) {
    size_t offset = line.data() - stream.text.data();
    StringRef content = line.ltrim(' ');
    size_t indent = line.size() - content.size();
    Operation *starting = opsByOffset.lookup(offset);
    // The root stays, whatever an op prints at the start of a line.
    while (open.size() > 1 && !content.empty() &&
           open.back().indent + (starting ? 1 : 0) > indent)
      open.pop_back();
    if (starting) {
      std::optional<size_t> margin;
      if (!open.empty())
        margin = open.back().margin;
      if (!isExcerpt || shown.contains(starting))
        margin = isExcerpt ? indent : 0;
      open.push_back({starting, indent, margin});
    }
    assert(!open.empty() && "the body begins with the root");
    const OpenOp &owner = open.back();
    if (!owner.margin)
      return;

    std::string text(indent - std::min(indent, *owner.margin), ' ');
    const Identity &identity = printer.provenance.get(owner.op);
    SourceLine source = identity.line;
    Region *region = owner.op->getParentRegion();
    if (starting && starting->getNumResults() > 0) {
      text += printer.names.getResultList(starting) + " = ";
      content = dropResults(content);
    } else if (content.starts_with("^")) {
      Operation *next = opsByOffset.lookup(offset + line.size() + 1);
      bool isInside = next && next->getParentOp() == owner.op;
      region = isInside ? next->getParentRegion() : nullptr;
      if (isInside)
        source = printer.provenance.get(next).line;
    } else if (content.starts_with("}") && !content.ends_with("{")) {
      source = identity.lastLine;
    }
    addLine(text + rename(content, region), source);
  }

  void addLine(StringRef text, SourceLine source) {
    printed.text.append(text).push_back('\n');
    printed.sourceLines.push_back(source);
  }

  Printer &printer;
  Operation *root;
  bool isExcerpt;
  DenseSet<Operation *> shown;
  OpStartStream stream;
  AsmState state;
  DenseMap<size_t, Operation *> opsByOffset;
  /// For values and aliases, from MLIR's spelling to ours.
  llvm::StringMap<std::string> replacements;
  DenseMap<Region *, llvm::StringMap<std::string>> labels;
  llvm::StringSet<> definedAliases;
  llvm::StringMap<unsigned> lastAliasSuffixes;
  std::vector<OpenOp> open;
  Printed printed;
};

Printer::Printer(Provenance &provenance, const Input &input)
    : provenance(provenance), names(provenance, input.module.get()),
      aliases(input.aliases) {
  for (const auto &alias : aliases)
    aliasNames.insert(alias.second);
}

Printed Printer::print(const Input &input,
                       std::optional<ArrayRef<Operation *>> only) {
  return Rendering(*this, input, only).run();
}

/// A pass gives a helper that it adds no location, or that of the module.
static bool isAddedToModule(Operation *op, Provenance &provenance) {
  if (!isa<ModuleOp>(op->getParentOp()))
    return false;
  const Identity &own = provenance.get(op);
  const Identity &module = provenance.get(op->getParentOp());
  return !own.line ||
         (own.line == module.line && own.lastLine == module.lastLine);
}

SmallVector<Operation *> bufferlens::findOpsFrom(LineRange lines,
                                                 Operation *root,
                                                 Provenance &provenance) {
  SmallVector<Operation *> ops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<ModuleOp>(op))
      return WalkResult::advance();
    SourceLine line = provenance.get(op).line;
    if ((line && lines.contains(*line)) || isAddedToModule(op, provenance))
      ops.push_back(op);
    else if (op->mightHaveTrait<OpTrait::SymbolTable>())
      return WalkResult::advance();
    return WalkResult::skip();
  });
  return ops;
}
