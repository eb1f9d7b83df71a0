#include "Options/Pipeline.h"

#include "Options/LitScript.h"

#include "llvm/ADT/StringExtras.h"

using namespace bufferlens;
using llvm::createStringError;

static constexpr llvm::StringLiteral kRunLine = "run-line";

std::string PassCall::str() const {
  std::string text;
  for (const std::string &anchor : anchors)
    text += anchor + "(";
  text += name;
  if (!options.empty())
    text += "{" + options + "}";
  return text.append(anchors.size(), ')');
}

std::string bufferlens::getPipelineArgument(ArrayRef<PassCall> calls) {
  auto texts = llvm::map_range(calls, std::mem_fn(&PassCall::str));
  return PassFlag{kPipelineFlag.str(),
                  "builtin.module(" + llvm::join(texts, ",") + ")"}
      .str();
}

std::string PassCall::getArgument() const {
  return anchors.empty() ? PassFlag{name, options}.str()
                         : getPipelineArgument(*this);
}

static PassCall getBufferizeCall(const PresetOptions &options) {
  const OneShotOptions &given = options.oneShot;
  const OneShotOptions defaults;
  SmallVector<std::string> words;
  if (given.functionBoundaries)
    words.emplace_back("bufferize-function-boundaries");
  if (given.allowReturnAllocsFromLoops)
    words.emplace_back("allow-return-allocs-from-loops");
  if (given.allowUnknownOps)
    words.emplace_back("allow-unknown-ops");
  if (given.functionBoundaryLayout != defaults.functionBoundaryLayout)
    words.push_back("function-boundary-type-conversion=" +
                    given.functionBoundaryLayout);
  if (given.unknownTypeLayout != defaults.unknownTypeLayout)
    words.push_back("unknown-type-conversion=" + given.unknownTypeLayout);
  if (given.heuristic != defaults.heuristic)
    words.push_back("analysis-heuristic=" + given.heuristic);
  return {{}, "one-shot-bufferize", llvm::join(words, " ")};
}

static PassCall getDeallocCall(const PresetOptions &options) {
  return {{},
          "buffer-deallocation-pipeline",
          options.privateFunctionDynamicOwnership
              ? "private-function-dynamic-ownership"
              : ""};
}

namespace {
struct Preset {
  StringRef name;
  StringRef description;
  Pipeline pipeline;
};
} // namespace

static std::vector<Preset> getPresets(const PresetOptions &options) {
  PassCall canonicalize = {{}, "canonicalize", ""};
  PassCall simplify = {{}, "bufferlens-simplify", ""};
  PassCall cse = {{}, "cse", ""};
  PassCall bufferize = getBufferizeCall(options);
  PassCall dealloc = getDeallocCall(options);
  return {{"canonicalize", "MLIR's canonicalizer", {canonicalize}},
          {"cleanup",
           "The safe fixes of Bufferlens, the canonicalizer and CSE",
           {simplify, canonicalize, cse}},
          {"pack",
           "That cleanup, then one arena for each function's static buffers",
           {simplify, canonicalize, cse, {{}, "bufferlens-pack", ""}}},
          {"bufferize", "One-Shot Bufferize, with no deallocs", {bufferize}},
          {"bufferize-dealloc",
           "One-Shot Bufferize, then ownership-based deallocation",
           {bufferize, dealloc}},
          {"dealloc", "Ownership-based deallocation", {dealloc}}};
}

bool bufferlens::isPreset(StringRef text) {
  return llvm::any_of(getPresets({}), [&](const Preset &preset) {
    return preset.name == text.trim();
  });
}

bool bufferlens::isRunLine(StringRef text) {
  return text.trim().split(':').first == kRunLine;
}

static bool isName(StringRef text) {
  return !text.empty() && text.front() != '-' && llvm::all_of(text, [](char c) {
    return llvm::isAlnum(c) || StringRef("-_.$").contains(c);
  });
}

/// Appends the passes of a comma-separated list, which is nested in `anchors`.
static llvm::Error appendElements(StringRef text,
                                  std::vector<std::string> &anchors,
                                  Pipeline &pipeline) {
  constexpr size_t kMaxNesting = 32;
  if (anchors.size() > kMaxNesting)
    return createStringError("the pipeline is nested too deeply");
  for (StringRef element : splitOutsideBrackets(text, ',')) {
    StringRef name = element.take_front(element.find_first_of("({"));
    StringRef inside = element.substr(name.size());
    name = name.rtrim();
    bool nests = inside.starts_with("(");
    if (!isName(name) ||
        (!inside.empty() && !inside.consume_back(nests ? ")" : "}")))
      return createStringError("cannot read '" + element +
                               "' in the pipeline: expected 'pass', "
                               "'pass{options}' or 'op.name(passes)'");
    inside = inside.substr(1);
    if (!nests) {
      pipeline.push_back({anchors, name.str(), inside.trim().str()});
      continue;
    }
    anchors.push_back(name.str());
    if (llvm::Error error = appendElements(inside, anchors, pipeline))
      return error;
    anchors.pop_back();
  }
  return llvm::Error::success();
}

