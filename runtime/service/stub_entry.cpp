#include "hone/export.hpp"
#include "interpose/interposer.hpp"

extern "C" HONE_API const HoneInterposer* hone_interposer_v2() { return &hone::interposer(); }
