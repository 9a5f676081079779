import { type Arguments, hasAny, optionTable, parseArguments } from "./options.ts";
import type { Effects, Touch, Word } from "./types.ts";
import { isKnown, list, literal, touching } from "./word.ts";

/** Git's spelling of the top of the work tree, which is what a path in `history` or after `REV:` starts from. */
export const TOP = ":/";

const DIFF = `-abpRsuwWz -U? -M? -C? -SG= --patch --no-patch --stat --numstat --shortstat --dirstat --summary --raw --name-only
  --name-status --compact-summary --unified --color --no-color --color-words --word-diff --diff-filter= --find-renames
  --no-renames --ignore-all-space --ignore-space-change --ignore-blank-lines --function-context --no-ext-diff --no-textconv
  --check --exit-code --quiet --relative --minimal --patience --histogram --no-prefix`;
const LOG = `${DIFF} -# -giE -n= --oneline --graph --decorate --no-decorate --all --branches --tags --remotes --format --pretty
  --abbrev --abbrev-commit --date= --since= --until= --after= --before= --author= --committer= --grep= --max-count= --skip=
  --reverse --merges --no-merges --first-parent --follow --left-right --cherry-pick --topo-order --date-order --parents
  --count --not --regexp-ignore-case`;
const LISTING =
  "--list --contains --no-contains --merged --no-merged --points-at= --sort= --format= --color --no-color";
const SUMMARIES =
  "--stat --numstat --shortstat --name-only --name-status --compact-summary --raw -s --no-patch --quiet";
const PATCHES =
  "-p -u -U -W -S -G -L -c --cc --patch --unified --word-diff --color-words --check --function-context --binary";

interface Subcommand {
  options: string;
  /** Whether these arguments only ask, for subcommands that can also change things. */
  asks?(parsed: Arguments): boolean;
  showsContent?(parsed: Arguments): boolean;
}

const startsWith = (names: string) => (parsed: Arguments) => list(names).includes(parsed.operands[0]?.text ?? "");
const isBare = (parsed: Arguments): boolean => parsed.operands.length === 0;
const lists = (parsed: Arguments): boolean =>
  isBare(parsed) || hasAny(parsed, "-l --list --contains --no-contains --merged --no-merged");
const asksForPatch = (parsed: Arguments): boolean => hasAny(parsed, PATCHES);
const showsPatch = (parsed: Arguments): boolean => asksForPatch(parsed) || !hasAny(parsed, SUMMARIES);
/** Some subcommands hand their arguments on without the `--` before them. */
const isOperand = (word: Word): boolean => isKnown(word) && !word.text.startsWith("-");
const isObjectId = (word: Word): boolean => /^[\da-f]{4,}$/i.test(word.text);

const SUBCOMMANDS = new Map(
  Object.entries<Subcommand>({
    status: {
      options: "-bsz -u? --short --long --branch --porcelain --untracked-files --ignored --show-stash",
      showsContent: (parsed) => hasAny(parsed, "-v --verbose"),
    },
    diff: { options: `${DIFF} --cached --staged --merge-base`, showsContent: showsPatch },
    log: { options: LOG, showsContent: asksForPatch },
    // An object id may be that of a file's content.
    show: { options: LOG, showsContent: (parsed) => showsPatch(parsed) || parsed.operands.some(isObjectId) },
    reflog: {
      options: LOG,
      asks: (parsed) => isBare(parsed) || startsWith("show HEAD")(parsed),
      showsContent: asksForPatch,
    },
    stash: {
      options: LOG,
      asks: startsWith("list show"),
      showsContent: (parsed) =>
        asksForPatch(parsed) || (startsWith("show")(parsed) && parsed.options.size > 0 && showsPatch(parsed)),
    },
    "rev-list": { options: LOG },
    shortlog: { options: "-ens --summary --numbered --email --all --no-merges --since= --until=" },
    blame: { options: "-eflnpstw -M? -C? -L= --porcelain --line-porcelain --date=" },
    grep: {
      options: `-acEFhHiIlLnoPpqvwW -ABCe= --cached --count --line-number --ignore-case --name-only --files-with-matches
        --fixed-strings --extended-regexp --word-regexp --heading --break --color --no-color --untracked`,
      showsContent: () => true,
    },
    "cat-file": { options: "-epst", showsContent: (parsed) => !hasAny(parsed, "-e -s -t") },
    branch: { options: `-alrv ${LISTING} --all --remotes --verbose --show-current`, asks: lists },
    tag: { options: `-l -n? ${LISTING}`, asks: lists },
    remote: { options: "-v --verbose", asks: (parsed) => isBare(parsed) || startsWith("get-url")(parsed) },
    worktree: { options: "--porcelain", asks: startsWith("list") },
    config: {
      options: "--get",
      // Other keys may hold a token, and come from files outside the folder.
      asks: ({ operands }) =>
        operands.length === 1 && /^(user\.(name|email)|(remote|branch|core)\.[\w./-]+)$/.test(operands[0]?.text ?? ""),
    },
    "ls-files": {
      options:
        "-cdimostuz --cached --deleted --modified --others --ignored --stage --exclude-standard --error-unmatch --full-name --directory",
    },
    "ls-tree": { options: "-dlrtz --name-only --long --full-name" },
    "rev-parse": {
      options: `-q --abbrev-ref --short --verify --quiet --show-toplevel --show-prefix --git-dir --git-common-dir
        --is-inside-work-tree --symbolic-full-name`,
    },
    "merge-base": { options: "-a --all --is-ancestor --fork-point" },
    describe: { options: "--tags --always --long --all --abbrev --dirty --exact-match" },
    "show-ref": { options: "--heads --tags --verify" },
    "for-each-ref": { options: `${LISTING} --count=` },
    "check-ignore": { options: "-qv --verbose" },
  }),
);

