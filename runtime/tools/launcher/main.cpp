#include <exception>
#include <iostream>

#include "tools/launcher/launcher.hpp"

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "hone-nvcc is a part of the hone command: run 'hone nvcc ARGUMENTS'\n";
    return 2;
  }
  try {
    return hone::launcher::launch({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "hone: " << error.what() << '\n';
    return 1;
  }
}
