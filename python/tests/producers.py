"""Arrays of other frameworks, each of which shows a hone.Buffer through one protocol."""

import ctypes
import types

CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("place", ctypes.c_int32),
        ("device", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class Managed(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", Tensor),
    )


def capsule(structure, name):
    make = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
    return make(("PyCapsule_New", ctypes.pythonapi))(ctypes.addressof(structure), name, None)


def address_of(buffer):
    return buffer.__cuda_array_interface__["data"][0]


class Interface:
    """`changes` replace entries of the buffer's own __cuda_array_interface__."""

    def __init__(self, buffer, **changes):
        self.buffer = buffer
        self.__cuda_array_interface__ = buffer.__cuda_array_interface__ | changes


class DLPack:
    def __init__(
        self, buffer, *, first=0, count=None, step=1, device=0, read_only=False, code=None
    ):
        self.buffer = buffer
        self.streams = []
        dtype = buffer.dtype
        self.sizes = (ctypes.c_int64 * 1)(buffer.shape[0] if count is None else count)
        self.steps = (ctypes.c_int64 * 1)(step)
        kind = (CODES[dtype.kind] if code is None else code, 8 * dtype.itemsize, 1)
        offset = first * dtype.itemsize
        tensor = Tensor(address_of(buffer), 2, device, 1, *kind, self.sizes, self.steps, offset)
        self.managed = Managed((1, 1), None, None, read_only, tensor)

    def __dlpack_device__(self):
        return 2, self.managed.tensor.device

    def __dlpack__(self, *, stream=None, max_version=None):
        self.streams.append(stream)
        return capsule(self.managed, b"dltensor_versioned")


Describe = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.POINTER(Tensor))
CurrentStream = ctypes.PYFUNCTYPE(
    ctypes.c_int, ctypes.c_int32, ctypes.c_int32, ctypes.POINTER(ctypes.c_void_p)
)


class Table(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("unused", ctypes.c_void_p * 4),
        ("describe", Describe),
        ("current_stream", CurrentStream),
    )


def _describe(array, tensor):
    tensor[0] = array.managed.tensor
    return 0


def _current_stream(_place, _device, stream):
    stream[0] = Exchanged.current_stream
    return 0


TABLE_NAME = b"dlpack_exchange_api"  # the capsule keeps no copy
TABLE = Table((1, 3), describe=Describe(_describe), current_stream=CurrentStream(_current_stream))


class Exchanged(DLPack):
    """As a tensor of PyTorch, with DLPack's table of C functions."""

    current_stream = None
    __dlpack_c_exchange_api__ = capsule(TABLE, TABLE_NAME)


def fake_cupy(stream):
    """A module with all that hone uses of CuPy."""

    class Array:
        def __init__(self, buffer):
            self.buffer = buffer
            self.data = types.SimpleNamespace(ptr=address_of(buffer), device_id=0)
            self.dtype = buffer.dtype
            self.nbytes, self.size = buffer.read().nbytes, buffer.read().size
            self._c_contiguous = True

    current = types.SimpleNamespace(ptr=stream)
    cuda = types.SimpleNamespace(get_current_stream=lambda: current)
    return types.SimpleNamespace(ndarray=Array, cuda=cuda)


def fake_torch(stream):
    """A module with all that hone uses of a PyTorch that lacks DLPack's table."""

    class Float32:
        itemsize = 4

        def __str__(self):
            return "torch.float32"

    class Tensor:
        is_cuda, layout, device, dtype = True, "strided", "cuda:0", Float32()

        def __init__(self, buffer, **changes):
            self.buffer, self.nbytes = buffer, buffer.read().nbytes
            answers = {"data_ptr": address_of(buffer), "is_contiguous": True, "element_size": 4}
            answers |= dict.fromkeys(["is_conj", "is_neg", "get_device", "storage_offset"], 0)
            for name, answer in (answers | changes).items():
                setattr(self, name, (lambda given=answer: given) if name in answers else answer)

    native = types.SimpleNamespace(
        _cuda_getDevice=lambda: 0, _cuda_getCurrentRawStream=lambda device: stream
    )
    cuda = types.SimpleNamespace(is_initialized=lambda: True)
    return types.SimpleNamespace(Tensor=Tensor, strided="strided", cuda=cuda, _C=native)


def new_stream():
    create, stream = ctypes.c_void_p(), ctypes.c_void_p()
    find = ctypes.CDLL("libcuda.so.1").cuGetProcAddress_v2
    assert find(b"cuStreamCreate", ctypes.byref(create), 2000, ctypes.c_uint64(1), None) == 0
    assert ctypes.CFUNCTYPE(ctypes.c_int)(create.value)(ctypes.byref(stream), 1) == 0
    return stream.value
