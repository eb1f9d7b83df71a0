#include "Dialects/RenamedOps.h"

#include "Dialects/MlirVersion.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;

namespace {

/// An op in custom syntax, and the edits that bring the part after its name up
/// to date.
class Respelling {
public:
  Respelling(StringRef text, const Statement &statement)
      : text(text), statement(statement), tokens(statement.getOwnTokens(text)) {
  }

  bool keepOperands() { return true; }

  /// `: memref<4xf32>` to `: tensor<4xf32> to memref<4xf32>`.
  bool addTensorSource() {
    return hasWord("to") || addTensorType(/*isSource=*/true);
  }

  /// `: memref<4xf32>` to `: memref<4xf32> to tensor<4xf32>`.
  bool addTensorResult() {
    return !hasWord("to") && addTensorType(/*isSource=*/false);
  }

  /// `[%n, 4]` to `(%n)`.
  bool keepDynamicSizes() {
    ArrayRef<Token> rest = tokens;
    if (rest.empty() || !rest.front().is('['))
      return false;
    SmallVector<StringRef> sizes;
    for (; !rest.empty() && !rest.front().is(']'); rest = rest.drop_front())
      if (rest.front().is(Token::Value))
        sizes.push_back(rest.front().text);
    if (rest.empty())
      return false;
    edits.push_back({{statement.head.name.getEnd(), rest.front().getEnd()},
                     "(" + llvm::join(sizes, ", ") + ")"});
    return true;
  }

  /// `%t, %m : T` to `%t in writable %m : (tensor<...>, T) -> ()`.
  bool storeInDestination() {
    std::optional<MemRefText> type = readMemRefType();
    if (!type || !tokens[1].is(','))
      return false;
    edits.push_back({{tokens[0].getEnd(), tokens[2].offset}, " in writable "});
    insert(type->span.begin, "(" + type->asTensor + ", ");
    insert(type->span.end, ") -> ()");
    return true;
  }

  /// `%t [[0, 1]] : T into tensor<2x?xf32>` gets `output_shape [2, %size]`, and
  /// the ops before it that compute each dynamic size.
  bool addOutputShape() {
    const Token *colon = findLast([](const Token &t) { return t.is(':'); });
    const Token *into = findLast([](const Token &t) { return t.is("into"); });
    if (!colon || into < colon || !tokens.front().is(Token::Value) ||
        statement.head.results.empty())
      return false;
    StringRef shape =
        text.slice(into->getEnd(), statement.span.end).split('<').second;
    SmallVector<std::string> sizes;
    const Token *token = &tokens[2];
    for (unsigned axis = 0; token < colon && token->is('['); ++axis) {
      std::optional<size_t> dynamic;
      uint64_t product = 1;
      do {
        StringRef size;
        std::tie(size, shape) = shape.split('x');
        uint64_t number = 1;
        if (size.trim() == "?" ? dynamic.has_value()
                               : size.trim().getAsInteger(10, number))
          return false;
        if (size.trim() == "?")
          dynamic = sizes.size();
        product *= number;
        sizes.push_back(size.trim().str());
        token += 2;
      } while (token < colon && token->is(','));
      // Beside a size of 0, the source does not tell what the other is.
      if (dynamic && product == 0)
        return false;
      if (dynamic)
        sizes[*dynamic] = computeSize(
            axis, product, text.slice(colon->getEnd(), into->offset).trim());
      token += token + 1 < colon && token[1].is(',') ? 2 : 1;
    }
    if (token >= colon || !token->is(']'))
      return false;
    // A scalar expands to ones, in no group.
    for (bool isScalar = sizes.empty(); isScalar && shape.consume_front("1x");)
      sizes.push_back("1");
    insert(token->getEnd(), " output_shape [" + llvm::join(sizes, ", ") + "]");
    return true;
  }

  bool hasWord(StringRef word) const {
    return llvm::any_of(tokens, [&](const Token &t) { return t.is(word); });
  }

  /// The loop does not verify while its terminator has the old name.
  bool renameTerminator() {
    for (const RegionSyntax &region : statement.regions)
      for (const Statement &inner : region.statements)
        if (inner.head.name.is("scf.foreach_thread.perform_concurrently"))
          edits.push_back(
              {inner.head.name.getSpan(), "scf.forall.in_parallel"});
    return true;
  }

  TextEdits edits;

private:
  struct MemRefText {
    Span span;
    /// The tensor type of the same shape and elements.
    std::string asTensor;
  };

  const Token *findLast(function_ref<bool(const Token &)> matches) const {
    auto found = llvm::find_if(llvm::reverse(tokens), matches);
    return found == tokens.rend() ? nullptr : &*found;
  }

