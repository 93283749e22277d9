#pragma once

using Number = NUMBER;
