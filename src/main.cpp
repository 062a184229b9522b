#include "cli/commands.hpp"

int main(int argc, char** argv) { return pagoda::cli::run(argc, argv); }
