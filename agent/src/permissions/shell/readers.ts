import { awk, jq, sed } from "./filters.ts";
import { git } from "./git.ts";
import { type Arguments, hasAny, optionTable, parseArguments, valuesOf } from "./options.ts";
import type { Effects, Use, Word } from "./types.ts";
import { isKnown, list, literal, touching } from "./word.ts";

type Reader = (args: Word[]) => Effects;

const orHere = (paths: Word[]): Word[] => (paths.length > 0 ? paths : [literal(".")]);

/** A program whose operands are all files. Options that are not listed make it prompt. */
function files(use: Use, spec: string, mostOperands = Number.POSITIVE_INFINITY): Reader {
  const table = optionTable(spec);
  return (args) => {
    const { understood } = parseArguments(args, table);
    // BSD programs take everything after the first operand for a file, options and their values included.
    const { operands } = parseArguments(args, table, true);
    return { readOnly: understood && operands.length <= mostOperands, touches: touching(use, operands) };
  };
}

/** For programs that read a cluster of letters in a way of their own, and could find an output file in it. */
function unclustered(reader: Reader): Reader {
  return (args) => {
    const { readOnly, touches } = reader(args);
    return { readOnly: readOnly && !args.some((word) => /^-[^-]\d*\D/.test(word.text)), touches };
  };
}

/** A program whose operands are only text. */
function text(spec: string, operand = /^/): Reader {
  const table = optionTable(spec);
  return (args) => {
    const { understood, operands } = parseArguments(args, table);
    return { readOnly: understood && operands.every((word) => isKnown(word) && operand.test(word.text)), touches: [] };
  };
}

const NO_OPERAND = /(?!)/;

function searcher(spec: string, useOf: (parsed: Arguments) => Use): Reader {
  const table = optionTable(spec);
  return (args) => {
    const parsed = parseArguments(args, table);
    const [first] = parsed.operands;
    const hasPattern = !hasAny(parsed, "-e --regexp -f --file --files");
    const use = useOf(parsed);
    const given = parsed.operands.slice(hasPattern ? 1 : 0);
    // If the pattern is a glob, any of its matches may be the pattern, and there may be no path left.
    const paths = hasPattern && first && first.kind !== "literal" ? [...parsed.operands, literal(".")] : given;
    const patternFiles = touching("read", valuesOf(parsed, "-f --file"));
    return {
      readOnly: parsed.understood,
      touches: [...touching(use, use === "read" ? paths : orHere(paths)), ...patternFiles],
    };
  };
}

const grep = searcher(
  `-# -abcEFGhHiIlLnoPqrRsvwxzZ -ABCefm= --after-context= --before-context= --color --colour --count --regexp=
  --file= --extended-regexp --fixed-strings --perl-regexp --ignore-case --invert-match --word-regexp --line-regexp
  --line-number --only-matching --quiet --silent --no-messages --files-with-matches --files-without-match --max-count=
  --with-filename --no-filename --include= --exclude= --exclude-dir= --recursive --dereference-recursive --text --null
  --binary-files= --line-buffered`,
  (parsed) => {
    if (hasAny(parsed, "-R --dereference-recursive")) return "follow";
    return hasAny(parsed, "-r --recursive -d --directories") ? "search" : "read";
  },
);

const rg = searcher(
  `-0.abcFHiIlLnNopPqsSuUvwx -ABCdefgjmMrtT= --after-context= --before-context= --context= --color= --column --count
  --count-matches --regexp= --file= --files --files-with-matches --files-without-match --fixed-strings --glob= --iglob=
  --heading --no-heading --hidden --follow --ignore-case --smart-case --case-sensitive --invert-match --json --line-number
  --no-line-number --max-count= --max-columns= --max-depth= --max-filesize= --multiline --multiline-dotall --no-ignore
  --no-ignore-vcs --no-messages --no-config --null --only-matching --pcre2 --pretty --quiet --replace= --sort= --sortr=
  --stats --text --trim --type= --type-not= --type-list --vimgrep --with-filename --no-filename --word-regexp --line-regexp`,
  (parsed) => (hasAny(parsed, "-L --follow") ? "follow" : hasAny(parsed, "--files") ? "look" : "search"),
);

const FIND_TESTS = list(`-name -iname -path -ipath -wholename -regex -iregex -regextype -type -size -empty -perm -user
  -group -mtime -mmin -atime -amin -ctime -cmin -newer -newermt -maxdepth -mindepth -depth -xdev -prune -quit -print
  -print0 -printf -ls -not -a -and -o -or -true -false -readable -writable -executable -links -lname`);

