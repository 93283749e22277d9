typedef decltype(nullptr) nullptr_t;

#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))

namespace std {
using ::ptrdiff_t;
using ::size_t;
}  // namespace std
