// The entry point for a build of Bufferlens with a project's own dialects.
#pragma once

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace bufferlens {

/// Runs the `bufferlens` command with the dialects and extensions of
/// `registry`, and returns its exit code. Previews can use every pass that is
/// registered by then. Call it before any thread is started, since it forks.
int bufferlensMain(int argc, char **argv, mlir::DialectRegistry &registry);

} // namespace bufferlens
