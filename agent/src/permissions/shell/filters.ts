import { hasAny, optionTable, parseArguments, valuesOf } from "./options.ts";
import type { Effects, Word } from "./types.ts";
import { touching } from "./word.ts";

const SED_OPTIONS = optionTable("-nErsuz -e= --quiet --silent --regexp-extended --expression=");
const AWK_OPTIONS = optionTable("-Fv=");
const JQ_OPTIONS = optionTable(`-acCejMnrRsS --raw-output --compact-output --slurp --sort-keys --null-input --raw-input
  --exit-status --join-output --tab --indent= --arg= --argjson=`);

/** Versions of sed disagree on whether a delimiter inside brackets ends an expression, so none may be there. */
const regex = (end: string): string =>
  String.raw`(?:\\[^\n]|\[(?:\^|(?!\^))(?:\[:[a-z]+:\]|[^\]\[\\\n${end}])+\]|[^\\\[\n${end}])*`;
const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|/${regex("/")}/I?)`;
const SUBSTITUTION = [..."/|#,@"].map(
  (end) => String.raw`s[${end}]${regex(end)}[${end}](?:\\[^\n]|[^\\\n${end}])*[${end}][gpiI\d]*`,
);
/** One command that at most prints. What writes (`w`), reads (`r`) or runs (`e`) is not among them. */
const SED_COMMAND = new RegExp(
  String.raw`[\s;]*(?:${ADDRESS}(?:, *(?:${ADDRESS}|\+\d+))? *)?(?:! *)?(?:\{|(?:[pPdDnNgGhHxlq=}]|${SUBSTITUTION.join("|")}) *(?=[;\n}]|$))`,
  "gy",
);

const onlyPrints = (script: string): boolean => /^[\s;]*$/.test(script.replace(SED_COMMAND, ""));

/** `>` compares until a `print` has begun, after which it may redirect. */
function onlyComputes(program: string): boolean {
  const afterPrint = program.includes("print") ? program.slice(program.indexOf("print")) : "";
  return (
    !/system|getline|ARG[CV]|ENVIRON|SYMTAB|@|\\\r?\n|\|/.test(program.replaceAll("||", "")) &&
    !afterPrint.includes(">")
  );
}

function filter(understood: boolean, scripts: Word[], files: Word[], isSafe: (script: string) => boolean): Effects {
  const safe = scripts.every((script) => script.kind === "literal" && isSafe(script.text));
  // Whether a late option is one differs between the GNU and BSD versions.
  const lateOption = files.some((file) => /^-./.test(file.text));
  return { readOnly: understood && safe && !lateOption, touches: touching("read", files) };
}

/** BSD sed takes the empty word of `-i ''` for a backup suffix, not for the script. */
export const withoutSuffix = (args: Word[]): Word[] =>
  args.filter((word, index) => word.text || args[index - 1]?.text !== "-i");

export function sed(args: Word[]): Effects {
  const parsed = parseArguments(withoutSuffix(args), SED_OPTIONS, true);
  const files = [...parsed.operands];
  const scripts = hasAny(parsed, "-e --expression") ? valuesOf(parsed, "-e --expression") : files.splice(0, 1);
  return filter(parsed.understood, scripts, files, onlyPrints);
}

export function awk(args: Word[]): Effects {
  const { understood, operands, options } = parseArguments(args, AWK_OPTIONS, true);
  // gawk opens a socket for a file name under /inet, and `-v` can set how many operands count.
  const plain = [...(options.get("-v") ?? []), ...operands.slice(1)].every((word) => !/^(\/inet|ARG)/.test(word.text));
  return filter(understood && plain, operands.slice(0, 1), operands.slice(1), onlyComputes);
}

export function jq(args: Word[]): Effects {
  const parsed = parseArguments(args, JQ_OPTIONS);
  // `--arg` takes two words, so the program may be any of the first operands.
  const named = valuesOf(parsed, "--arg --argjson").length;
  const isSafe = (program: string): boolean => !/(?<![.\w])(env|import|include|modulemeta)\b|\bENV\b/.test(program);
  return filter(parsed.understood, parsed.operands.slice(0, named + 1), parsed.operands.slice(1), isSafe);
}
