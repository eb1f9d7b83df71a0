// Has the kernel keep a process from harm, whichever passes it runs.
//
// A document can choose passes, in a RUN line or in a transform script:
//
//   transform.apply_registered_pass "snapshot-op-locations"
//       with options = {"filename" = "notes.txt"} to %module
//
// No list of harmful passes can be complete, since plugins add more. These
// bans need no privileges, hold for good, and pass to every child. Descriptors
// that are open already stay usable. They are meant for passes that work as
// designed, not for code that has taken over the process.
#pragma once

#include "llvm/Support/Error.h"

namespace bufferlens {

/// With seccomp. Also denies sockets, through which a service could do both.
llvm::Error denyWritesAndPrograms();

/// With Landlock, which can tell `/dev/null` from other files, as a script
/// around a program needs.
llvm::Error denyWrites();

} // namespace bufferlens
