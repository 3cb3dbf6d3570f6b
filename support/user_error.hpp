#pragma once

#include <stdexcept>

namespace redscope {

/// Bad usage or input. The message names the cause and the remedy; a program exits with status 2.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace redscope
