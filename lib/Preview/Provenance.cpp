#include "Preview/Provenance.h"

#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/BitVector.h"

using namespace bufferlens;

static constexpr llvm::StringLiteral kMarkPrefix = "bl.";

static SmallVector<BlockArgument> getEntryArguments(Operation *op) {
  SmallVector<BlockArgument> arguments;
  for (Region &region : op->getRegions())
    llvm::append_range(arguments, region.getArguments());
  return arguments;
}

static SmallVector<Value> getInductionVars(Operation *op) {
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  return loop ? loop.getLoopInductionVars().value_or(SmallVector<Value>())
              : SmallVector<Value>();
}

static size_t hashLooks(Operation *op, unsigned function) {
  return llvm::hash_combine(op->getName(), op->getRawDictionaryAttrs(),
                            op->hashProperties(),
                            TypeRange(op->getResultTypes()), function);
}

template <typename Fn>
static void forEachBlock(Operation *op, Fn &&visit) {
  for (Region &region : op->getRegions())
    for (Block &block : region)
      visit(block);
}

/// Matches the IR after one pass with the records from before it.
class Provenance::Follower {
public:
  explicit Follower(Provenance &provenance)
      : provenance(provenance), records(provenance.records),
        taken(records.size()) {}

  void run(Operation *root) {
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (std::optional<unsigned> id = provenance.findId(op->getLoc())) {
        origins[op] = *id;
        descendants[*id].push_back(op);
      }
    });
    for (auto &[id, ops] : descendants) {
      if (Operation *heir = chooseHeir(id, ops))
        heirs[heir] = *take(id);
      auto hasRegions = [](Operation *op) { return op->getNumRegions() > 0; };
      if (llvm::count_if(ops, hasRegions) == 1)
        regionHeirs.insert(*llvm::find_if(ops, hasRegions));
    }
    root->walk<WalkOrder::PreOrder>([&](Operation *op) { visit(op); });
  }

private:
  std::optional<unsigned> take(unsigned id) {
    if (id >= taken.size() || taken.test(id))
      return std::nullopt;
    taken.set(id);
    return id;
  }

  /// The op itself or, failing that, its copy or its rewritten self.
  Operation *chooseHeir(unsigned id, ArrayRef<Operation *> ops) {
    const Record &record = records[id];
    auto fits = [&](Operation *op) {
      return llvm::equal(op->getResultTypes(), record.types);
    };
    for (Operation *op : ops)
      if (op == record.address && op->getName() == record.kind &&
          op->getNumResults() == record.types.size())
        return op;
    for (Operation *op : ops) {
      // In an expansion, an op of the old kind may be only a step on the way.
      auto finishes = [&](Operation *user) {
        return origins.lookup_or(user, -1) == id && fits(user);
      };
      if (op->getName() == record.kind && fits(op) &&
          llvm::none_of(op->getUsers(), finishes))
        return op;
    }
    return nullptr;
  }

  /// Folding drops the location of a constant that it moves, and some passes
  /// drop all locations.
  std::optional<unsigned> takeLookalike(Operation *op) {
    if (origins.contains(op) && !op->hasTrait<OpTrait::ConstantLike>())
      return std::nullopt;
    auto found = provenance.lookalikes.find(
        hashLooks(op, provenance.getFunction(op, /*ownFunction=*/0)));
    if (found == provenance.lookalikes.end())
      return std::nullopt;
    for (std::deque<unsigned> &ids = found->second; !ids.empty();
         ids.pop_front())
      if (records[ids.front()].kind == op->getName() && take(ids.front()))
        return ids.front();
    return std::nullopt;
  }

  unsigned createFrom(std::optional<unsigned> origin, MLIRContext *context) {
    if (!origin)
      return provenance.create(UnknownLoc::get(context), {});
    const Record &old = records[*origin];
    unsigned id = provenance.create(old.location, {old.line, old.lastLine, {}});
    records[id].function = old.function;
    return id;
  }

  void visit(Operation *op) {
    std::optional<unsigned> origin = provenance.findId(op->getLoc());
    std::optional<unsigned> id =
        heirs.contains(op) ? heirs[op] : takeLookalike(op);
    const Record *model = nullptr;
    if (id || regionHeirs.contains(op))
      model = &records[id ? *id : *origin];
    provenance.mark(op, id ? *id : createFrom(origin, op->getContext()));

    DenseMap<Value, unsigned> byPosition;
    if (model)
      byPosition = matchArguments(op, *model);
    forEachBlock(op, [&](Block &block) {
      for (BlockArgument argument : block.getArguments())
        provenance.mark(argument, identify(argument, byPosition));
    });
  }

  /// A rebuilt op has new block arguments, with the roles of the old ones.
  static DenseMap<Value, unsigned> matchArguments(Operation *op,
                                                  const Record &model) {
    auto values = llvm::to_vector_of<Value>(getEntryArguments(op));
    if (op->getName() != model.kind ||
        values.size() != model.entryArguments.size()) {
      values = getInductionVars(op);
      if (values.size() != model.numInductionVars)
        values.clear();
    }
    DenseMap<Value, unsigned> ids;
    for (auto [value, id] : llvm::zip(values, model.entryArguments))
      ids[value] = id;
    return ids;
  }

  unsigned identify(BlockArgument argument,
                    const DenseMap<Value, unsigned> &byPosition) {
    std::optional<unsigned> origin = provenance.findId(argument.getLoc());
    if (origin) {
      const Record &record = records[*origin];
      if (!record.kind &&
          (record.address == argument.getAsOpaquePointer() ||
           record.types.front() == argument.getType()) &&
          take(*origin))
        return *origin;
    }
    auto found = byPosition.find(argument);
    if (found != byPosition.end() && take(found->second))
      return found->second;
    return createFrom(origin, argument.getContext());
  }

  Provenance &provenance;
  std::deque<Record> &records;
  llvm::BitVector taken;
  DenseMap<Operation *, unsigned> origins;
  DenseMap<unsigned, SmallVector<Operation *, 1>> descendants;
  DenseMap<Operation *, unsigned> heirs;
  /// Ops that alone have regions among those made from one op.
  DenseSet<Operation *> regionHeirs;
};

