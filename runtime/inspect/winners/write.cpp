#include "inspect/winners/write.hpp"

#include <filesystem>

#include "inspect/winners/statement.hpp"
#include "support/hash.hpp"
#include "support/io/output_file.hpp"
#include "support/text.hpp"

namespace hone {
namespace {

struct PlannedFile {
  std::string path;
  std::string data;
  FileKind kind;
};

/// Users edit these files, so the first line has a checksum of the rest.
PlannedFile planned_text(const std::string& path, const char* comment, const std::string& text) {
  const auto with_mark = [comment](std::string_view body) {
    return cat(comment, "Written by 'hone cache show --write', checksum ",
               hash_of(body).substr(0, 8), '\n', body);
  };
  const auto is_unedited = [with_mark](std::string_view old) {
    return old == with_mark(old.substr(old.find('\n') + 1));
  };
  return {path, with_mark(text), {"as 'hone cache show --write' left it", is_unedited}};
}

/// Its name comes from its content, so it takes the place only of itself.
PlannedFile planned_code(const std::string& path, const Build& build) {
  std::string data(as_text(build.image));
  if (build.is_ptx && data.ends_with('\0')) {
    data.pop_back();
  }
  return {path, data, {"this winner's code", [data](std::string_view old) {
                         return data.starts_with(old);
                       }}};
}

}  // namespace

std::vector<WrittenWinner> write_winners(const Cache& cache, const std::string& directory,
                                         const std::vector<std::string>& ids,
                                         const std::vector<std::string>& include_dirs) {
  if (directory.empty()) {
    throw Error("the name of the directory to write to is empty");
  }
  const auto within = [&](const std::string& name) {
    return (std::filesystem::path(directory) / name).string();
  };
  std::vector<WrittenWinner> written;
  std::vector<PlannedFile> files;
  for (const std::string& id : ids) {
    const std::vector<StoredWinner> winners = stored_winners(cache, id);
    for (const StoredWinner& winner : winners) {
      const SourceBuild build = source_build_of(winner, include_dirs);
      const WinnerFiles names(winner);
      const Report& report = winner.report;
      const WrittenWinner& paths = written.emplace_back(
          WrittenWinner{id, report.kernel, report.problem, report.guard, within(names.statement),
                        within(names.code), winner.variant.build.symbol,
                        build.obstacle.empty() ? within(names.source) : "", build.flags,
                        build.left_out, build.warnings});
      // The statement comes first, so that a failure leaves no code without its guard.
      files.push_back(
          planned_text(paths.statement, "", '\n' + statement_of(winner, build, winners.back())));
      files.push_back(planned_code(paths.code, winner.variant.build));
      if (!paths.source.empty()) {
        files.push_back(
            planned_text(paths.source, "// ",
                         cat("// It is right only with the flags, the guard and the launch in ",
                             names.statement, ".\n\n", build.text)));
      }
    }
  }
  if (std::error_code error; std::filesystem::create_directories(directory, error), error) {
    throw Error(cat("cannot make the directory ", directory, ": ", error.message()));
  }
  std::vector<OutputFile> outputs;
  outputs.reserve(files.size());
  for (const PlannedFile& file : files) {
    outputs.emplace_back(file.path, file.kind);
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    outputs[i].write(files[i].data);
  }
  return written;
}

}  // namespace hone