/** Options before the subcommand are peeled off with the wrappers. */
export function git([name, ...args]: Word[]): Effects {
  const subcommand = SUBCOMMANDS.get(name?.text ?? "");
  if (!name || !subcommand) return { readOnly: false, touches: [] };
  const parsed = parseArguments(args, optionTable(subcommand.options));
  const operands = parsed.operands.slice(name.text === "grep" && !hasAny(parsed, "-e") ? 1 : 0);
  // `git stash -p list` and `git stash -- list` would stash.
  const inPlace = !/^(stash|reflog)$/.test(name.text) || isBare(parsed) || args[0] === parsed.operands[0];
  const readOnly =
    parsed.understood && parsed.operands.every(isOperand) && inPlace && (subcommand.asks?.(parsed) ?? true);
  // Given a path outside the repository, `git diff` compares plain files and folders.
  const use = name.text === "diff" ? "search" : name.text === "blame" ? "read" : "look";
  const touches = [...touching(use, operands), ...operands.flatMap(storedFile)];
  if (subcommand.showsContent && (!parsed.understood || subcommand.showsContent(parsed))) {
    const presentIfFiles = name.text === "diff" && readOnly ? filesOrRevisions(args, operands) : undefined;
    for (const word of reach(name.text, args, parsed, operands)) touches.push({ use: "history", word, presentIfFiles });
  }
  return { readOnly, touches };
}

/** The operands of `git diff` that only the disk can tell from a revision. Undefined if one may well be a revision. */
function filesOrRevisions(args: Word[], operands: Word[]): Word[] | undefined {
  const separator = args.findIndex((word) => word.text === "--");
  const paths = separator < 0 ? [] : args.slice(separator + 1);
  const others = operands.filter((word) => word.text !== "HEAD" && !paths.includes(word));
  return others.some(({ text }) => separator >= 0 || /[:^~@]|\.\./.test(text)) ? undefined : others;
}

/** The file in `REV:path` or `:path`. */
function storedFile(word: Word): Touch[] {
  const path = /^(?::\d|[^:]*):(.+)$/s.exec(word.text)?.[1];
  if (path === undefined || !isKnown(word)) return [];
  return [{ use: "read", word: literal(/^\.\.?\//.test(path) ? path : TOP + path) }];
}

/** The paths to which the shown content is limited. */
function reach(name: string, args: Word[], parsed: Arguments, operands: Word[]): Word[] {
  const showsObjects = name === "show" || name === "cat-file";
  if (showsObjects && operands.length > 0 && operands.every((word) => /^[\w~^/.-]*:[^/]/.test(word.text))) return [];
  const separator = args.findIndex((word) => word.text === "--");
  const paths = separator < 0 ? [] : args.slice(separator + 1);
  const isLiteral = (word: Word): boolean => isKnown(word) && !/^:|[*?[\\]/.test(word.text);
  const escapes = !parsed.understood || hasAny(parsed, "--follow") || (showsObjects && operands.some(isObjectId));
  return paths.length > 0 && paths.every(isLiteral) && !escapes ? paths : [literal(TOP)];
}
