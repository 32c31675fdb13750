// Parts of the program that link what a machine may lack are libraries of their own, loaded on
// first use, so that the program starts anywhere.
#pragma once

#include <string>

namespace gapless {

struct Module {
  std::string title;  ///< As in "the CUDA back end".
  std::string file;
  /// The one symbol it exports: a function that gives a struct, whose first member is its version.
  std::string entry;
  std::string needs;  ///< What must be installed to build it.
};

/// Gives the module's struct. Looks beside the running program, then wherever the system's loader
/// looks. Throws, with the reason, if it is not there or is of another version.
const void* load_module(const Module& module);

}  // namespace gapless
