#include "Preview/OutsideOpt.h"

#include "Dialects/MlirVersion.h"
#include "Preview/PassRunner.h"
#include "Support/Text.h"

using namespace bufferlens;
using llvm::createStringError;

llvm::Expected<std::string>
OutsideOpt::execute(std::vector<std::string> arguments, StringRef input) {
  arguments.insert(arguments.begin(), program);
  llvm::Expected<ProgramResult> ended = runProgram(arguments, input);
  if (!ended)
    return ended.takeError();
  if (ended->exitCode == 0)
    return std::move(ended->output);
  LoggedError error = findFirstError(ended->log);
  if (error.message.empty())
    return createStringError("it exited with status " + Twine(ended->exitCode));
  return createErrorAt(error.line, error.message);
}

llvm::Expected<Input> OutsideOpt::transform(std::vector<std::string> arguments,
                                            StringRef input) {
  llvm::append_range(arguments, options);
  llvm::append_values(arguments, "--allow-unregistered-dialect",
                      "--mlir-print-op-generic", "--mlir-print-debuginfo");
  llvm::Expected<std::string> output = execute(std::move(arguments), input);
  if (!output)
    return output.takeError();
  if (StringRef(*output).trim().empty())
    return createStringError("it printed nothing");
  llvm::Expected<Input> parsed = parseInput(*output, 0, context);
  if (!parsed)
    return createStringError(getMlirName() + " cannot read what it printed (" +
                             llvm::toString(parsed.takeError()) + ")");
  return parsed;
}

void OutsideOpt::takeOptions(Pipeline &pipeline) {
  // A program that cannot run is reported when it is given the input.
  std::string help =
      llvm::expectedToOptional(execute({"--help-hidden"}, "")).value_or("");
  std::erase_if(pipeline, [&](const PassCall &call) {
    // Passes are listed with a deeper indentation.
    std::string entry = "\n  --" + call.name;
    bool isOption =
        call.anchors.empty() && llvm::any_of(StringRef(" =["), [&](char next) {
          return StringRef(help).contains(entry + next);
        });
    if (isOption)
      options.push_back(call.getArgument());
    return isOption;
  });
}

llvm::Expected<Input> OutsideOpt::read(StringRef text, unsigned firstLine) {
  text = dropByteOrderMark(text);
  this->firstLine = firstLine;
  llvm::Expected<Input> input = transform({}, text);
  if (!input)
    return explain(program, input.takeError());
  traceToSource(*input, text, firstLine);
  return input;
}

llvm::Expected<Input> OutsideOpt::run(const PassCall &call,
                                      const Input &input) {
  std::string text;
  llvm::raw_string_ostream os(text);
  AsmState state(input.module.get(),
                 OpPrintingFlags().printGenericOpForm().enableDebugInfo(),
                 nullptr, input.resources.get());
  input.module.get()->print(os, state);
  llvm::Expected<Input> output = transform({call.getArgument()}, text);
  if (!output)
    return explain(call.name, output.takeError());
  return output;
}

llvm::Error OutsideOpt::explain(StringRef what, llvm::Error error) const {
  // Each mark holds the location that the program gave the op at first.
  auto [line, message] = takeError(std::move(error));
  if (line)
    *line += firstLine;
  return createPassError(what, line, message);
}
