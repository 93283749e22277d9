// The input is all that the other end of a channel writes before it closes.
#include <sys/socket.h>

#include <array>

#include "fuzz/seeds.hpp"
#include "ipc/channel.hpp"
#include "worker/protocol.hpp"

namespace hone::fuzz {
namespace {

using namespace protocol;

/// Less than a socket holds, so that one thread can write it all and then read it.
constexpr std::size_t max_stream = 1 << 15;

std::pair<Descriptor, Descriptor> socket_pair() {
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0, "sockets open");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::string frame_of(std::uint32_t kind, std::string_view payload) {
  auto [ours, theirs] = socket_pair();
  ipc::Channel(std::move(theirs)).send(kind, payload, {});
  std::string frame(max_stream, '\0');
  frame.resize(recv(ours.get(), frame.data(), frame.size(), MSG_WAITALL));
  return frame;
}

ipc::Channel channel_that_gives(std::string_view stream) {
  auto [ours, theirs] = socket_pair();
  require(write(theirs.get(), stream.data(), stream.size()) == std::ssize(stream),
          "the socket holds the stream");
  return ipc::Channel(std::move(ours));
}

template <class T>
bool decodes(std::string_view payload) {
  const auto value = unless_refused<Error>([&] { return decode<T>(payload); });
  if (value) {
    const std::string encoded = encode(*value);
    require(encode(decode<T>(encoded)) == encoded, "a message survives a second trip");
  }
  return value.has_value();
}

/// Which reply it is depends on the request, so it is read as each.
template <class... Types>
bool decodes_as_any(std::string_view payload) {
  return (static_cast<int>(decodes<Types>(payload)) + ...) != 0;
}

bool decodes(const ipc::Message& message) {
  // clang-format off
  switch (static_cast<Kind>(message.kind)) {
    case Kind::failure: return decodes<Failure>(message.payload);
    case Kind::load_compiler: return decodes<LoadCompiler>(message.payload);
    case Kind::describe: return decodes<Describe>(message.payload);
    case Kind::list_kernels: return decodes<ListKernels>(message.payload);
    case Kind::compile: return decodes<Compile>(message.payload);
    case Kind::assemble: return decodes<Assemble>(message.payload);
    case Kind::open_snapshot: return decodes<OpenSnapshot>(message.payload);
    case Kind::make_context: return decodes<MakeContext>(message.payload);
    case Kind::prepare: return decodes<Prepare>(message.payload);
    case Kind::try_batching: return decodes<TryBatching>(message.payload);
    case Kind::trial: return decodes<RunTrial>(message.payload);
    default: return decodes_as_any<bool, Toolchain, Signature, Texts, Build, Reference,
                                   Measurement>(message.payload);
  }
  // clang-format on
}

bool check_wire(std::string_view input) {
  std::string_view rest = input.substr(0, max_stream);
  const ipc::Channel channel = channel_that_gives(rest);
  bool has_decoded = false;
  while (const auto message =
             unless_refused<ipc::Disconnected>([&] { return channel.receive({}); })) {
    const std::string frame = frame_of(message->kind, message->payload);
    require(rest.starts_with(frame), "what is received is what was sent");
    rest.remove_prefix(frame.size());
    has_decoded = decodes(*message) || has_decoded;
  }
  // A change of length breaks a frame, so what is left gets a sound one.
  if (!rest.empty()) {
    const ipc::Message unframed{static_cast<unsigned char>(rest[0]), std::string(rest.substr(1))};
    has_decoded = decodes(unframed) || has_decoded;
  }
  return has_decoded;
}

Texts wire_seeds() {
  Texts texts;
  const auto add = [&](Kind kind, const auto& message) {
    texts.push_back(frame_of(static_cast<std::uint32_t>(kind), encode(message)));
    texts.push_back(static_cast<char>(kind) + encode(message));
  };
  const CompilerInput input{.source = {.files = {{"k.cu", "int n;"}}},
                            .recipe = {.kernel = "k", .wrapper = Wrapper{.folds = {{1, 4, 7}}}}};
  const Layout layout{.segments = {{4096, 4096}},
                      .views = {{.element = {{.count = 1, .size = 4}}}},
                      .values = {.arguments = {{1, 2}}}};
  add(Kind::failure, Failure{Failure::Type::driver, "no", 700});
  add(Kind::load_compiler, LoadCompiler{.driver_version = 13000});
  add(Kind::compile, Compile{input});
  add(Kind::assemble, Assemble{{.ptx = ".entry k() {}", .passes = {{"fold-block", {8, 4, 1}}}}});
  add(Kind::make_context, MakeContext{"uuid", layout.segments});
  add(Kind::open_snapshot, OpenSnapshot{"uuid", layout});
  add(Kind::trial, RunTrial{.build = sample_build(), .enough_us = 1.5});
  add(Kind::reply, sample_signature());
  add(Kind::reply, Measurement{.times_us = {1.25, 1e300}});
  texts.push_back(texts[0] + texts[2]);
  return texts;
}

}  // namespace

Target wire_target() { return {"wire", check_wire, wire_seeds, cbor_words()}; }

}  // namespace hone::fuzz