Provenance::Provenance(const Input &input) {
  auto own = [&](Identity &identity) {
    identity.ownsNames = !identity.names.empty();
  };
  Operation *root = input.module.get();
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    Written written = input.ops.lookup(op);
    // What a parser adds, such as an implicit terminator, is part of its op.
    if (!written.line && op->getParentOp())
      written.line = written.lastLine = get(op->getParentOp()).lastLine;
    mark(op, create(op->getLoc(), written));
    own(get(op));
    get(op).label = input.labels.lookup(op->getBlock());
    forEachBlock(op, [&](Block &block) {
      for (BlockArgument argument : block.getArguments()) {
        mark(argument,
             create(argument.getLoc(), input.arguments.lookup(argument)));
        own(get(argument));
      }
    });
  });
  remember(root);
}

void Provenance::follow(Operation *root) {
  Follower(*this).run(root);
  remember(root);
}

std::optional<unsigned> Provenance::findId(Location location) const {
  std::optional<unsigned> found;
  auto read = [&](Location part) {
    auto named = dyn_cast<NameLoc>(part);
    StringRef name = named ? named.getName().getValue() : "";
    unsigned id = 0;
    if (!name.consume_front(kMarkPrefix) || name.getAsInteger(10, id) ||
        id >= records.size())
      return WalkResult::advance();
    found = id;
    return WalkResult::interrupt();
  };
  if (!read(location).wasInterrupted())
    location->walk(read);
  return found;
}

SourceLine Provenance::findLine(Location location) const {
  std::optional<unsigned> id = findId(location);
  return id ? records[*id].line : std::nullopt;
}

unsigned Provenance::create(LocationAttr location, const Written &written) {
  Record &record = records.emplace_back();
  static_cast<Written &>(record) = written;
  record.location = location;
  return records.size() - 1;
}

/// `ownFunction` is the answer if `op` is itself a function.
unsigned Provenance::getFunction(Operation *op, unsigned ownFunction) {
  Operation *parent = op->getParentOp();
  if (unsigned function = parent ? get(parent).function : 0)
    return function;
  bool holdsFunctions = op->hasTrait<OpTrait::SymbolTable>();
  bool isFunction = op->getNumRegions() > 0 &&
                    op->mightHaveTrait<OpTrait::IsIsolatedFromAbove>();
  return isFunction && !holdsFunctions ? ownFunction : 0;
}

Location Provenance::getMark(unsigned id) const {
  LocationAttr location = records[id].location;
  return NameLoc::get(
      StringAttr::get(location.getContext(), kMarkPrefix + Twine(id)),
      location);
}

static void moveToFunction(Identity &identity, unsigned function) {
  identity.ownsNames &= identity.function == function;
  identity.function = function;
}

void Provenance::mark(Operation *op, unsigned id) {
  Record &record = records[id];
  moveToFunction(record,
                 getFunction(op, record.function ? record.function : id));
  op->setLoc(getMark(id));
}

void Provenance::mark(BlockArgument argument, unsigned id) {
  moveToFunction(records[id], get(argument.getOwner()->getParentOp()).function);
  records[id].address = argument.getAsOpaquePointer();
  records[id].types = {argument.getType()};
  argument.setLoc(getMark(id));
}

void Provenance::remember(Operation *root) {
  lookalikes.clear();
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    assert(findId(op->getLoc()) && "every op has been marked");
    unsigned id = *findId(op->getLoc());
    Record &record = records[id];
    record.address = op;
    record.kind = op->getName();
    record.types.assign(op->result_type_begin(), op->result_type_end());
    record.entryArguments.clear();
    for (BlockArgument argument : getEntryArguments(op))
      record.entryArguments.push_back(*findId(argument.getLoc()));
    record.numInductionVars = getInductionVars(op).size();
    lookalikes[hashLooks(op, getFunction(op, /*ownFunction=*/0))].push_back(id);
  });
}
