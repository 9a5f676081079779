import { type Arguments, hasAny, optionTable, parseArguments, valuesOf } from "./options.ts";
import type { Part, Word } from "./types.ts";
import { isKnown, list, literal, programOf } from "./word.ts";

/** What a program runs on behalf of its caller. */
export type Inner =
  | { script: Word }
  /** `folders` are entered in turn first. `passed` means that the wrapper does nothing that needs approval. */
  | { words: Word[]; folders?: Word[]; passed?: boolean };

type Wrapper = (args: Word[], part: Part) => Inner[];

/** Arguments or commands that arrive only at run time. */
const UNSEEN: Word = { text: "", source: "", kind: "unknown" };

const SHELLS = list("sh bash zsh dash ksh ash fish");

function wrapper(spec: string, inner: (parsed: Arguments, part: Part) => Inner[]): Wrapper {
  const table = optionTable(spec);
  return (args, part) => inner(parseArguments(args, table, true), part);
}

const runs = (spec: string, skipped = 0): Wrapper =>
  wrapper(spec, ({ operands }) => [{ words: operands.slice(skipped) }]);

const passes = (spec: string, skipped = 0): Wrapper =>
  wrapper(spec, ({ operands, understood }) => [
    {
      words: operands.slice(skipped),
      passed: understood && operands.slice(0, skipped).every((word) => word.kind === "literal"),
    },
  ]);

function asScript(words: Word[]): Inner {
  const text = words.map((word) => word.text).join(" ");
  return { script: { text, source: text, kind: words.every(isKnown) ? "literal" : "unknown" } };
}

const shellOptions = optionTable("-oO= --rcfile= --init-file=");

function shell(args: Word[], part: Part): Inner[] {
  const unsigned = args.map((word) => (/^\+\w+$/.test(word.text) ? literal(`-${word.text.slice(1)}`) : word));
  const parsed = parseArguments(unsigned, shellOptions, true);
  const [first] = parsed.operands;
  if (hasAny(parsed, "-c")) return first ? [{ script: first }] : [];
  const readsInput = !first || hasAny(parsed, "-s") || /^(-$|\/dev\/)/.test(first.text);
  return readsInput && (first || part.fed) ? [{ script: part.document ?? UNSEEN }] : [];
}

function find(args: Word[]): Inner[] {
  const commands: Word[][] = [];
  let open: Word[] | undefined;
  for (const word of args) {
    if (!open) {
      if (!/^-(exec|ok)(dir)?$/.test(word.text)) continue;
      open = [];
      commands.push(open);
    } else if (word.text === ";" || (word.text === "+" && open.at(-1)?.text === "{}")) open = undefined;
    else open.push(word.text.includes("{}") ? { ...word, kind: "unknown" } : word);
  }
  return commands.map((words) => ({ words }));
}

const git = wrapper(
  "-P -Cc= --no-pager --no-optional-locks --git-dir= --work-tree= --namespace= --config-env=",
  (parsed) => {
    if (parsed.options.size === 0 || parsed.operands.length === 0) return [];
    const passed = parsed.understood && !hasAny(parsed, "-c --git-dir --work-tree --namespace --config-env");
    return [{ words: [literal("git"), ...parsed.operands], folders: valuesOf(parsed, "-C"), passed }];
  },
);

const env = wrapper("-uCSPa= --unset= --chdir= --split-string= --argv0=", (parsed) => {
  const words = parsed.operands.slice(parsed.operands[0]?.text === "-" ? 1 : 0);
  const split = valuesOf(parsed, "-S --split-string");
  if (split.length > 0) return [asScript([...split, ...words])];
  const passed = parsed.understood && parsed.options.size === 0 && words.length === parsed.operands.length;
  return [{ words, folders: valuesOf(parsed, "-C --chdir"), passed }];
});

const xargs = wrapper(
  "-adEIJLnPRSs= -i? -e? -l? --arg-file= --delimiter= --max-args= --max-procs= --max-chars= --process-slot-var=",
  (parsed) => {
    const marks = ["{}", ...valuesOf(parsed, "-I -J -i --replace").map((word) => word.text)];
    const words = parsed.operands.map(
      (word): Word => (marks.some((mark) => word.text.includes(mark)) ? { ...word, kind: "unknown" } : word),
    );
    return words.length > 0 ? [{ words: [...words, UNSEEN] }] : [];
  },
);

const sudo = wrapper(
  "-aCcDghpRrTtUu= --user= --group= --host= --prompt= --chdir= --chroot= --role= --type= --close-from= --other-user= --command-timeout=",
  (parsed) => [{ words: parsed.operands, folders: valuesOf(parsed, "-D --chdir") }],
);

/** For `su` and its kind, whose `-c` may come after an operand. */
function commandOption(args: Word[]): Inner[] {
  return valuesOf(parseArguments(args, optionTable("-c= --command=")), "-c --command").map((script) => ({ script }));
}

const WRAPPERS = new Map<string, Wrapper>([
  ...SHELLS.map((name): [string, Wrapper] => [name, shell]),
  ...Object.entries<Wrapper>({
    git,
    env,
    xargs,
    sudo,
    find,
    doas: sudo,
    su: commandOption,
    script: commandOption,
    flock: (args, part) => [...commandOption(args), ...runs("-wE= --timeout= --conflict-exit-code=", 1)(args, part)],
    command: wrapper("", (parsed) =>
      hasAny(parsed, "-v -V") ? [] : [{ words: parsed.operands, passed: parsed.understood }],
    ),
    timeout: passes("-v -sk= --signal= --kill-after= --foreground --preserve-status", 1),
    nice: passes("-# -n= --adjustment="),
    builtin: runs(""),
    busybox: runs(""),
    exec: runs("-a="),
    nohup: runs(""),
    setsid: runs(""),
    time: runs("-fo= --format= --output="),
    stdbuf: runs("-ioe= --input= --output= --error="),
    ionice: runs("-cn= --class= --classdata="),
    caffeinate: runs("-tw="),
    taskset: runs("", 1),
    chroot: runs("--userspec= --groups=", 1),
    npx: runs("-p= --package="),
    eval: wrapper("", ({ operands }) => [asScript(operands)]),
    watch: wrapper("-n= --interval=", ({ operands }) => [asScript(operands)]),
    trap: wrapper("", ({ operands }) => [asScript(operands.slice(0, 1))]),
  }),
]);

export const isWrapper = (program: string): boolean => WRAPPERS.has(program);

export function innerCommands(part: Part): Inner[] {
  const inners = WRAPPERS.get(programOf(part.words))?.(part.words.slice(1), part) ?? [];
  return inners.filter((inner) => "script" in inner || inner.words.length > 0);
}
