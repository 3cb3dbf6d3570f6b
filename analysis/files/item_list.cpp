#include "analysis/files/item_list.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace redscope {
namespace {

/// `wanted` is a glob or a name, of the variable, of its owner or of a group above it.
bool names_variable(std::string wanted, const std::string& name) {
  if (wanted.size() > 1 && wanted.starts_with('/') && !name.starts_with('/')) wanted.erase(0, 1);
  const std::string owner = name.substr(0, name.find('@'));
  return wanted == name || wanted == owner || fnmatch(wanted.c_str(), name.c_str(), 0) == 0 ||
         fnmatch(wanted.c_str(), owner.c_str(), FNM_LEADING_DIR) == 0;
}

}  // namespace

bool ItemList::start_file(const std::string& name) {
  file_ = name;
  if (name.empty() || !ignored_.is_any_in(name)) return true;
  leave_out("");
  return false;
}

bool ItemList::takes(const std::string& name) {
  bool is_wanted = rules().variables.empty();
  for (const std::string& wanted : rules().variables) {
    if (!names_variable(wanted, name)) continue;
    matched_.insert(wanted);
    is_wanted = true;
  }
  const auto excludes = [&](const std::string& unwanted) { return names_variable(unwanted, name); };
  if (is_wanted && !ignored_.is_any_in(name) && std::ranges::none_of(rules().excluded, excludes))
    return true;
  leave_out(name);
  return false;
}

void ItemList::leave_out(const std::string& name) {
  result_.left_out.push_back(ComparedItem{.file = file_, .name = name}.full_name());
}

ComparedItem& ItemList::add(ComparedItem::Kind kind, const std::string& name) {
  return result_.items.emplace_back(ComparedItem{kind, file_, name});
}

std::vector<std::string> ItemList::unmatched() const {
  std::vector<std::string> names = rules().variables;
  std::erase_if(names, [&](const std::string& name) { return matched_.contains(name); });
  return names;
}

}  // namespace redscope
