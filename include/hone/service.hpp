#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "hone/export.hpp"
#include "hone/report.hpp"
#include "hone/settings.hpp"
#include "hone/stats.hpp"

namespace hone {
namespace detail {
class Engine;
}

/// One thing that hone needs of the machine.
struct Check {
  /// "driver", "gpu" (one for each), "worker", "nvrtc", "headers", "nvcc" or "cache".
  std::string name;
  bool ok = false;
  std::string found;   ///< what is there, or what went wrong
  std::string advice;  ///< what to do, if not ok
};

/// A choice in the cache.
struct CacheEntry {
  std::string id;
  std::string path;
  bool read_only = false;
  std::uint64_t bytes = 0;
  std::int64_t created = 0;  ///< seconds since 1970
  Report report;             ///< as it was when tuned
};

/// What Service::clear_cache removed.
struct Cleared {
  std::size_t choices = 0;
  std::uint64_t bytes = 0;
  std::size_t untuned = 0;  ///< records of kernels that could not be tuned
};

/// One variant that Service::write_winners has written.
struct WrittenWinner {
  std::string id;  ///< of its choice
  std::string kernel;
  std::string problem;
  std::string guard;      ///< as Report::guard; empty for the general winner
  std::string statement;  ///< the path of a text that says all that a launch must respect
  std::string code;       ///< the path of its cubin or PTX
  std::string symbol;     ///< in that
  std::string source;     ///< the path of a file for nvcc; empty if there can be none
  std::vector<std::string> nvcc_flags;    ///< for that file
  std::vector<std::string> only_in_code;  ///< its flags that nvcc does not reproduce
  std::vector<std::string> warnings;
};

/// The choices in a file of Service::export_cache, newest first, with the baselines of kernels that
/// could not be tuned. Throws Error.
[[nodiscard]] HONE_API std::vector<CacheEntry> entries_in_export(const std::string& path);

/// Owns settings, cache, workers and the log. Copies share them; all methods are thread-safe.
class HONE_API Service {
 public:
  /// Reads the HONE_ variables, once. Throws SettingError.
  explicit Service(Settings settings = {});

  /// The Service of programs that name none.
  [[nodiscard]] static Service shared();

  /// The settings in force, with the variables and defaults applied.
  [[nodiscard]] const Settings& settings() const noexcept;

  /// Looks for all that hone needs. What is missing is a Check, not an exception.
  [[nodiscard]] std::vector<Check> diagnose() const;

  /// Newest first. Damaged files are left out.
  [[nodiscard]] std::vector<CacheEntry> cache_entries() const;

  /// Likewise, the records of kernels that could not be tuned, which keep later runs from trying.
  [[nodiscard]] std::vector<CacheEntry> untuned_entries() const;

  /// What the cache has recorded of each program, the most recently run first. Needs no GPU.
  [[nodiscard]] std::vector<ProgramStats> stats() const;

  /// Removes the choice or the untuned record with that id from the writable cache; false if there
  /// was neither. Throws Error if it cannot.
  bool remove_from_cache(const std::string& id) const;

  /// Removes all that hone wrote to the writable cache, and nothing else. Throws Error if
  /// something stayed.
  Cleared clear_cache() const;

  /// Writes the choices with those ids, or else all, to one file with their code. Returns how many.
  /// Throws Error for an id that the cache lacks, if it has no choice at all, if a layer cannot
  /// be read, or if `path` holds anything but an export. A failure leaves that file as it was.
  std::size_t export_cache(const std::string& path, const std::vector<std::string>& ids = {}) const;

  /// Puts an export's choices into the writable cache, in place of any with the same ids. Returns
  /// how many. Throws Error for a damaged file, before it writes anything.
  std::size_t import_cache(const std::string& path) const;

  /// Writes the winners of those choices into a directory, for programs that do not use hone.
  /// `include_dirs` are where their sources' headers lie. Throws Error, before it writes anything,
  /// for an id that has no winner or for a file in the way that hone did not write.
  std::vector<WrittenWinner> write_winners(const std::string& directory,
                                           const std::vector<std::string>& ids,
                                           const std::vector<std::string>& include_dirs = {}) const;

 private:
  friend class Program;
  std::shared_ptr<detail::Engine> state_;
};

}  // namespace hone