static llvm::Expected<Pipeline> flatten(ArrayRef<PassFlag> flags) {
  Pipeline pipeline;
  for (const PassFlag &flag : flags) {
    if (flag.name != kPipelineFlag) {
      pipeline.push_back({{}, flag.name, flag.value});
      continue;
    }
    StringRef text = StringRef(flag.value).trim();
    // The outermost anchor may name the top module itself.
    auto [anchor, inside] = text.split('(');
    if (splitOutsideBrackets(text, ',').size() == 1 &&
        (anchor.trim() == "builtin.module" || anchor.trim() == "any") &&
        inside.consume_back(")"))
      text = inside;
    std::vector<std::string> anchors;
    if (llvm::Error error = appendElements(text, anchors, pipeline))
      return error;
  }
  if (pipeline.empty())
    return createStringError("the pipeline names no pass");
  return pipeline;
}

static llvm::Error refuseSubstitution(StringRef name) {
  return createStringError(
      "cannot expand '" + name + "' in the RUN line: " +
      (name == "%if" ? "it depends on lit's configuration"
       : startsWithPath(name)
           ? "that path is not known here"
           : "no DEFINE line of this file gives it a value"));
}

static llvm::Error explainLackOfPasses(ArrayRef<StringRef> runComments) {
  for (StringRef command : readLitScript(runComments).commands)
    if (command.starts_with("%") && !startsWithPath(command) &&
        !isOptProgram(command.split(' ').first) &&
        !findSubstitution(command).empty())
      return refuseSubstitution(findSubstitution(command));
  return createStringError(
      "no RUN line of this file gives passes to an *-opt program");
}

static llvm::Expected<Pipeline> resolveRunLine(StringRef suffix,
                                               ArrayRef<StringRef> runComments,
                                               StringRef path) {
  std::vector<RunPipeline> lines = readRunPipelines(runComments, path);
  if (lines.empty())
    return explainLackOfPasses(runComments);
  size_t number = 1;
  if (suffix.consume_front(":") &&
      (suffix.getAsInteger(10, number) || number == 0 || number > lines.size()))
    return createStringError("expected a number from 1 to " +
                             Twine(lines.size()) + " after 'run-line:'");
  const RunPipeline &line = lines[number - 1];
  if (!line.unexpanded.empty())
    return refuseSubstitution(line.unexpanded);
  return flatten(line.passes);
}

/// Puts each preset's passes in the place of its name.
static llvm::Expected<Pipeline> expandPresets(llvm::Expected<Pipeline> typed,
                                              const PresetOptions &options) {
  if (!typed)
    return typed;
  std::vector<Preset> presets = getPresets(options);
  Pipeline pipeline;
  for (const PassCall &call : *typed) {
    auto preset = llvm::find_if(
        presets, [&](const Preset &p) { return p.name == call.name; });
    if (preset == presets.end() || preset->pipeline.front().name == call.name) {
      pipeline.push_back(call);
      continue;
    }
    if (!call.options.empty())
      return createStringError("the preset '" + call.name +
                               "' takes no options; name its passes instead");
    for (const PassCall &member : preset->pipeline)
      pipeline.push_back({call.anchors, member.name, member.options});
  }
  return pipeline;
}

llvm::Expected<Pipeline>
bufferlens::resolvePipeline(StringRef text, ArrayRef<StringRef> runComments,
                            const PresetOptions &options, StringRef path) {
  text = text.trim();
  if (isRunLine(text))
    return resolveRunLine(text.substr(kRunLine.size()), runComments, path);
  if (text.ltrim("'\"").starts_with("-"))
    return expandPresets(flatten(readPassFlags(splitShellWords(text))),
                         options);
  return expandPresets(flatten(PassFlag{kPipelineFlag.str(), text.str()}),
                       options);
}

std::vector<PipelineChoice>
bufferlens::listPipelines(ArrayRef<StringRef> runComments) {
  std::vector<PipelineChoice> choices;
  for (const Preset &preset : getPresets({}))
    choices.push_back({preset.name.str(), "preset", preset.description.str()});
  for (auto [index, line] : llvm::enumerate(readRunPipelines(runComments))) {
    PipelineChoice choice = {kRunLine.str(), kRunLine.str(), line.program};
    if (index > 0)
      choice.pipeline += ":" + std::to_string(index + 1);
    for (const PassFlag &flag : line.passes)
      choice.description += " " + flag.str();
    if (!StringRef(choice.description).contains(line.unexpanded))
      choice.description += " " + line.unexpanded;
    choices.push_back(std::move(choice));
  }
  return choices;
}
