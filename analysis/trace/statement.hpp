#pragma once

#include <array>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/trace/trace_format.hpp"

namespace redscope::traced {

struct Operand {
  enum class Source : char { memory = 'm', variable = 'v', call = 'c', integer = 'i' };

  Source source = Source::memory;
  bool is_float = false;
  std::string name;
  std::uint32_t word = 0;      ///< where an event has its bits
  std::uint32_t variable = 0;  ///< the same for all mentions in its function
};

/// A step of a formula in postfix.
struct Operation {
  enum class Code {
    operand,
    constant,
    add,
    subtract,
    multiply,
    divide,
    least,
    greatest,
    copy_sign,
    power,
    other_of_two,
    negate,
    absolute,
    root,
    narrow,
    other_of_one,
  };

  Code code = Code::constant;
  bool is_float = false;
  std::uint32_t operand = 0;
  double constant = 0;
  double (*routine)(double) = nullptr;  ///< of `other_of_one`, if it is known
};

/// A floating-point statement of the program, as the plugin has described it.
struct Statement {
  std::uint32_t number = 0;  ///< in the table
  std::uint64_t key = 0;
  StatementKind kind = StatementKind::computes;
  bool is_float = false;
  std::string folder;  ///< in which it was compiled
  std::string file;
  std::uint64_t line = 0;
  std::string function;
  std::vector<Operation> formula;
  std::vector<Operand> operands;
  std::vector<std::string> indices;
  std::uint32_t first_index = 0;  ///< among an event's words
  std::uint32_t variable = 0;     ///< that it sets; 0 if it writes to memory
  int running = -1;               ///< the operand that is the old value of a sum or an extreme
  bool only_gathers = true;       ///< it has no operations but those of sums and extremes
  bool narrows = false;

  [[nodiscard]] std::size_t words() const { return first_index + indices.size(); }

  [[nodiscard]] bool moves_value() const {
    return kind == StatementKind::copies || kind == StatementKind::receives ||
           kind == StatementKind::contributes;
  }
  [[nodiscard]] bool is_reduction() const {
    return kind == StatementKind::gets_sum || kind == StatementKind::gets_extreme;
  }
  /// Whether both stand on one line of one file, whatever folders their builds had.
  [[nodiscard]] bool shares_line_with(const Statement& other) const;

  /// Whether its events are looked for in the other run.
  [[nodiscard]] bool is_compared() const {
    return kind == StatementKind::computes || kind == StatementKind::prints || is_reduction();
  }
};

/// The statements of all processes of both runs.
class Statements {
 public:
  /// Throws a UserError for a line that the plugin would not have written.
  const Statement& take(const std::string& line);

  [[nodiscard]] const Statement& operator[](std::size_t number) const { return all_[number]; }
  [[nodiscard]] std::size_t size() const { return all_.size(); }
  [[nodiscard]] std::size_t variables() const { return variables_.size() + 1; }

 private:
  std::uint32_t variable(const Statement& statement, const std::string& name);

  std::deque<Statement> all_;
  std::unordered_map<std::uint64_t, std::uint32_t> by_key_;
  std::map<std::pair<std::string, std::string>, std::uint32_t> variables_;
};

double value_of(std::uint64_t bits, bool is_float);

/// Whether the value has too many digits to turn up by chance, as 0, 2 and 1.5 do.
bool is_distinctive(std::uint64_t bits, bool is_float);

}  // namespace redscope::traced
