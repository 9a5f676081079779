import { expect, test } from "vitest";
import { lines, outcome, scratch } from "./scratch.ts";

const { shell, home, env } = scratch();

test.each(lines`
  ls -la
  ls src/*.ts src/{lib,main.ts} app/[id]
  cat a.txt b.txt | head -20 | tail -n 5 | wc -l
  grep -rn "a.*b" src --include='*.ts' 2>/dev/null
  grep -e -x -A3 a.txt
  grep -R text src
  grep /etc/passwd a.txt
  rg -n --hidden -g '!dist' 'foo|bar' . 2>&1
  find . -type f \( -name '*.ts' -o -mtime -1 \) -not -path './node_modules/*'
  sed -n '1,20p;40,$p' a.txt
  sed -n '/^export/,/^}/{/x/!p}' src/main.ts
  sed -E -e 's/[^a-z]+/_/g' -e 's|a|b|' a.txt
  awk -F: 'NR>=2 && NR<9 {print $1}' a.txt
  jq -r '.scripts.env' package.json
  sort -k2 -t, a.txt | uniq -c | cut -d/ -f1 | tr a-z A-Z
  diff -u <(sort a.txt) b.txt
  stat a.txt; pwd; which node; date +%F; du -sh .; tree -L 2
  cd src && cat ../a.txt && cd lib && cat ../main.ts
  (cd src && ls); cat a.txt
  echo "Files: $(ls | wc -l)" $? $((1 + 2)) "$PWD"
  printf '%s\n' a b
  for f in src/*.ts a.txt; do echo "== $f"; head -3 "$f"; done
  if [ -f a.txt ]; then cat < a.txt; else echo none >&2; fi
  LC_ALL=C timeout 5 grep text a.txt || true
  command -v git
  node --version
  git status --short && git diff --stat HEAD~1 && git log --oneline -5
  git --no-pager -C src log -p -n 3 --format='%h %s' -- main.ts
  git show HEAD:a.txt; git blame -L1,2 a.txt; git diff HEAD@{1}..HEAD@{0}
  git branch -avv; git branch --list 'fix/*'; git tag; git remote -v; git stash list
`)("%s needs no prompt, also in plan mode", async (command) => {
  expect(outcome(await shell(command))).toBe("allow");
  expect(outcome(await shell(command, { mode: "plan" }))).toBe("allow");
});

test.each(lines`
  find . -delete
  find . -exec touch x \;
  find . -fprint x
  sort -o x a.txt
  sort -ro x a.txt
  sort a.txt --out=x
  sort --compress-program=sh a.txt
  uniq a.txt x
  uniq *.txt
  xxd -ps a.txt x
  tree -Lo 1 x
  rg --pre sh a
  rg -z a
  sed -i s/a/b/ a.txt
  sed -ni p a.txt
  sed -n p a.txt -i
  sed -n 'w x' a.txt
  sed -n '1p;e id' a.txt
  sed 's/a/b/w x' a.txt
  sed 's/a/b/e' a.txt
  sed 's/[/]/g;s/w x/' a.txt
  sed -f a.txt b.txt
  awk '{print > "x"}' a.txt
  awk 'BEGIN {system("id")}'
  awk '{print | "sh"}' a.txt
  jq -n env
  wc --files0-from=a.txt
  date 0101
  printf -v PATH x
  printf %n PATH
  test -v 'a[$(id)]'
  git -c core.pager=sh log
  git --exec-path=. status
  git diff --output=x
  git diff --outp=x
  git log --ext-diff
  git log --grep -L1,2:a.txt
  git stash list -- --output=x
  git stash
  git stash -p list
  git grep -Osh a
  git branch new
  git branch -D main
  git tag v1
  git reflog expire --all
  git remote add a b
  git config user.name x
  cd odd && git diff *
  cd odd && for f in *; do git diff "$f"; done
  ./ls
  ./timeout 5 ls
  PATH=. ls
  PATH=.; ls
  LD_PRELOAD=a.so cat a.txt
  env GIT_EXTERNAL_DIFF=sh git diff
  for PATH in .; do ls; done
  ls() { touch x; }; ls
  echo $API_KEY
  cat <<< "$API_KEY"
  echo \${PATH:=x}
  echo \${x@P}
  echo $((PATH=1))
  echo $((x))
  [[ x -eq 1 ]]
  cat $(echo a.txt)
  cat {a},b}
  cat ~root/a
  echo a > x
  echo a >& x
  { ls; } >> x
  cat <> x
  echo a 1< a.txt > /dev/stdout
  echo a < a.txt >&0
  cat < /dev/tcp/127.0.0.1/1
  echo "unterminated
  echo $(ls; fi)
  env
`)("%s asks", async (command) => {
  expect((await shell(command)).decision).toBe("ask");
});

test.each(lines`
  cat ../outside/notes.txt
  cat out/more.txt
  cat out/../notes.txt
  cat missing/../out/more.txt
  cat linked/*
  cat < ~/todo.txt
  cat "$HOME/todo.txt"
  cat {a.txt,../outside/notes.txt}
  cat /proc/self/cwd/a.txt
  head a.txt -n ../outside/notes.txt
  echo ../outside/*
  ls -d .*
  for f in ../outside/*; do echo "$f"; done
  grep -f ../outside/notes.txt a.txt
  grep -R text linked
  diff linked src
  find .. -name a
  cd .. && ls
  cd && ls
  cd -P out/.. && ls
  cd missing; cat ../a.txt
  cd src || cat ../a.txt
  ! cd src && cat ../a.txt
  git -C ../outside status
  git diff a.txt ../outside/notes.txt
`)("%s reads outside, even if the program is allowed", async (command) => {
  expect(outcome(await shell(command))).toBe("outside");
  expect(outcome(await shell(command, { allow: ["Bash"] }))).toBe("outside");
});

test("CDPATH makes a relative cd unknown", async () => {
  expect(outcome(await shell("cd deep && ls", { env: { ...env, CDPATH: "../outside" } }))).toBe("unparsed");
});

test.each([
  "cat .wave/deck/keys.json",
  "grep -r key",
  "rg --hidden key .wave",
  "cat .wave/*/*.json",
  "base64 .wave/deck/keys.json",
])("%s does not reach our keys from the home folder", async (command) =>
  expect(outcome(await shell(command, { cwd: home, allow: ["Bash"] }))).toBe("protected"),
);

test("a line may be continued between words, but not inside one", async () => {
  expect(outcome(await shell("cat a.txt \\\n  b.txt"))).toBe("allow");
  for (const command of ['echo "$\\\n(touch x)"', "cat <<E\n\\\nE\ntouch x\nE", "cat $' \\\n'"]) {
    expect(outcome(await shell(command))).toBe("unparsed");
  }
});
