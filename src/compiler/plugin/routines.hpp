#pragma once

#include "src/compiler/plugin/gcc.hpp"

// The runtime's routines and variables, as GCC's trees. src/compiler/runtime/ defines them.

namespace redscope::plugin {

/// A routine's name after "redscope_compile_", its type, and what it may touch.
struct Routine {
  const char* name;
  /// The result and then each parameter: v for void, p a pointer, n a size, d a double, . varargs.
  std::string_view type;
  /// GCC's "fn spec". It lets loads and stores move across those routines that run inside loops.
  const char* effects = nullptr;
};

namespace routines {

inline constexpr Routine kFind{"find", "pppn", ".pX R . "};
inline constexpr Routine kKeep{"keep", "vpnp"};
inline constexpr Routine kCopy{"copy", "vppn"};
inline constexpr Routine kForget{"forget", "vpn"};
inline constexpr Routine kForgetLent{"forget_lent", "vn."};
inline constexpr Routine kForgetStrided{"forget_strided", "vpnnn"};
inline constexpr Routine kHold{"hold", "ppp"};
inline constexpr Routine kRounded{"rounded", "dpn"};
inline constexpr Routine kAdd{"add", "ppdpdpn", ".pX . R . R . "};
inline constexpr Routine kMultiply{"multiply", "ppdpdp"};
inline constexpr Routine kRoot{"root", "ppdp"};
inline constexpr Routine kAddAtomically{"add_atomically", "vpndpn"};
inline constexpr Routine kAddInPlace{"add_in_place", "npnddpnn"};
inline constexpr Routine kCountStart{"count_start", "vppp"};
inline constexpr Routine kBlas{"blas", "ppnnnpnpn"};
inline constexpr Routine kOpen{"open", "vpdp", ".pW . R "};
inline constexpr Routine kOpenAt{"open_at", "vppn", ".pW R . "};
inline constexpr Routine kFlush{"flush", "vpn", ".cW . "};
inline constexpr Routine kAbsorb{"absorb", "vpdpn", ".pW . R . "};
inline constexpr Routine kClose{"close", "ppn", "mpW . "};
inline constexpr Routine kCloseAt{"close_at", "ppnpnn"};
inline constexpr Routine kOffer{"offer", "ppppn"};
inline constexpr Routine kPass{"pass", "vpndp"};
inline constexpr Routine kClaim{"claim", "p"};
inline constexpr Routine kArgument{"argument", "ppnd"};
inline constexpr Routine kGive{"give", "vpdp"};
inline constexpr Routine kTake{"take", "ppd"};
inline constexpr Routine kGiveStruct{"give_struct", "vppn"};
inline constexpr Routine kTakeStruct{"take_struct", "vpp"};

}  // namespace routines

tree declaration_of(const Routine& routine);
bool calls(const gimple* statement, const Routine& routine);

/// A double that GCC's alias analysis tells from the program's own.
tree term_type();

tree filter_variable();

/// The function to which this thread has offered a call's record.
tree callee_variable();

/// Keeps GCC's garbage collector away from these trees.
void register_routines(const char* plugin);

}  // namespace redscope::plugin
