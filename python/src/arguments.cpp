#include "arguments.hpp"

#include "cuda/driver.hpp"
#include "exchange.hpp"

namespace hone::python {
namespace {

/// Python finds an interned name without hashing it.
struct Names {
  nb::handle address = PyUnicode_InternFromString("address");
  nb::handle array = PyUnicode_InternFromString("array");
  nb::handle stream_of = PyUnicode_InternFromString("stream_of");
  nb::handle c_contiguous = PyUnicode_InternFromString("_c_contiguous");
  nb::handle data = PyUnicode_InternFromString("data");
  nb::handle device_id = PyUnicode_InternFromString("device_id");
  nb::handle dtype = PyUnicode_InternFromString("dtype");
  nb::handle ptr = PyUnicode_InternFromString("ptr");
  nb::handle size = PyUnicode_InternFromString("size");
};

const Names& names() {
  static const Names interned;
  return interned;
}

/// Nothing unless it is a plain int or float that the parameter holds as it stands.
std::optional<Argument> as_plain_number(nb::handle value, const Parameter& parameter) {
  if (PyFloat_CheckExact(value.ptr()) != 0 && parameter.kind == TypeKind::floating) {
    return PyFloat_AS_DOUBLE(value.ptr());
  }
  const bool is_signed = parameter.kind == TypeKind::signed_integer;
  if (PyLong_CheckExact(value.ptr()) == 0 || parameter.size > 8 ||
      (!is_signed && parameter.kind != TypeKind::unsigned_integer)) {
    return std::nullopt;
  }
  int overflow = 0;
  const std::int64_t number = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  const std::int64_t above = number >> (8 * parameter.size - 1);
  const bool fits = above == 0 || above == (is_signed ? -1 : 1);
  return overflow == 0 && fits ? std::optional<Argument>(number) : std::nullopt;
}

/// A thread that has no context yet gets the primary one of `wanted`.
int current_device_or(int wanted) {
  const cuda::Driver& api = cuda::driver();
  CUcontext context = nullptr;
  CUdevice device = wanted;
  cuda::check(api.context_current(&context), "find the current context");
  if (context != nullptr) {
    cuda::check(api.context_device(&device), "find the current GPU");
  } else {
    cuda::check(api.primary_retain(&context, device), "make a context");
    cuda::check(api.context_set(context), "enter the context");
  }
  return device;
}

}  // namespace

Arguments::Arguments(const Takes& takes, const nb::tuple& values, std::optional<Stream> stream)
    : takes_(takes), stream_(stream) {
  if (values.size() > takes.parameters.size()) {
    takes.converter.attr("refuse_count")(values.size());
  }
  list_.reserve(values.size());
  for (const nb::handle value : values) {
    list_.push_back(convert(list_.size(), value));
  }
  if (!stream_) {
    stream_ = as_stream(takes.converter.attr("stream_of")(nb::none()));
  }
}

void Arguments::make_ready_for(Stream other) const {
  if (needs_stream_ && other != *stream_) {
    cuda::check(cuda::driver().stream_synchronize(*stream_), "wait for an array's stream");
  }
}

Argument Arguments::convert(std::size_t index, nb::handle value) {
  const Parameter& parameter = takes_.parameters[index];
  if (parameter.kind == TypeKind::pointer) {
    return value.is_none() ? Argument(nullptr) : convert_array(index, value);
  }
  if (const auto number = as_plain_number(value, parameter)) {
    return *number;
  }
  if (const nb::object fit = takes_.fits[index]; value.type().is(PyTuple_GET_ITEM(fit.ptr(), 0))) {
    const nb::object plain =
        parameter.kind == TypeKind::floating ? nb::object(nb::float_(value)) : nb::int_(value);
    if (const auto number = as_plain_number(plain, parameter)) {
      return *number;
    }
  }
  nb::object converted = takes_.converter.attr("value")(index, value);
  if (nb::isinstance<nb::float_>(converted)) {
    return nb::cast<double>(converted);
  }
  const auto bytes = nb::borrow<nb::bytes>(kept_.emplace_back(std::move(converted)));
  return Argument::bytes(bytes.data(), bytes.size());
}

Argument Arguments::convert_array(std::size_t index, nb::handle value) {
  if (const Exchange* const exchange = Exchange::of(value)) {
    const auto tensor = exchange->tensor(value);
    if (const auto array =
            tensor ? as_plain_array(*tensor, takes_.parameters[index]) : std::nullopt) {
      note_device(index, tensor->device.device_id);
      stream_ = stream_ ? *stream_ : exchange->stream(device_);
      return *array;
    }
  }
  if (const auto array = as_known_cupy_array(index, value)) {
    return *array;
  }
  if (const nb::object address = takes_.converter.attr(names().address)(index, value);
      !address.is_none()) {
    return reinterpret_cast<void*>(nb::cast<std::uintptr_t>(address));
  }
  stream_ = stream_ ? *stream_ : as_stream(takes_.converter.attr(names().stream_of)(value));
  const auto stream = reinterpret_cast<std::uintptr_t>(*stream_);
  const auto array = nb::borrow<nb::tuple>(
      kept_.emplace_back(takes_.converter.attr(names().array)(index, value, stream)));
  note_device(index, nb::cast<int>(array[2]));
  needs_stream_ = needs_stream_ || !array[5].is_none();
  // Its elements have been checked.
  return Argument::array(reinterpret_cast<void*>(nb::cast<std::uintptr_t>(array[0])), {},
                         nb::cast<std::size_t>(array[1]));
}

std::optional<Argument> Arguments::as_known_cupy_array(std::size_t index, nb::handle value) {
  const Names& name = names();
  const nb::object fit = takes_.fits[index];
  const auto part = [&](int i) { return nb::handle(PyTuple_GET_ITEM(fit.ptr(), i)); };
  if (!value.type().is(part(0)) || !value.attr(name.dtype).is(part(1)) ||
      !value.attr(name.c_contiguous).is(Py_True)) {
    return std::nullopt;
  }
  const nb::object data = value.attr(name.data);
  note_device(index, nb::cast<int>(data.attr(name.device_id)));
  stream_ = stream_ ? *stream_ : as_stream(part(3)().attr(name.ptr));
  return Argument::array(
      reinterpret_cast<void*>(nb::cast<std::uintptr_t>(data.attr(name.ptr))), {},
      nb::cast<std::size_t>(value.attr(name.size)) * nb::cast<std::size_t>(part(2)));
}

void Arguments::note_device(std::size_t index, int device) {
  if (device < 0 || device == device_) {
    return;
  }
  device_ = device_ >= 0 ? device_ : current_device_or(device);
  if (device != device_) {
    takes_.converter.attr("refuse_device")(index, device, device_);
  }
}

}  // namespace hone::python
