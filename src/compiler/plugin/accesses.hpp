#pragma once

#include "src/compiler/plugin/gcc.hpp"

// The program's ordinary loads and stores, by what each means for the residuals in memory.

namespace redscope::plugin {

struct Access {
  enum class Kind {
    store,    ///< the residuals that it overwrites are forgotten
    copy,     ///< it takes them along
    carried,  ///< a store of a float that was loaded earlier, on at least one path
    packing,  ///< gfortran's library copies an array's section, or copies it back
    read,     ///< the program computes with a total, which finishes its sum
  };

  Kind kind;
  gimple* statement;
  tree place = nullptr;   ///< what is written or read; null for a call that is given pointers
  tree source = nullptr;  ///< the place that is copied
  /// For a call such as memcpy.
  tree to = nullptr;
  tree from = nullptr;
  tree bytes = nullptr;
};

/// A load or a store of a total whose residual the sum pass has dealt with.
bool is_pinned(const gimple* statement);

/// A load of a float or a double with which more is done than to store it.
bool is_read(const gimple* statement);

/// Also takes the address of each private variable through which residuals may pass.
std::vector<Access> find_accesses(const std::vector<gimple*>& statements);

}  // namespace redscope::plugin
