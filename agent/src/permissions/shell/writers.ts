import { basename } from "node:path";
import { withoutSuffix } from "./filters.ts";
import { TOP } from "./git.ts";
import { type Arguments, hasAny, optionTable, parseArguments, valuesOf } from "./options.ts";
import type { Touch, Use, Word } from "./types.ts";
import { literal, touching } from "./word.ts";

type Writer = (args: Word[]) => Touch[];

function writer(spec: string, touches: (parsed: Arguments) => Touch[]): Writer {
  const table = optionTable(spec);
  return (args) => touches(parseArguments(args, table));
}

const changes = (use: Use, spec = "", skipped = 0): Writer =>
  writer(spec, ({ operands }) => touching(use, operands.slice(skipped)));

const writesTo = (spec: string, names: string): Writer =>
  writer(spec, (parsed) => touching("write", valuesOf(parsed, names)));

/** The destination may be a folder, in which case each source keeps its name. */
const copies = (sourceUse: Use): Writer =>
  writer("-tSm= --target-directory= --suffix=", (parsed) => {
    const sources = [...parsed.operands];
    const destination =
      valuesOf(parsed, "-t --target-directory")[0] ?? (sources.length > 1 ? sources.pop() : literal("."));
    if (!destination) return [];
    const inside = sources.map((source) => ({ ...destination, text: `${destination.text}/${basename(source.text)}` }));
    return [...touching(sourceUse, sources), ...touching("write", [destination]), ...touching("sweep", inside)];
  });

const editsInPlace = (spec: string): Writer =>
  writer(`-i? --in-place ${spec}`, (parsed) => {
    const files = parsed.operands.slice(hasAny(parsed, "-e -f --expression --file") ? 0 : 1);
    return hasAny(parsed, "-i --in-place") ? touching("write", files) : [];
  });

const archives = writer("-C=", ({ operands }) => touching("search", operands));

function git([name, ...args]: Word[]): Touch[] {
  if (name?.text === "config")
    return args.length > 1 && !/^(-l|--list|--get.*)$/.test(args[0]?.text ?? "")
      ? touching("write", [literal(`${TOP}.git/config`)])
      : [];
  if (/^(rm|mv|restore|checkout)$/.test(name?.text ?? "")) return changes("write", "-bBs= --source=")(args);
  return writesTo("--output=", "--output")(args);
}

function dd(args: Word[]): Touch[] {
  const named = (key: string): Word[] =>
    args.filter((word) => word.text.startsWith(key)).map((word) => ({ ...word, text: word.text.slice(key.length) }));
  return [...touching("read", named("if=")), ...touching("write", named("of="))];
}

const WRITERS = new Map(
  Object.entries<Writer>({
    git,
    dd,
    rm: changes("sweep"),
    rmdir: changes("write"),
    unlink: changes("write"),
    shred: changes("write", "-ns="),
    mkdir: changes("write", "-m= --mode="),
    touch: changes("write", "-drt="),
    tee: changes("write"),
    truncate: changes("write", "-rs="),
    chmod: changes("sweep"),
    chown: changes("sweep", "", 1),
    cp: copies("search"),
    rsync: copies("search"),
    install: copies("read"),
    mv: copies("sweep"),
    // A hard link is a second name that no rule knows, whereas a symbolic one is followed when it is used.
    ln: (args) => copies(args.some((word) => /^(-\w*s|--symbolic)/.test(word.text)) ? "name" : "write")(args),
    sed: (args) => editsInPlace("-ef= --expression= --file=")(withoutSuffix(args)),
    perl: editsInPlace("-e="),
    uniq: changes("write", "-fsw=", 1),
    sort: writesTo("-kto= --output=", "-o --output"),
    curl: writesTo("-odHXu= --output=", "-o --output"),
    wget: writesTo("-O= --output-document=", "-O --output-document"),
    tar: archives,
    zip: archives,
  }),
);

/** The files that well-known programs change or copy. This never approves a command; it only finds objections. */
export const writerTouches = (program: string, args: Word[]): Touch[] => WRITERS.get(program)?.(args) ?? [];
