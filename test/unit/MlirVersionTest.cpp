// Provokes from MLIR itself each message that Bufferlens tells by its words.
#include "Dialects/MlirVersion.h"

#include "Dialects/ForeignDialects.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/SourceMgr.h"

#include <gtest/gtest.h>

using namespace bufferlens;

static std::unique_ptr<MLIRContext> createFullContext() {
  static const DialectRegistry registry = [] {
    registerAllPasses();
    DialectRegistry all;
    registerAllDialects(all);
    return all;
  }();
  return createContext(registry);
}

/// The first error from parsing `text` and running `passes`, and then its
/// notes.
static SmallVector<std::string> provoke(const Twine &text,
                                        StringRef passes = "") {
  std::unique_ptr<MLIRContext> context = createFullContext();
  SmallVector<std::string> messages;
  ScopedDiagnosticHandler handler(context.get(), [&](Diagnostic &diagnostic) {
    if (!messages.empty())
      return;
    messages.push_back(diagnostic.str());
    for (const Diagnostic &note : diagnostic.getNotes())
      messages.push_back(note.str());
  });
  OwningOpRef<ModuleOp> module =
      parseSourceString<ModuleOp>(text.str(), context.get());
  PassManager manager(context.get(), "builtin.module",
                      PassManager::Nesting::Implicit);
  if (module && succeeded(parsePassPipeline(passes, manager)))
    (void)manager.run(*module);
  if (messages.empty())
    messages.push_back("(no error)");
  return messages;
}

static std::string provokeIn(StringRef body, StringRef passes = "") {
  return provoke("func.func @f(%i: i32, %m: memref<f32>) {\n" + body +
                     "\nreturn\n}",
                 passes)
      .front();
}

static void expectWording(Wording wording, const std::string &message) {
  EXPECT_TRUE(hasWording(message, wording)) << message;
  EXPECT_FALSE(hasWording(provokeIn("%a = arith.addf %i, %i : i32"), wording));
}

TEST(MlirVersion, TypesThatClash) {
  expectWording(Wording::UseOfOtherType, provokeIn("%a = arith.negf %i : f32"));
  expectWording(
      Wording::DefinitionOfOtherType,
      provokeIn("%a = arith.negf %b : f32\n%b = arith.constant 1 : i32"));
}

TEST(MlirVersion, Names) {
  std::string undeclared = provokeIn("%a = arith.negf %b : f32");
  for (Wording wording :
       {Wording::UndeclaredValue, Wording::BadLocalName, Wording::Typo})
    expectWording(wording, undeclared);
  expectWording(Wording::BadLocalName, provokeIn("cf.br ^none"));
  expectWording(Wording::Redefinition,
                provokeIn("%i = arith.constant 1 : i32"));
  expectWording(Wording::Redefinition,
                provokeIn("cf.br ^a\n^a:\ncf.br ^a\n^a:"));
  expectWording(Wording::Redefinition, provoke("#a = 1\n#a = 2").front());
  expectWording(Wording::Redefinition, provoke("!a = i1\n!a = i2").front());
}

TEST(MlirVersion, Typos) {
  expectWording(Wording::Typo, provokeIn("%a = arith.addi %i %i : i32"));
  expectWording(Wording::Typo, provoke("!a = !none").front());
  expectWording(Wording::UndefinedAlias, provoke("!a = !none").front());
}

TEST(MlirVersion, Signatures) {
  for (StringRef body :
       {R"(%a = "arith.constant"() : () -> i32)",
        R"(%a = "arith.addi"(%i) : (i32) -> i32)",
        R"(%a = "arith.extsi"(%i, %i) : (i32, i32) -> i64)",
        R"(%a = "memref.alloc"() {alignment = -1} : () -> memref<f32>)"}) {
    expectWording(Wording::OtherSignature, provokeIn(body));
    EXPECT_TRUE(hasWording(provokeIn(body), Wording::AboutAnOp));
  }
  EXPECT_FALSE(
      hasWording(provokeIn("%a = memref.alloc() : i32"), Wording::AboutAnOp));
}

TEST(MlirVersion, CustomOps) {
  expectWording(Wording::UnknownCustomOp, provokeIn("%a = addi %i, %i : i32"));
  expectWording(Wording::InCustomOp, provokeIn("%a = memref.alloc() : i32"));

  SmallVector<std::string> messages = provoke("acme.op");
  EXPECT_EQ(findMissingDialect(messages.front()), "acme");
  EXPECT_FALSE(findMissingDialect(provokeIn("arith.none")));
  expectWording(Wording::ListOfDialects, messages.back());
}

TEST(MlirVersion, VerifiersThatLookOutwards) {
  for (StringRef body : {"scf.yield\n^next:", "func.call @none() : () -> ()",
                         "%a = memref.get_global @none : memref<f32>"})
    expectWording(Wording::AboutEnclosingOps, provokeIn(body));
}

TEST(MlirVersion, Deallocation) {
  for (StringRef body : {"memref.dealloc %m : memref<f32>",
                         "%p = arith.constant true\nbufferization.dealloc (%m "
                         ": memref<f32>) if (%p)"})
    expectWording(Wording::AlreadyDeallocates,
                  provokeIn(body, "ownership-based-buffer-deallocation"));
}

TEST(MlirVersion, BufferizationReason) {
  std::string error = provoke(R"(
    func.func @f(%t: tensor<4xf32>, %u: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
      %r = bufferization.materialize_in_destination %t in %u : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
      return %r, %u : tensor<4xf32>, tensor<4xf32>
    })",
                              "one-shot-bufferize")
                          .front();
  StringRef message = error;
  ASSERT_TRUE(
      message.consume_front("'bufferization.materialize_in_destination' op "))
      << error;
  EXPECT_TRUE(getBufferizationReason(message).starts_with("cannot avoid"))
      << error;
}

TEST(MlirVersion, PassOptionsReason) {
  std::unique_ptr<MLIRContext> context = createFullContext();
  OpPassManager manager;
  std::string error;
  ASSERT_TRUE(failed(PassInfo::lookup("cse")->addToPipeline(
      manager, "none=1", [&](const Twine &message) {
        error = message.str();
        return failure();
      })));
  EXPECT_EQ(getPassOptionsReason(error).str(), "no such option none");
}

TEST(MlirVersion, LoggedErrors) {
  std::unique_ptr<MLIRContext> context = createFullContext();
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer("\n\n!a = !none", kStandardInputName),
      SMLoc());
  std::string log = "a first line\n";
  llvm::raw_string_ostream out(log);
  SourceMgrDiagnosticHandler handler(sources, context.get(), out);
  ASSERT_FALSE(parseSourceFile<ModuleOp>(sources, context.get()));
  EXPECT_EQ(findFirstError(log).line, 2U);
  EXPECT_EQ(findFirstError(log).column, 9U);
  EXPECT_TRUE(findFirstError("model.py:3:1: error: no").hasPlace);
  EXPECT_FALSE(findFirstError("acme-opt: error: no such flag").hasPlace);
  EXPECT_EQ(findFirstError(log).message.str(),
            "undefined symbol alias id 'none'");
  EXPECT_EQ(findFirstError("a first line\nand more").message.str(),
            "a first line");
}