  /// Adds ops that divide the size of the operand along `axis`, and returns the
  /// name of the quotient.
  std::string computeSize(unsigned axis, uint64_t divisor, StringRef type) {
    std::string ops;
    auto add = [&](StringRef role, const Twine &op) {
      std::string name =
          ("%" + role + Twine(axis) + "_" +
           statement.head.results.front().name.of(text).drop_front())
              .str();
      ops += (name + " = " + op + getNewline(text, statement.span.begin) +
              getIndentation(text, statement.span.begin))
                 .str();
      return name;
    };
    auto addIndex = [&](StringRef role, uint64_t value) {
      return add(role, "arith.constant " + Twine(value) + " : index");
    };
    std::string index = addIndex("axis", axis);
    std::string size =
        add("dim", statement.head.name.text.split('.').first + ".dim " +
                       tokens.front().text + ", " + index + " : " + type);
    if (divisor != 1)
      size = add("size", "arith.divui " + size + ", " +
                             addIndex("factor", divisor) + " : index");
    if (edits.empty())
      insert(statement.span.begin, "");
    edits.front().text += ops;
    return size;
  }

  void insert(size_t offset, std::string added) {
    edits.push_back({{offset, offset}, std::move(added)});
  }

  /// The op's type, if that is written as `: memref<...>`.
  std::optional<MemRefText> readMemRefType() const {
    size_t first = 1;
    while (first + 1 < tokens.size() &&
           !(tokens[first - 1].is(':') && tokens[first].is("memref")))
      ++first;
    std::optional<size_t> elementEnd;
    int depth = 0;
    for (size_t at = first + 1; at < tokens.size(); ++at) {
      const Token &token = tokens[at];
      if (depth == 1 && token.isAnyOf(",>") && !elementEnd)
        elementEnd = tokens[at - 1].getEnd();
      depth += static_cast<int>(token.is('<')) - token.is('>');
      if (depth > 0)
        continue;
      if (!elementEnd)
        break;
      StringRef shape = text.slice(tokens[first].getEnd(), *elementEnd);
      return MemRefText{{tokens[first].offset, token.getEnd()},
                        ("tensor" + shape + ">").str()};
    }
    return std::nullopt;
  }

  bool addTensorType(bool isSource) {
    std::optional<MemRefText> type = readMemRefType();
    if (type && isSource)
      insert(type->span.begin, type->asTensor + " to ");
    else if (type)
      insert(type->span.end, " to " + type->asTensor);
    return type.has_value();
  }

  StringRef text;
  const Statement &statement;
  std::vector<Token> tokens;
};

struct Renaming {
  StringRef before;
  StringRef now;
  /// Null if the change is not mechanical. Returns false if it cannot be made.
  bool (Respelling::*respell)() = &Respelling::keepOperands;
};

} // namespace

static constexpr llvm::StringLiteral kToTensor = "bufferization.to_tensor";

static constexpr Renaming kRenamings[] = {
    {"func", "func.func"},
    {"builtin.func", "func.func"},
    {"bufferization.to_memref", "bufferization.to_buffer",
     &Respelling::addTensorSource},
    {"memref.buffer_cast", "bufferization.to_buffer",
     &Respelling::addTensorSource},
    {"tensor_to_memref", "bufferization.to_buffer",
     &Respelling::addTensorSource},
    {"memref.tensor_load", kToTensor, &Respelling::addTensorResult},
    {"tensor_load", kToTensor, &Respelling::addTensorResult},
    {"memref.tensor_store", "bufferization.materialize_in_destination",
     &Respelling::storeInDestination},
    {"tensor_store", "bufferization.materialize_in_destination",
     &Respelling::storeInDestination},
    {"memref.clone", "bufferization.clone"},
    {"tensor.pack", "linalg.pack"},
    {"tensor.unpack", "linalg.unpack"},
    {"linalg.init_tensor", "tensor.empty", &Respelling::keepDynamicSizes},
    {"linalg.pad_tensor", "tensor.pad", nullptr},
    {"linalg.tensor_collapse_shape", "tensor.collapse_shape"},
    {"linalg.tensor_expand_shape", "tensor.expand_shape", nullptr},
    {"linalg.collapse_shape", "memref.collapse_shape"},
    {"linalg.expand_shape", "memref.expand_shape", nullptr},
    {"linalg.indexed_generic", "linalg.generic", nullptr},
    {"linalg.elemwise_unary", "linalg.elementwise", nullptr},
    {"linalg.elemwise_binary", "linalg.elementwise", nullptr},
    {"linalg.matmul_transpose_a", "linalg.matmul", nullptr},
    {"linalg.matmul_transpose_b", "linalg.matmul", nullptr},
    {"linalg.batch_matmul_transpose_a", "linalg.batch_matmul", nullptr},
    {"linalg.batch_matmul_transpose_b", "linalg.batch_matmul", nullptr},
    {"scf.foreach_thread", "scf.forall", &Respelling::renameTerminator},
    {"scf.foreach_thread.perform_concurrently", "scf.forall.in_parallel"},
    {"arith.maxf", "arith.maximumf"},
    {"arith.minf", "arith.minimumf"},
    {"math.abs", "math.absf"},
    {"vector.extractelement", "vector.extract", nullptr},
    {"vector.insertelement", "vector.insert", nullptr},
    {"vector.splat", "vector.broadcast", nullptr},
    {"llvm.mlir.null", "llvm.mlir.zero"},
    {"tosa.div", "tosa.intdiv"},
    {"tosa.int_div", "tosa.intdiv"},
    {"sparse_tensor.pack", "sparse_tensor.assemble", nullptr},
    {"sparse_tensor.unpack", "sparse_tensor.disassemble", nullptr},
    {"sparse_tensor.pointers", "sparse_tensor.positions", nullptr},
    {"sparse_tensor.indices", "sparse_tensor.coordinates", nullptr},
    {"transform.structured.tile", "transform.structured.tile_using_for",
     nullptr},
    {"transform.structured.tile_to_forall_op",
     "transform.structured.tile_using_forall", nullptr},
    {"transform.structured.masked_vectorize", "transform.structured.vectorize",
     nullptr},
    // The standard dialect, whose ops had no prefix.
    {"alloc", "memref.alloc"},
    {"alloca", "memref.alloca"},
    {"dealloc", "memref.dealloc"},
    {"load", "memref.load"},
    {"store", "memref.store"},
    {"subview", "memref.subview"},
    {"memref_cast", "memref.cast"},
    {"tensor_cast", "tensor.cast"},
    {"extract_element", "tensor.extract"},
    {"subtensor", "tensor.extract_slice"},
    {"subtensor_insert", "tensor.insert_slice"},
    {"br", "cf.br"},
    {"cond_br", "cf.cond_br"},
    {"assert", "cf.assert"},
    {"constant", "arith.constant"},
    {"select", "arith.select"},
    {"index_cast", "arith.index_cast"},
    {"addf", "arith.addf"},
    {"addi", "arith.addi"},
    {"subf", "arith.subf"},
    {"subi", "arith.subi"},
    {"mulf", "arith.mulf"},
    {"muli", "arith.muli"},
    {"divf", "arith.divf"},
    {"cmpf", "arith.cmpf"},
    {"cmpi", "arith.cmpi"},
};

