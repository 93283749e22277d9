typedef struct _IO_FILE FILE;

#define EOF (-1)

namespace std {
using ::printf;
}  // namespace std
