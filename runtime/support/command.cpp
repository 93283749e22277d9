#include "support/command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

#include "support/io/files.hpp"
#include "support/settings.hpp"
#include "support/text.hpp"

namespace hone {

std::vector<char*> terminated_list(std::vector<std::string>& texts) {
  std::vector<char*> list;
  list.reserve(texts.size() + 1);
  for (std::string& text : texts) {
    list.push_back(text.data());
  }
  list.push_back(nullptr);
  return list;
}

CommandResult run_command(std::vector<std::string> arguments,
                          const std::filesystem::path& directory) {
  const std::string output = directory / "hone-output";
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&files, directory.c_str());
  auto variables = environment();
  std::erase_if(variables, [](const std::string& entry) { return entry.starts_with("TMPDIR="); });
  variables.emplace_back("TMPDIR=.");
  pid_t pid = 0;
  errno = posix_spawnp(&pid, arguments[0].c_str(), &files, nullptr,
                       terminated_list(arguments).data(), terminated_list(variables).data());
  const std::string failure = errno != 0 ? system_error_text() : "";
  posix_spawn_file_actions_destroy(&files);
  if (!failure.empty()) {
    return {false, cat("cannot start ", arguments[0], ": ", failure)};
  }
  int status = -1;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  return {status == 0, read_file(output).value_or("")};
}

}  // namespace hone
