#include "analysis/trace/statement.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <filesystem>
#include <sstream>

#include "support/user_error.hpp"

namespace redscope::traced {
namespace {

using Code = Operation::Code;

std::vector<std::string> parts_of(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

Operation operation_for(std::string word, bool has_two_values) {
  static const std::map<std::string, Code> kCodes{
      {"+", Code::add},         {"-", Code::subtract},   {"*", Code::multiply},
      {"/", Code::divide},      {"min", Code::least},    {"max", Code::greatest},
      {"neg", Code::negate},    {"abs", Code::absolute}, {"sqrt", Code::root},
      {"narrow", Code::narrow}, {"@pow", Code::power},   {"copysign", Code::copy_sign}};
  static const std::map<std::string, double (*)(double)> kRoutines{
      {"@exp", std::exp},   {"@log", std::log},     {"@log10", std::log10},
      {"@sin", std::sin},   {"@cos", std::cos},     {"@tan", std::tan},
      {"@asin", std::asin}, {"@acos", std::acos},   {"@atan", std::atan},
      {"@tanh", std::tanh}, {"@erf", std::erf},     {"@erfc", std::erfc},
      {"@rint", std::rint}, {"@round", std::round}, {"@floor", std::floor},
      {"@ceil", std::ceil}, {"@trunc", std::trunc}, {"@nearbyint", std::nearbyint}};
  if (word[0] == '=') return {.constant = std::strtod(word.c_str() + 1, nullptr)};
  if (std::isdigit(word[0]) != 0)
    return {.code = Code::operand, .operand = static_cast<std::uint32_t>(std::stoul(word))};
  Operation operation{has_two_values ? Code::other_of_two : Code::other_of_one,
                      word.ends_with(".f")};
  if (operation.is_float) word.resize(word.size() - 2);
  if (kCodes.contains(word)) operation.code = kCodes.at(word);
  if (kRoutines.contains(word)) operation.routine = kRoutines.at(word);
  return operation;
}

void read_formula(const std::string& code, Statement& statement) {
  std::size_t depth = 0;
  for (const std::string& word : parts_of(code, ' ')) {
    const Operation& step = statement.formula.emplace_back(operation_for(word, depth > 1));
    depth += step.code <= Code::constant ? 1 : 0;
    depth -= step.code > Code::constant && step.code < Code::negate ? 1 : 0;
    statement.narrows |= step.code == Code::narrow;
    statement.only_gathers &= step.code <= Code::subtract || step.code == Code::least ||
                              step.code == Code::greatest || step.code == Code::narrow;
  }
}

}  // namespace

std::uint32_t Statements::variable(const Statement& statement, const std::string& name) {
  const auto next = static_cast<std::uint32_t>(variables());
  return variables_.try_emplace({statement.function, name}, next).first->second;
}

bool Statement::shares_line_with(const Statement& other) const {
  return line == other.line &&
         std::filesystem::path(file).filename() == std::filesystem::path(other.file).filename();
}

const Statement& Statements::take(const std::string& line) {
  const auto [known, is_new] = by_key_.try_emplace(key_of(line), all_.size());
  if (!is_new) return all_[known->second];
  const std::vector<std::string> fields = parts_of(line + "\t", '\t');
  if (fields.size() < kFirstOperand || fields[kKindAndType].size() != 2)
    throw UserError("the trace is damaged; rebuild the program with this redscope");
  Statement& statement = all_.emplace_back();
  statement.number = known->second;
  statement.key = known->first;
  statement.kind = static_cast<StatementKind>(line[0]);
  statement.is_float = line[1] == 'f';
  statement.folder = fields[kFolder];
  statement.file = fields[kFile];
  statement.line = std::stoull(fields[kLine]);
  statement.function = fields[kFunction];
  statement.running = std::stoi(fields[kRunning]);
  statement.indices = parts_of(fields[kIndices], ' ');
  if (fields[kTarget][0] == 'v' && fields[kTarget].size() > 1)
    statement.variable = variable(statement, fields[kTarget].substr(1));
  statement.first_index = 2;
  for (const std::string& field : std::span(fields).subspan(kFirstOperand)) {
    Operand& operand = statement.operands.emplace_back(
        Operand{static_cast<Operand::Source>(field[0]), field[1] == 'f', field.substr(2),
                statement.first_index});
    statement.first_index += operand.source == Operand::Source::memory ? 2 : 1;
    if (operand.source == Operand::Source::variable)
      operand.variable = variable(statement, operand.name);
    if (operand.name.starts_with('#')) operand.name.clear();
  }
  read_formula(fields[kCode], statement);
  return statement;
}

double value_of(std::uint64_t bits, bool is_float) {
  return is_float ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                  : std::bit_cast<double>(bits);
}

bool is_distinctive(std::uint64_t bits, bool is_float) {
  return (bits & (is_float ? 0xfff : 0xff'ffff'ffff)) != 0;
}

}  // namespace redscope::traced
