#include "analysis/verdict/fused_code.hpp"

#include <elf.h>
#include <unistd.h>

#include <cstring>
#include <string_view>

#include "support/files.hpp"

namespace redscope {
namespace {

/// A VEX prefix for the map 0F 38 with an implied 66, and then an opcode from 98 to BF that is one
/// of vfmadd and its kin.
bool starts_fused(const unsigned char* code) {
  return code[0] == 0xC4 && (code[1] & 0x1F) == 2 && (code[2] & 3) == 1 && code[3] >= 0x98 &&
         code[3] <= 0xBF && (code[3] & 0xF) >= 8;
}

template <class Header>
bool read_header(std::string_view bytes, std::size_t offset, Header& header) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof header) return false;
  std::memcpy(&header, bytes.data() + offset, sizeof header);
  return true;
}

}  // namespace

std::optional<bool> has_fused_code(const std::string& program) {
  if (access(program.c_str(), R_OK) != 0) return std::nullopt;
  const std::string bytes = contents_of(program);
  Elf64_Ehdr file{};
  if (!bytes.starts_with(ELFMAG) || !read_header(bytes, 0, file) || file.e_machine != EM_X86_64)
    return std::nullopt;
  std::size_t code_bytes = 0;
  std::size_t matches = 0;
  for (std::size_t i = 0; i < file.e_phnum; ++i) {
    Elf64_Phdr part{};
    if (!read_header(bytes, file.e_phoff + i * sizeof part, part) || part.p_offset > bytes.size())
      return std::nullopt;
    if (part.p_type != PT_LOAD || (part.p_flags & PF_X) == 0) continue;
    const std::string_view code = std::string_view(bytes).substr(part.p_offset, part.p_filesz);
    code_bytes += code.size();
    for (std::size_t at = 0; at + 4 <= code.size(); ++at)
      matches += starts_fused(reinterpret_cast<const unsigned char*>(&code[at])) ? 1 : 0;
  }
  // The code is not decoded, and random bytes would match once in 350,000.
  constexpr std::size_t kBytesPerChanceMatch = 35'000;
  return matches > code_bytes / kBytesPerChanceMatch;
}

}  // namespace redscope
