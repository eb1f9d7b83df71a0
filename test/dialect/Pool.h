// A tiny dialect that stands for a project's own.
#pragma once

#include "mlir/IR/DialectRegistry.h"

namespace pool {

/// `%b = pool.acquire : T` allocates, `pool.peek %b : T` reads, and
/// `pool.release %b : T` frees.
void registerDialect(mlir::DialectRegistry &registry);

/// `pool-release-first` frees each buffer too early. `pool-crash` and
/// `pool-hang` end as broken passes do.
void registerPasses();

} // namespace pool