std::vector<std::pair<StringRef, StringRef>> bufferlens::listRenamedOps() {
  std::vector<std::pair<StringRef, StringRef>> names;
  for (const Renaming &renaming : kRenamings)
    names.emplace_back(renaming.before, renaming.now);
  return names;
}

/// No respelling is safe: the MLIR that wrote the old form may refuse the new.
static std::string getVersionAssumption() {
  return " (assumes that the project uses " + getMlirName() + ")";
}

static Finding describeOld(const Token &name, const Twine &message) {
  return {.rule = "syntax",
          .span = name.getSpan(),
          .message = message.str(),
          .excuse = Excuse::OtherRelease};
}

std::optional<Finding> bufferlens::explainOldSyntax(StringRef text,
                                                    const Statement &statement,
                                                    StringRef message) {
  const Token &name = statement.head.name;
  // `func.constant` is still written so, and takes a symbol.
  if (hasWording(message, Wording::UnknownCustomOp) ||
      (name.is("constant") &&
       !Lexer(text, name.getEnd()).next().is(Token::Symbol)))
    return explainRenamedOp(text, statement);

  // These ops kept their names, but once left something unsaid.
  Respelling respelling(text, statement);
  auto lacks = [&](StringRef what, StringRef where, bool isAdded) {
    Finding finding = describeOld(name, "'" + name.text + "' now needs its " +
                                            what + ", " + where);
    if (isAdded)
      finding.fix = {"add the " + what.str() + getVersionAssumption(),
                     /*safe=*/false, std::move(respelling.edits)};
    return finding;
  };
  if (name.is(kToTensor) && respelling.addTensorResult())
    return lacks("result type", "after 'to'", true);
  if ((name.is("tensor.expand_shape") || name.is("memref.expand_shape")) &&
      respelling.hasWord("into") && !respelling.hasWord("output_shape") &&
      message.contains("output_shape"))
    return lacks("sizes", "after 'output_shape'", respelling.addOutputShape());
  return std::nullopt;
}

std::optional<Finding>
bufferlens::explainRenamedOp(StringRef text, const Statement &statement) {
  const Token &name = statement.head.name;
  StringRef written = name.getName();
  StringRef key = written;
  key.consume_front("std.");
  const Renaming *renaming = llvm::find_if(
      kRenamings, [&](const Renaming &known) { return known.before == key; });
  if (renaming == std::end(kRenamings))
    return std::nullopt;

  std::string now = renaming->now.str();
  Finding finding =
      describeOld(name, "'" + written + "' is now spelled '" + now + "'");
  if (!renaming->respell) {
    finding.message = "'" + written.str() + "' was replaced by '" + now +
                      "', which is written differently";
    return finding;
  }
  Respelling respelling(text, statement);
  // The generic form has one syntax for all ops.
  bool isGeneric = name.is(Token::String);
  if (isGeneric || (respelling.*renaming->respell)()) {
    respelling.edits.insert(respelling.edits.begin(),
                            {name.getNameSpan(), now});
    finding.fix = {"write '" + now + "'" + getVersionAssumption(),
                   /*safe=*/false, std::move(respelling.edits)};
  }
  return finding;
}
