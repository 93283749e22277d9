#include "ipc/channel.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

namespace hone::ipc {
namespace {

constexpr std::uint32_t magic = 0x656e6f68;
constexpr std::uint64_t max_payload = std::uint64_t{1} << 31;
constexpr std::size_t first_piece = std::size_t{1} << 20;

struct Header {
  std::uint32_t magic;
  std::uint32_t kind;
  std::uint64_t size;
};

/// One buffer, and room for one descriptor.
struct Envelope {
  Envelope(const char* data, std::size_t size) : buffer{const_cast<char*>(data), size} {
    header.msg_iov = &buffer;
    header.msg_iovlen = 1;
  }

  void open_control() {
    header.msg_control = control.data();
    header.msg_controllen = control.size();
  }

  iovec buffer;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{};
};

/// How many bytes a call that does not block has moved.
std::size_t progress(ssize_t result) {
  if (result == 0 || (result < 0 && errno != EAGAIN && errno != EINTR)) {
    throw Disconnected("the connection closed");
  }
  return result > 0 ? result : 0;
}

}  // namespace

void Channel::wait_for(short event, const Patience& patience) const {
  const double slice_ms = patience.cancel.stop_possible() ? 1e3 * cancel_period.count() : 60'000;
  for (pollfd watched{socket_.get(), event, 0};;) {
    const double left_ms = 1e3 * time_left(patience.deadline).count();
    if (poll(&watched, 1, static_cast<int>(std::clamp(left_ms + 1, 0.0, slice_ms))) > 0) {
      return;
    }
    if (left_ms <= 0 || patience.is_cancelled()) {
      throw TimedOut("no answer came in time");
    }
  }
}

void Channel::write(std::string_view data, const Patience& patience, int descriptor) const {
  while (!data.empty()) {
    Envelope envelope(data.data(), data.size());
    if (descriptor >= 0) {
      envelope.open_control();
      cmsghdr* const control = CMSG_FIRSTHDR(&envelope.header);
      *control = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
      std::memcpy(CMSG_DATA(control), &descriptor, sizeof descriptor);
    }
    wait_for(POLLOUT, patience);
    // Without MSG_NOSIGNAL a dead worker would raise SIGPIPE in the application.
    const std::size_t sent =
        progress(sendmsg(socket_.get(), &envelope.header, MSG_NOSIGNAL | MSG_DONTWAIT));
    data.remove_prefix(sent);
    descriptor = sent != 0 ? -1 : descriptor;
  }
}

void Channel::read(char* data, std::size_t size, const Patience& patience,
                   Descriptor& descriptor) const {
  for (std::size_t done = 0; done < size;) {
    Envelope envelope(data + done, size - done);
    envelope.open_control();
    wait_for(POLLIN, patience);
    const std::size_t got =
        progress(recvmsg(socket_.get(), &envelope.header, MSG_CMSG_CLOEXEC | MSG_DONTWAIT));
    if (const cmsghdr* control = got != 0 ? CMSG_FIRSTHDR(&envelope.header) : nullptr;
        control != nullptr && control->cmsg_type == SCM_RIGHTS) {
      int fd = -1;
      std::memcpy(&fd, CMSG_DATA(control), sizeof fd);
      descriptor = Descriptor(fd);
    }
    done += got;
  }
}

void Channel::send(std::uint32_t kind, std::string_view payload, const Patience& patience,
                   int descriptor) const {
  const Header header{magic, kind, payload.size()};
  std::string frame(reinterpret_cast<const char*>(&header), sizeof header);
  frame += payload;
  write(frame, patience, descriptor);
}

Message Channel::receive(const Patience& patience) const {
  Header header{};
  Message message;
  read(reinterpret_cast<char*>(&header), sizeof header, patience, message.descriptor);
  if (header.magic != magic || header.size > max_payload) {
    throw Disconnected("the other end does not speak hone's protocol");
  }
  message.kind = header.kind;
  // It grows as the bytes come, so that a garbled size cannot take gigabytes of the application's.
  for (std::size_t done = 0; done < header.size; done = message.payload.size()) {
    message.payload.resize(std::min(header.size, std::max(first_piece, 4 * done)));
    read(&message.payload[done], message.payload.size() - done, patience, message.descriptor);
  }
  return message;
}

void Channel::wait_for_close() const { wait_for(POLLRDHUP, {}); }

}  // namespace hone::ipc
