#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "analysis/observation/observations.hpp"

// A file to which a rank appends its sites and the calls of its trace's window as they are checked.
// It is a series of entries in 64-bit words: a length, a kind, and what that kind holds.
namespace redscope {

/// Comes first. `first` is the number of the window's first call.
void log_window(std::string& log, std::uint64_t first);

/// Comes before a site's first call, and again once the site is worse.
void log_site(std::string& log, const SiteSummary& site);

void log_call(std::string& log, std::uint64_t number, std::uint64_t number_at_site,
              const TracedCall& call);

/// Adds the logged calls to what their rank last saved. It stops at an entry that was cut short,
/// and throws a UserError for one that is damaged. Needs the default floating-point environment.
void add_logged_calls(Observations& seen, std::uint64_t rank, std::string_view log);

}  // namespace redscope
