#include "cli/fixture.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <future>

#include "tools/cli/text.hpp"

namespace hone::test {

Json Exit::json() const {
  Json object = Json::parse(out, nullptr, false);
  EXPECT_TRUE(object.is_object() && object.value("schema", 0) == 1) << *this;
  return object;
}

std::ostream& operator<<(std::ostream& stream, const Exit& exit) {
  return stream << "status " << exit.status << "\nstdout:\n" << exit.out << "stderr:\n" << exit.err;
}

Exit CommandTest::hone(const std::string& words) const {
  const std::string line = "cd " + cli::shell_word(dir.path()) + " && " +
                           cli::shell_word(build_path("bin/hone")) + " >out 2>err " + words;
  const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(dir.path() / "out"),
          read_text(dir.path() / "err")};
}

Exit CommandTest::hone_on_terminal(const std::string& words) const {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) {
    throw std::runtime_error("cannot open a pseudo-terminal");
  }
  const std::string device = ptsname(terminal);
  // Reading ends when the last writer closes, so hold one open until the command is done.
  const int writer = open(device.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC);
  auto shown = std::async(std::launch::async, [terminal] {
    std::string text;
    std::array<char, 256> piece{};
    for (ssize_t size = 0; (size = read(terminal, piece.data(), piece.size())) > 0;) {
      text.append(piece.data(), size);
    }
    return text;
  });
  Exit exit = hone(words + " 2>" + device);
  close(writer);
  exit.err = shown.get();
  close(terminal);
  return exit;
}

}  // namespace hone::test
