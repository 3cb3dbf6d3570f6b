#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// All that a rebuilt program knows of the runtime. The plugin takes the types from here.
//
// A total is the value that the program sees and a residual, which is what that value lacks of the
// exact sum. A residual of +0 means that the value is no sum at all, and -0 that it lacks nothing.
// A float travels as a double. An `Address` only finds a residual, and is never read through.

namespace redscope::compiled {

using Address = std::uintptr_t;
using Total [[gnu::vector_size(16)]] = double;  ///< the value and its residual

// The bits of `how`, which says how an operation is done.
inline constexpr std::size_t kOfFloats = 1;
inline constexpr std::size_t kRounds =
    2;  ///< the program gets the rounded total, not the plain one
inline constexpr std::size_t kSubtracts = 4;
inline constexpr std::size_t kIsExact = 8;  ///< even where two words are not enough
inline constexpr std::size_t kGoesOn =
    16;  ///< the result replaces the first operand, a running sum

/// Each float and double of the program has one, at an address that follows from its own.
struct Entry {
  std::uint64_t tag;  ///< the complement of the value's bits; any other value has no residual
  double residual;
};

/// These are flipped in a tag. They lie in the exponent, so that no near value is taken for this.
enum Mark : std::uint64_t {
  kRounded = 0,
  kPlain = std::uint64_t{1} << 59,
  kOfThread = std::uint64_t{1} << 60,  ///< one thread's part of a sum
  kMarks = kPlain | kOfThread,
};

/// The filter has a byte for each block of the program's memory. Zero proves that it has no entry.
inline constexpr int kBlockShift = 8;
enum FilterBit : std::uint8_t { kHasDoubles = 1, kHasFloats = 2 };

/// Fixed before the program starts.
struct Layout {
  Address filter;
  Address doubles;  ///< their entries
  Address floats;
  Address mask;        ///< of the bits of an address that count; it leaves out the lowest two
  Address block_mask;  ///< the same, shifted as for the filter
  Address zero;        ///< hides an address from the optimiser
};

/// Each is 0, and then all ones for good.
struct Flags {
  Address is_parallel;    ///< the process has MPI, or has started to share work among threads
  Address has_scattered;  ///< it has kept the residual of an array's element, rounded
  // These two are known before the program starts.
  Address has_layouts;    ///< it has MPI, or code for threads
  Address merges_arrays;  ///< it has code that adds another rank's or thread's array to its own
};

/// By a double's sign and exponent: its rounding error might raise a floating-point flag.
using UnusualExponents = std::array<std::uint8_t, 4096>;

/// A callee that has given its result's residual leaves this in place of its own address.
inline constexpr Address kGiven = 1;
inline constexpr std::size_t kMostPassed =
    8;  ///< floats among a call's arguments, or in its result

inline constexpr std::size_t kStatementWords = 4;  ///< in a traced statement's record

enum Blas : std::size_t { kDot, kAsum, kNrm2 };

#pragma GCC visibility push(default)
extern "C" {

extern Layout redscope_compile_layout;
extern Flags redscope_compile_flags;
extern const UnusualExponents redscope_compile_unusual;

// arithmetic.cpp. `plain` is what the plain operation gave.

Total redscope_compile_add(double x, double x_residual, double y, double y_residual, double plain,
                           std::size_t how);
Total redscope_compile_multiply(double x, double x_residual, double y, double y_residual,
                                double plain, std::size_t how);
Total redscope_compile_divide(double x, double x_residual, double y, double plain, std::size_t how);
Total redscope_compile_root(double x, double x_residual, double plain, std::size_t how);
/// Keeps a sum that `kGoesOn` from writing over this residual.
void redscope_compile_share(double residual);
/// Exact. It goes on from a sum of its own making, which starts as -0 and -0.
Total redscope_compile_add_terms(double sum, double residual, const double* terms,
                                 std::size_t count);
/// The same for the last terms, with what the loop's sum started from.
Total redscope_compile_end_sum(double sum, double residual, const double* terms, std::size_t count,
                               double start, double start_residual, double plain, std::size_t how);

// atomic_sum.cpp

void redscope_compile_add_atomically(void* total, double term, double residual, std::size_t how);

// blas.cpp

/// The residual of what a library's routine has returned, or none if that is not BLAS's result.
double redscope_compile_blas(std::size_t routine, std::size_t how, double result, std::size_t count,
                             const void* x, std::size_t x_stride, const void* y,
                             std::size_t y_stride);

// memory.cpp. `bytes` is the size of a float or a double, unless it is that of a range.

double redscope_compile_find(Address total, double value, std::size_t bytes);
/// For an array's element that a sum adds. It brings its residual only if it is a thread's part, or
/// if it is rounded and the sum `merges_buffers`.
double redscope_compile_find_part(Address term, double value, std::size_t bytes,
                                  std::size_t merges_buffers, const char* where);
void redscope_compile_keep(Address total, double value, double residual, std::size_t bytes,
                           std::size_t mark);
/// Follows a plain addition to the total, which has made `plain` of `before`.
void redscope_compile_tally(Address total, double before, double term, double residual,
                            double plain, std::size_t how, std::size_t mark);
/// For `count` ranges, each `stride` bytes after the last.
void redscope_compile_forget(Address first, std::size_t bytes, std::size_t count,
                             std::size_t stride);
/// Each bit of `words` stands for four bytes.
void redscope_compile_forget_words(Address first, std::size_t words);
void redscope_compile_copy(Address to, Address from, std::size_t bytes, std::size_t count,
                           std::size_t to_stride, std::size_t from_stride);
/// Lets the program see these totals rounded. A count that `is_guess` ends at the first other
/// value.
void redscope_compile_round(void* first, std::size_t count, std::size_t is_guess);

// fortran_library.cpp

void redscope_compile_follow_packing(const void* descriptor, Address packed, std::size_t unpacks);
/// For an item of a READ or a WRITE. `bytes` is 0 for an array, which comes by its descriptor.
void redscope_compile_follow_transfer(const void* statement, const void* item, std::size_t bytes);

// calls.cpp. The caller names the callee, so that no other function takes what is meant for it.

extern __thread Address redscope_compile_passes_to;
extern __thread Address redscope_compile_wants_from;

void redscope_compile_pass(Address callee, std::size_t index, double value, double residual);
double redscope_compile_argument(std::size_t index, double value);
void redscope_compile_give(double value, double residual);
double redscope_compile_take(double value);
void redscope_compile_give_struct(const void* result, std::size_t bytes);
void redscope_compile_take_struct(const void* result, std::size_t bytes);

// doubts.cpp

void redscope_compile_doubt(const char* where, const char* reason, std::size_t needs_reduction);

// operands.cpp

void redscope_compile_note_threads();
void redscope_compile_note_merges();

// environment.cpp

/// The floating-point flags; 0 if an exception traps.
std::size_t redscope_compile_environment();
/// Those that a rounding error may have raised.
void redscope_compile_restore_flags(std::size_t environment);

// ../loop_runtime/loop_entry.cpp, for --perforate. Each `loop` is a loop's record.

extern __thread const char* redscope_compile_call_site;

std::uint64_t redscope_compile_is_nest_whole(void* loop, const char* loops);
std::uint64_t redscope_compile_enter_loop(void* loop, const char* description, const char* caller,
                                          const char* baked);
void redscope_compile_leave_loop(void* loop);
std::size_t redscope_compile_watch_parts(void* loop, double a, double b, double c, double d,
                                         double e, double f);

// ../trace_runtime/probes.cpp, for --trace. Each `record` is one statement's.

extern Address redscope_compile_is_tracing;

/// Follows a statement that `line` describes, and whose result has these bits and is stored there.
/// If it is recorded, returns where its operands and indices must be put.
Address redscope_compile_trace(void* statement, const char* line, std::size_t bits,
                               Address address);
/// Once they are there.
void redscope_compile_trace_operands();
/// After a copy, or a fill if `from` is null. `element_bytes` is 0 unless the block is known to
/// hold floats or doubles alone.
void redscope_compile_trace_block(void* statement, const char* line, const void* to,
                                  const void* from, std::size_t bytes, std::size_t element_bytes);
/// Before a call of MPI.
void redscope_compile_trace_call(void* statement, const char* line);

}  // extern "C"
#pragma GCC visibility pop

}  // namespace redscope::compiled
