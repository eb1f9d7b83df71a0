// Tells what MLIR says about a text from what the rules say.
#pragma once

#include "Rules/Rule.h"

namespace bufferlens {

enum class FindingOrigin : uint8_t {
  /// Its parser or verifier, so `--verify-diagnostics` can expect it.
  Mlir,
  /// A check that crashed or met a limit.
  FailedCheck,
  Rule
};

inline FindingOrigin getOrigin(const Finding &finding) {
  if (findRule(finding.rule)->category == Category::Invalid)
    return FindingOrigin::Mlir;
  return finding.rule == kInternalError.name ? FindingOrigin::FailedCheck
                                             : FindingOrigin::Rule;
}

} // namespace bufferlens
