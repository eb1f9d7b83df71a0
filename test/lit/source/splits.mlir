// RUN: %check-rules %s --select=syntax,verifier

func.func @f() {
  call @helper() : () -> ()
  return
}

// ----------------------------------------
// ----- Rulers do not split -----
// ------
// ----
func.func private @helper()

// ----- // A title in a comment of its own
func.func @f() {
  call @helper() : () -> () // error: verifier
  return
} // -----
func.func @f() {
  // ----- // Nor does a marker inside a function
  return
}
