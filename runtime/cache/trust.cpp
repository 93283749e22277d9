#include "cache/trust.hpp"

#include <grp.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <string_view>
#include <vector>

namespace hone {
namespace {

/// Many systems give each user a group of the same name, and a umask that lets that group write.
bool is_private_group(gid_t id, uid_t owner) {
  constexpr std::size_t room = 1U << 14U;
  std::vector<char> text(2 * room);
  passwd user{};
  group members{};
  passwd* found_user = nullptr;
  group* found_group = nullptr;
  getpwuid_r(owner, &user, text.data(), room, &found_user);
  getgrgid_r(id, &members, text.data() + room, room, &found_group);
  return found_user != nullptr && found_group != nullptr && user.pw_gid == id &&
         std::string_view(user.pw_name) == members.gr_name && members.gr_mem[0] == nullptr;
}

constexpr const char* access_list = "system.posix_acl_access";

std::string judge(const struct stat& status, bool has_access_list, bool may_be_anothers) {
  if ((status.st_mode & S_IWOTH) != 0) {
    return "anyone can write to it";
  }
  // With a list, the group's bits are the most that any of its entries grants.
  if ((status.st_mode & S_IWGRP) != 0 &&
      (has_access_list || !is_private_group(status.st_gid, status.st_uid))) {
    return has_access_list ? "its access list may let others write to it"
                           : "its group can write to it";
  }
  const bool is_anothers = status.st_uid != geteuid() && status.st_uid != 0;
  return is_anothers && !may_be_anothers ? "it belongs to another user" : "";
}

}  // namespace

std::string other_writers(const std::filesystem::path& path, bool may_be_anothers) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) {
    return {};
  }
  return judge(
      status,
      (status.st_mode & S_IWGRP) != 0 && getxattr(path.c_str(), access_list, nullptr, 0) > 0,
      may_be_anothers);
}

std::string other_writers(const Descriptor& file, bool may_be_anothers) {
  struct stat status {};
  if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return "it is no plain file";
  }
  return judge(
      status, (status.st_mode & S_IWGRP) != 0 && fgetxattr(file.get(), access_list, nullptr, 0) > 0,
      may_be_anothers);
}

bool is_in_a_public_place(const std::filesystem::path& directory) {
  struct stat status {};
  return stat((directory / "..").c_str(), &status) == 0 && (status.st_mode & S_IWOTH) != 0;
}

}  // namespace hone
