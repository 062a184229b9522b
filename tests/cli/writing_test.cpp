#include <doctest/doctest.h>

#include "session.hpp"

namespace pagoda::cli {
namespace {

// Types a line and a Tab into an interactive shell, and prints the line as it then stands.
constexpr const char* kTypist = R"zsh(zmodload zsh/zpty
case $1 in
  bash) zpty shell 'INPUTRC=/dev/null bash --norc --noprofile -i'; setup='source <(pagoda completion bash)' ;;
  zsh) mkdir -p functions; pagoda completion zsh > functions/_pagoda
       zpty shell 'zsh -f -i'; setup='bindkey -e; fpath=($PWD/functions $fpath); autoload compinit; compinit -u -D' ;;
esac
zpty -w shell "unset HISTFILE; $setup; echo RE''ADY"
zpty -r shell seen '*READY*'
for line in "${@:2}"; do
  zpty -w shell "$line"$'\t\C-a'"printf '%s|' >> typed "$'\C-e'"; echo >> typed; echo DO''NE"
  zpty -r shell seen '*DONE*'
done
zpty -d shell
cat typed; rm typed
)zsh";

}  // namespace

TEST_CASE("fmt replaces a file, and keeps its mode, its links and its line endings") {
  Session session;
  session.folder.write("in/a.pgd", "game  A\r\nvar x:bool\r\n");
  session.folder.write("in/broken.pgd", "game  B\nvar x:\nvar 3");
  REQUIRE(session.run("chmod 640 in/a.pgd; ln -s in/a.pgd link.pgd; pagoda fmt --check link.pgd heap.pgd") ==
          1);
  CHECK(session.output == "link.pgd:1: not formatted\n");
  CHECK(session.folder.read("in/a.pgd") == "game  A\r\nvar x:bool\r\n");
  CHECK(session.run("pagoda fmt in/broken.pgd link.pgd") == 2);
  CHECK(session.complains("broken.pgd:3:1"));
  CHECK(session.complains("broken.pgd:3:5"));
  CHECK(session.folder.read("in/broken.pgd") == "game  B\nvar x:\nvar 3");
  CHECK(session.folder.read("in/a.pgd") == "game A\r\nvar x: bool\r\n");
  CHECK(session.run("test -L link.pgd && pagoda fmt --check in/a.pgd && stat -c %a in/a.pgd && ls -A in") ==
        0);
  CHECK(session.output == "640\na.pgd\nbroken.pgd\n");
}

TEST_CASE("fmt is a filter with -") {
  Session session;
  CHECK(session.run("echo 'game  A' | pagoda fmt -") == 0);
  CHECK(session.output == "game A\n");
  CHECK(session.run("echo 'game  A' | pagoda fmt --check -") == 1);
  CHECK(session.run("echo 'game' | pagoda fmt -") == 2);
  CHECK(session.output.empty());
}

TEST_CASE("bash and zsh complete commands, flags, choices and specs") {
  Session session;
  session.folder.write("typist", kTypist);
  session.folder.write("two words.pgd", "");
  session.folder.write("two.txt", "");
  session.folder.write("sub/inner.pgd", "");
  for (const std::string shell : {"bash", "zsh"}) {
    CHECK(session.run(
              "TERM=dumb timeout 100 zsh -f typist " + shell +
              " 'pagoda ver' 'pagoda check --no-d' 'pagoda check --engine sm' 'pagoda graph --format=gr'"
              " 'pagoda fmt tw' 'pagoda explore sub/i' 'pagoda check --html two.' 'pagoda completion f'") ==
          0);
    CHECK(session.output ==
          "pagoda|verify|\npagoda|check|--no-discover|\npagoda|check|--engine|smt|\n"
          "pagoda|graph|--format=graphml|\npagoda|fmt|two words.pgd|\npagoda|explore|sub/inner.pgd|\n"
          "pagoda|check|--html|two.txt|\npagoda|completion|fish|\n");
  }
}

TEST_CASE("fish completes them too") {
  Session session;
  session.folder.write("two words.pgd", "");
  session.folder.write("two.txt", "");
  CHECK(session.run(R"(HOME=$PWD fish -c 'pagoda completion fish | source
    for line in ver "check --no-d" "check --engine sm" "fmt tw" "check --html two."; complete -C "pagoda $line"; end' | cut -f 1)") ==
        0);
  CHECK(session.output == "verify\n--no-discover\nsmt\ntwo words.pgd\ntwo.txt\n");
}

TEST_CASE("the manual page is sound roff, and has every flag of every command") {
  Session session;
  CHECK(session.run(R"(pagoda man | groff -man -ww -Tascii -P-cbou -rLL=200n > page
    for command in $(pagoda --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
      for flag in $(pagoda $command --help | grep -oE '^  (-.,)?--[a-z-]+' | grep -oE -- '--.*'); do
        sed -n "/^   pagoda $command$/,/Examples:/p" page | grep -q -- "$flag" && echo $command $flag || exit 1
      done
    done)") == 0);
  CHECK(session.output.find("tile --pack") != std::string::npos);
  CHECK(session.errors.empty());
}

}  // namespace pagoda::cli
