package:
  name: pagoda
  version: 0.1.1

source:
  path: ../../..

build:
  skip: not linux
  script:
    - cmake -B conda-build -G Ninja $CMAKE_ARGS -DCMAKE_UNITY_BUILD=ON -DPAGODA_TESTS=OFF
    - cmake --build conda-build --parallel $CPU_COUNT --target install

requirements:
  build: ["${{ compiler('c') }}", "${{ compiler('cxx') }}", cmake, ninja]
  host: [libflint >=3, libz3, gmp, libboost-headers, cli11, nlohmann_json, fmt, pugixml, libutf8proc, xxhash, openssl]
  run: [gcc]  # a large search compiles code for the spec at hand

tests:
  - script:
      - test -s $PREFIX/share/man/man1/pagoda.1
      - pagoda tile 6x6 --piece T-tetromino
      - pagoda verify $PREFIX/share/pagoda/specs/pentagon.pgd --proofs $PREFIX/share/pagoda/proofs

about:
  summary: Proves or refutes claims about games and puzzles
