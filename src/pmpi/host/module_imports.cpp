#include "src/pmpi/host/module_imports.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <span>
#include <system_error>

namespace redscope::pmpi {

std::vector<LoadedModule> LoadedModule::all() {
  std::vector<LoadedModule> modules;
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* list) {
        static_cast<std::vector<LoadedModule>*>(list)->push_back(LoadedModule(*module));
        return 0;
      },
      &modules);
  return modules;
}

bool LoadedModule::holds(std::uint32_t segment_type, const void* address) const {
  const std::uintptr_t offset = std::bit_cast<std::uintptr_t>(address) - module_.dlpi_addr;
  return std::ranges::any_of(
      std::span(module_.dlpi_phdr, module_.dlpi_phnum), [&](const Elf64_Phdr& segment) {
        return segment.p_type == segment_type && offset - segment.p_vaddr < segment.p_memsz;
      });
}

/// 0 if there is none.
std::uintptr_t LoadedModule::dynamic_entry(std::int64_t tag) const {
  for (const Elf64_Phdr& segment : std::span(module_.dlpi_phdr, module_.dlpi_phnum)) {
    if (segment.p_type != PT_DYNAMIC) continue;
    const auto* entry = std::bit_cast<const Elf64_Dyn*>(module_.dlpi_addr + segment.p_vaddr);
    for (; entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
  }
  return 0;
}

std::vector<Import> LoadedModule::imports() const {
  // The dynamic linker makes these absolute, except where the section is read-only.
  const auto address = [&](std::int64_t tag) {
    const std::uintptr_t entry = dynamic_entry(tag);
    return entry < module_.dlpi_addr ? entry + module_.dlpi_addr : entry;
  };
  const auto* const symbols = std::bit_cast<const Elf64_Sym*>(address(DT_SYMTAB));
  const auto* const names = std::bit_cast<const char*>(address(DT_STRTAB));
  std::vector<Import> found;
  for (const auto& [table, bytes] : {std::pair(DT_JMPREL, DT_PLTRELSZ), {DT_RELA, DT_RELASZ}}) {
    for (const Elf64_Rela& relocation : std::span(std::bit_cast<const Elf64_Rela*>(address(table)),
                                                  dynamic_entry(bytes) / sizeof(Elf64_Rela))) {
      if (ELF64_R_SYM(relocation.r_info) == STN_UNDEF) continue;
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      found.push_back({names + symbol.st_name,
                       std::bit_cast<void**>(module_.dlpi_addr + relocation.r_offset),
                       symbol.st_shndx != SHN_UNDEF});
    }
  }
  return found;
}

void LoadedModule::rebind(const Import& import, void* function) const {
  const auto page_bytes = static_cast<std::size_t>(getpagesize());
  auto* const page =
      std::bit_cast<std::byte*>(std::bit_cast<std::uintptr_t>(import.slot) & ~(page_bytes - 1));
  // The dynamic linker seals only the pages that end within that segment.
  const bool is_sealed = holds(PT_GNU_RELRO, page + page_bytes - 1);
  if (mprotect(page, page_bytes, PROT_READ | PROT_WRITE) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot join another PMPI tool");
  *import.slot = function;
  if (is_sealed) mprotect(page, page_bytes, PROT_READ);
}

}  // namespace redscope::pmpi
