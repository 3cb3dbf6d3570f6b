#pragma once

#include <string>

namespace redscope {

/// A program's exit status.
enum class Status {
  fine = 0,
  finding = 1,  ///< runs differ, a library defect, fewer digits than --min-digits
  bad_usage = 2,
  inconclusive = 3,
};

/// What a result comes to. Each kind of result has one `verdict_of`, which gives both the words and
/// the status, so that the two cannot disagree.
struct Verdict {
  Status status = Status::fine;
  std::string text = {};
  std::string advice = {};   ///< a command to run next
  std::string details = {};  ///< lesser findings, which a report gives after its figures
};

}  // namespace redscope
