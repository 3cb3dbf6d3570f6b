#pragma once

#include <cstddef>
#include <cstdint>

// What a program that was built with --trace leaves for `explain`: a folder for each process. The
// files last only as long as that command, and hold 64-bit words but for `statements` and `stack`.
//
//   statements   a line for each statement that has run; the first has the number 1
//   process      a ProcessHeader, and at the end each statement's visits
//   N.samples    thread N's Samples, from the whole run
//   N.events     a StreamHeader, and an event for each statement that it ran in the stretch
//   stack        a line for each frame: an offset and a module
//
// An event is its statement's number and visit, and the result's bits. Then come the bits of each
// operand, with a Stamp for one from memory, and the values of the statement's indices.

namespace redscope::traced {

inline constexpr const char* kFolderVariable = "REDSCOPE_TRACE_FOLDER";

/// In that folder: a Plan, and then a Stretch for each rank.
inline constexpr const char* kPlanFile = "plan";

/// In a process's folder, if it takes samples: its position at each of its first reductions.
inline constexpr const char* kReductionsFile = "reductions";
inline constexpr std::uint64_t kMostMarkedReductions = 100'000;

enum class StatementKind : char {
  computes = 'a',
  copies = 'c',
  sets = 'k',  ///< to a constant
  tests = 't',
  truncates = 'n',  ///< to an integer
  prints = 'p',
  calls_mpi = 'M',
  // The runtime makes these of a call of MPI, with an event for each value.
  receives = 'r',     ///< its operand's Stamp has the sender's rank in place of a statement
  contributes = 'o',  ///< to a reduction; its indices are ReductionIndex
  gets_sum = 's',     ///< likewise
  gets_extreme = 'x',
};

enum ReductionIndex : std::size_t { kVisitOfCall, kElement, kReductionsBefore };

inline constexpr std::size_t kMostOperands = 30;
inline constexpr std::size_t kMostIndices = 3;
inline constexpr std::size_t kMostStatements = std::size_t{1} << 20;
inline constexpr std::size_t kMostThreads = 256;

/// The fields of a statement's line, between tabs. Each further one is an operand.
enum Field : std::size_t {
  kKindAndType,
  kFolder,
  kFile,
  kLine,
  kFunction,
  kCode,
  kTarget,
  kRunning,
  kIndices,
  kFirstOperand
};

/// Names a write: its statement, its thread, and how many statements that had run by then.
struct Stamp {
  static constexpr int kClockBits = 36;
  static constexpr int kThreadBits = 8;
  static constexpr std::uint64_t kNever = 0;
  /// The value is not the one that the last traced statement wrote there.
  static constexpr std::uint64_t kUntraced = 1;

  static constexpr Stamp of(std::uint64_t statement, std::uint64_t thread, std::uint64_t clock) {
    return {(statement << kThreadBits | thread) << kClockBits | clock};
  }

  [[nodiscard]] constexpr std::uint64_t statement() const {
    return word >> (kClockBits + kThreadBits);
  }
  [[nodiscard]] constexpr std::uint64_t thread() const { return word >> kClockBits & 0xff; }
  [[nodiscard]] constexpr std::uint64_t clock() const {
    return word & ((std::uint64_t{1} << kClockBits) - 1);
  }

  /// The call of MPI that is its statement has posted a receive there, which is not over.
  [[nodiscard]] constexpr bool is_open_receive() const { return statement() != 0 && clock() == 0; }

  std::uint64_t word;
};

/// An event's first word has the statement's number above the visit.
inline constexpr int kVisitBits = 40;

/// Counted in the statements that a process has run, in all its threads.
struct Stretch {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
};

struct Plan {
  std::uint64_t shadow_bytes = 0;
  std::uint64_t takes_samples = 0;
  // The stack is saved at a statement's visit in a thread, if `stack_visit` is not 0.
  std::uint64_t stack_rank = 0;
  std::uint64_t stack_thread = 0;
  std::uint64_t stack_key = 0;
  std::uint64_t stack_visit = 0;
};

struct ProcessHeader {
  std::uint64_t job = 0;
  std::uint64_t rank = 0;
  std::uint64_t statements = 0;  ///< that it ran; 0 until it has ended
  std::uint64_t has_failed = 0;  ///< to write a file
};

struct StreamHeader {
  std::uint64_t first_clock = 0;
  std::uint64_t position = 0;  ///< of the process
  std::uint64_t reductions = 0;
  std::uint64_t last_reduction = 0;  ///< a statement
  std::uint64_t openmp_thread = 0;
};

struct Sample {
  std::uint32_t statement;
  std::uint32_t level;  ///< the thread kept one result in 2^level
  std::uint64_t bits;
  std::uint64_t position;
};

constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 32;
}

/// Of a result's leading bits, so that two runs keep the same results although they round apart.
constexpr std::uint64_t sampling_hash(std::uint64_t key, std::uint64_t bits, bool is_float) {
  return mixed(key, bits >> (is_float ? 8 : 28)) * 0xd6e8feb86659fd93;
}

constexpr bool is_sampled(std::uint64_t hash, std::uint32_t level) {
  return hash <= UINT64_MAX >> level;
}

/// The same for a statement in all builds of its source. So it leaves out the folders, and the
/// names that the compiler made up, which start with #.
template <class Text>
constexpr std::uint64_t key_of(const Text& line) {
  std::uint64_t key = 0;
  std::uint64_t before_field = 0;
  std::size_t field = 0;
  bool is_made_up = false;
  for (const char c : line) {
    if (c == '\t') ++field, is_made_up = false, before_field = key;
    is_made_up = is_made_up || c == '#';
    if (field == kFile && c == '/') key = before_field;
    if (field != kFolder && !is_made_up && !(field == kFile && (c == '/' || c == '\t')))
      key = mixed(key, static_cast<unsigned char>(c));
  }
  return key;
}

}  // namespace redscope::traced
