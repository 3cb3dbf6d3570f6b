#pragma once

#include "src/compiler/plugin/gcc.hpp"

// The runtime's routines and variables, as GCC's trees. src/compiler/runtime/abi.hpp declares them.

namespace redscope::plugin {

/// A double of our own, which GCC's alias analysis tells from all of the program's types.
tree own_double_type();

template <class Type>
tree tree_type() {
  if constexpr (std::is_void_v<Type>) {
    return void_type_node;
  } else if constexpr (std::is_pointer_v<Type>) {
    return ptr_type_node;
  } else if constexpr (std::is_same_v<Type, double>) {
    return double_type_node;
  } else if constexpr (std::is_same_v<Type, compiled::Total>) {
    return build_vector_type(double_type_node, 2);
  } else {
    static_assert(std::is_same_v<Type, std::size_t>);
    return size_type_node;
  }
}

template <class Function>
struct Signature;

template <class Result, class... Parameters>
struct Signature<Result(Parameters...)> {
  static tree type() {
    return build_function_type_list(tree_type<Result>(), tree_type<Parameters>()..., NULL_TREE);
  }
};

struct Routine {
  const char* name;  ///< after "redscope_compile_"
  tree (*type)();
  /// What it may touch, as GCC's "fn spec". That lets loads and stores move across it.
  const char* effects;
};

namespace routines {

inline constexpr const char* kAnyMemory = nullptr;
/// Nothing of the program's. It keeps its order with our own loads and stores, which are volatile.
inline constexpr const char* kOwnMemory = "";

#define REDSCOPE_ROUTINE(constant, name, effects)                                   \
  inline constexpr Routine constant {                                               \
#name, Signature < decltype(compiled::redscope_compile_##name)> ::type, effects \
  }

REDSCOPE_ROUTINE(kAdd, add, kOwnMemory);
REDSCOPE_ROUTINE(kMultiply, multiply, kOwnMemory);
REDSCOPE_ROUTINE(kDivide, divide, kOwnMemory);
REDSCOPE_ROUTINE(kRoot, root, kOwnMemory);
REDSCOPE_ROUTINE(kShare, share, kOwnMemory);
REDSCOPE_ROUTINE(kAddTerms, add_terms, ".c. . R . ");
REDSCOPE_ROUTINE(kEndSum, end_sum, ".c. . R . . . . . ");
REDSCOPE_ROUTINE(kAddAtomically, add_atomically, kAnyMemory);
REDSCOPE_ROUTINE(kBlas, blas, kAnyMemory);
REDSCOPE_ROUTINE(kFind, find, kOwnMemory);
REDSCOPE_ROUTINE(kFindPart, find_part, kOwnMemory);
REDSCOPE_ROUTINE(kKeep, keep, kOwnMemory);
REDSCOPE_ROUTINE(kTally, tally, kOwnMemory);
REDSCOPE_ROUTINE(kForget, forget, kOwnMemory);
REDSCOPE_ROUTINE(kForgetWords, forget_words, kOwnMemory);
REDSCOPE_ROUTINE(kCopy, copy, kOwnMemory);
REDSCOPE_ROUTINE(kFollowPacking, follow_packing, ".cR . . ");
REDSCOPE_ROUTINE(kFollowTransfer, follow_transfer, ".cR R . ");
REDSCOPE_ROUTINE(kRound, round, kAnyMemory);
REDSCOPE_ROUTINE(kPass, pass, kOwnMemory);
REDSCOPE_ROUTINE(kArgument, argument, kOwnMemory);
REDSCOPE_ROUTINE(kGive, give, kOwnMemory);
REDSCOPE_ROUTINE(kTake, take, kOwnMemory);
REDSCOPE_ROUTINE(kGiveStruct, give_struct, ".cR . ");
REDSCOPE_ROUTINE(kTakeStruct, take_struct, ".cR . ");
REDSCOPE_ROUTINE(kDoubt, doubt, kOwnMemory);
REDSCOPE_ROUTINE(kNoteThreads, note_threads, kOwnMemory);
REDSCOPE_ROUTINE(kNoteMerges, note_merges, kOwnMemory);
REDSCOPE_ROUTINE(kEnvironment, environment, kOwnMemory);
REDSCOPE_ROUTINE(kRestoreFlags, restore_flags, kOwnMemory);

REDSCOPE_ROUTINE(kIsNestWhole, is_nest_whole, ".cW R ");
REDSCOPE_ROUTINE(kEnterLoop, enter_loop, ".cW R R R ");
REDSCOPE_ROUTINE(kLeaveLoop, leave_loop, ".cW ");
REDSCOPE_ROUTINE(kWatchParts, watch_parts, ".cW ");

REDSCOPE_ROUTINE(kTrace, trace, kOwnMemory);
REDSCOPE_ROUTINE(kTraceOperands, trace_operands, kOwnMemory);
REDSCOPE_ROUTINE(kTraceBlock, trace_block, kAnyMemory);
REDSCOPE_ROUTINE(kTraceCall, trace_call, kAnyMemory);

#undef REDSCOPE_ROUTINE

}  // namespace routines

tree declaration_of(const Routine& routine);
bool is_own_call(const gimple* statement);

/// The runtime's memory at an address, which is an integer. Only we load and store it.
tree own_memory(tree type, tree address, std::size_t offset = 0);
tree indexed_own_memory(tree type, tree base, tree index);
bool is_own_memory(tree place);

tree layout_word(compiled::Address compiled::Layout::*member);
tree flag_word(compiled::Address compiled::Flags::*member);
tree unusual_exponents();
tree tracing_switch();

/// A static array of words, in which the runtime keeps what it knows of a loop or a statement.
tree new_record(std::size_t words);

/// These belong to the thread. GCC may have proved that a callee reads no memory, so they are
/// volatile.
tree passes_to_variable();
tree wants_from_variable();
/// The name of the call that this thread is making, for a perforated loop to know its context.
tree call_site_variable();

/// Keeps GCC's garbage collector away from these trees.
void register_routines(const char* plugin);

}  // namespace redscope::plugin
