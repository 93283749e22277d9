#pragma once

#include <string>
#include <vector>

#include "hone/inspection.hpp"
#include "hone/service.hpp"
#include "tools/cli/formats/problem.hpp"
#include "tools/cli/output/diagnosis.hpp"
#include "tools/cli/replay/replay_run.hpp"

// What --json prints: one object with `schema`, on one line.
namespace hone::cli {

[[nodiscard]] std::string inspection_json(const Inspection& inspection,
                                          const InspectOptions& options);
[[nodiscard]] std::string kernels_json(const std::string& source,
                                       const std::vector<std::string>& kernels);
[[nodiscard]] std::string diagnosis_json(const Diagnosis& diagnosis);
[[nodiscard]] std::string cache_list_json(const std::vector<CacheEntry>& entries,
                                          const std::vector<CacheEntry>& untuned,
                                          const std::vector<std::string>& directories);
[[nodiscard]] std::string cache_show_json(const std::vector<CacheEntry>& entries,
                                          const std::vector<WrittenWinner>& written = {});
[[nodiscard]] std::string cleared_json(const Cleared& cleared);
[[nodiscard]] std::string moved_json(std::size_t choices, const std::string& path);
[[nodiscard]] std::string stats_json(const std::vector<ProgramStats>& programs);
[[nodiscard]] std::string replay_json(const RecordedSpace& space, const Replay& run,
                                      std::int64_t seed);
/// `count` is that of its configurations. `baseline` is not read if there are none.
[[nodiscard]] std::string problem_json(const Problem& problem, std::uint64_t count,
                                       const expr::List& baseline);

/// `object` with an `error` field. It may be empty.
[[nodiscard]] std::string with_error(const std::string& object, const std::string& message);

}  // namespace hone::cli
