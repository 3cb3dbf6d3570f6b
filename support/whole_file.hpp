#pragma once

#include <string>
#include <string_view>

namespace redscope {

/// Writes a file whole or not at all: an older one is replaced only once the new one is on disk.
void write_whole_file(const std::string& path, std::string_view contents);

/// Throws the UserError now that writing `path` would throw after the work is done.
void require_writable(const std::string& path);

}  // namespace redscope
