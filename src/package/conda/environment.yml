name: pagoda
channels: [conda-forge, nodefaults]
dependencies: [cxx-compiler, cmake, ninja, libflint>=3, libz3, gmp, libboost-headers, cli11, nlohmann_json, fmt,
               pugixml, libutf8proc, xxhash, openssl, doctest]
