#include "standin/host/fiber.hpp"

#include <sys/mman.h>
#include <ucontext.h>

#include <cstddef>
#include <new>

namespace standin {
namespace {

constexpr std::size_t stack_bytes = std::size_t{256} << 10U;

// The two builtins may not be used in one function.
[[noreturn, gnu::noinline]] void jump(void** buffer) { __builtin_longjmp(buffer, 1); }

}  // namespace

[[gnu::noinline]] void Fiber::start(void (*body)()) {
  if (stack_ == nullptr) {
    void* const stack = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) {
      throw std::bad_alloc();
    }
    stack_ = stack;
  }
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {.ss_sp = stack_, .ss_size = stack_bytes};
  context.uc_link = nullptr;
  makecontext(&context, body, 0);
  started_ = true;
  setcontext(&context);
}

void Fiber::resume(void (*body)()) {
  if (__builtin_setjmp(caller_.data()) == 0) {
    if (!started_) {
      start(body);
    }
    jump(own_.data());
  }
}

void Fiber::suspend() {
  if (__builtin_setjmp(own_.data()) == 0) {
    jump(caller_.data());
  }
}

}  // namespace standin