function find(args: Word[]): Effects {
  // The BSD and GNU versions disagree on where the paths end if one starts like an expression.
  const start = Math.max(
    0,
    args.findIndex((word) => !/^-[HLP]$/.test(word.text)),
  );
  const end = args.findIndex((word, index) => index >= start && /^(-.|[(!]$)/.test(word.text));
  const roots = orHere(args.slice(start, end < 0 ? args.length : end));
  const compared = args.filter((_, index) => args[index - 1]?.text === "-newer");
  const readOnly = args.every((word) => isKnown(word) && (!/^-\D/.test(word.text) || FIND_TESTS.includes(word.text)));
  const use = args.some((word) => word.text === "-delete") ? "sweep" : "look";
  return { readOnly, touches: [...touching(use, roots), ...touching("look", compared)] };
}

/** `-v` is left out because it evaluates an array index, which can run a command. */
function test(args: Word[]): Effects {
  const isSafe = (word: Word): boolean =>
    word.kind === "literal" && /^(?!-)|^-([adefLhnorswxz]|eq|ne|[lg][te]|\d+)$/.test(word.text);
  const paths = args.filter((_, index) => /^-[adefLhrswx]$/.test(args[index - 1]?.text ?? ""));
  return { readOnly: args.every(isSafe), touches: touching("look", paths) };
}

const echo: Reader = (args) => ({ readOnly: args.every((word) => word.kind !== "unknown"), touches: [] });

/** Both `-v` and `%n` assign to a variable. */
function printf(args: Word[]): Effects {
  const [format] = args[0]?.text === "--" ? args.slice(1) : args;
  const isPlain = format?.kind === "literal" && !/^-v|%[^%a-zA-Z]*[hjlLtz]*n/.test(format.text);
  return { readOnly: isPlain && echo(args).readOnly, touches: [] };
}

const ends = files("read", "-# -qv -cn= --lines= --bytes= --quiet");
const digest = files("read", "-bt --tag");
const nothing = text("", NO_OPERAND);
const lookup = text("-aptvV", /^[\w.+-]+$/);

const READERS = new Map(
  Object.entries<Reader>({
    awk,
    echo,
    find,
    git,
    grep,
    jq,
    printf,
    rg,
    sed,
    test,
    "[": test,
    egrep: grep,
    fgrep: grep,
    cat: files("read", "-AbeEnstTuv --number --show-all"),
    head: ends,
    tail: ends,
    tac: files("read", ""),
    rev: files("read", ""),
    nl: files("read", "-bnsvw="),
    wc: files("read", "-clLmw --lines --words --bytes --chars"),
    cut: files("read", "-s -bcdf= --delimiter= --fields= --characters= --complement"),
    sort: files(
      "read",
      "-bcdfghMnrsuVz -kt= --key= --field-separator= --reverse --unique --numeric-sort --version-sort",
    ),
    // A second operand is the file to write.
    uniq: files("read", "-cdiu -fs= --count --repeated --unique", 1),
    xxd: unclustered(files("read", "-p -cgls=", 1)),
    od: files("read", "-abcdovx -AjNt="),
    hexdump: files("read", "-cCv -ns="),
    paste: files("read", "-s -d="),
    comm: files("read", "-123"),
    column: files("read", "-t -s="),
    fold: files("read", "-s -w="),
    cmp: files("read", "-ls"),
    file: files("read", "-biI --brief --mime --mime-type"),
    md5sum: digest,
    sha1sum: digest,
    sha256sum: digest,
    shasum: files("read", "-a="),
    diff: files(
      "follow",
      `-abBciNpqrsuwy -UxW= --brief --recursive --unified --color --exclude= --side-by-side
      --ignore-all-space --strip-trailing-cr`,
    ),
    ls: files(
      "look",
      "-1aAbBcCdFgGhiklmnopqrRsStuUvxX --all --almost-all --color --group-directories-first --human-readable --sort= --time-style= --full-time",
    ),
    // With `-R` it would write a file into each folder.
    tree: unclustered(files("look", "-adfFhiCps -LIP= --dirsfirst --gitignore --noreport --prune")),
    du: files("look", "-achkmsx -d= --max-depth= --exclude= --apparent-size --summarize --human-readable"),
    df: files("look", "-hikPT"),
    stat: files("look", "-fLt -c= --format= --printf="),
    realpath: files("look", "-emqs"),
    readlink: files("look", "-efmn"),
    cd: files("look", "-LP", 1),
    basename: text("-a -s="),
    dirname: text(""),
    tr: text("-cCds"),
    seq: text("-w -s=", /^[\d.]+$/),
    sleep: text("", /^[\d.]+[smh]?$/),
    // Any other operand sets the clock.
    date: text("-uR -I? --utc --iso-8601", /^\+/),
    pwd: text("-LP", NO_OPERAND),
    uname: text("-amnoprsv", NO_OPERAND),
    id: text("-gGnu", NO_OPERAND),
    which: lookup,
    type: lookup,
    command: (args) => ({ readOnly: /^-[vV]$/.test(args[0]?.text ?? "") && lookup(args).readOnly, touches: [] }),
    set: (args) => ({
      readOnly: args.length > 0 && /^(-[eux]+ ?)*(-[eux]*o pipefail)?$/.test(args.map((word) => word.text).join(" ")),
      touches: [],
    }),
    exit: text("", /^\d+$/),
    whoami: nothing,
    hostname: nothing,
    nproc: nothing,
    true: nothing,
    false: nothing,
    ":": nothing,
  }),
);

/** Yarn, pnpm, Cargo, Go, Maven and Gradle are missing: the project can choose what runs under their names. */
const VERSION_QUERIES = [
  ...list("node npm python python3 git rg java javac gcc clang make cmake ruby perl bash jq curl").map(
    (name) => `${name} --version`,
  ),
  "node -v",
  "npm -v",
  "python -V",
  "python3 -V",
  "java -version",
];

/** Undefined for a program that the table does not have. */
export function readerEffects(program: string, args: Word[]): Effects | undefined {
  if (args.length === 1 && VERSION_QUERIES.includes(`${program} ${args[0]?.text}`))
    return { readOnly: true, touches: [] };
  return READERS.get(program)?.(args);
}
