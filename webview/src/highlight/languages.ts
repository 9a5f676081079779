import { baseName } from "../ui/paths.ts";

/** The other names and file extensions that each grammar serves. */
const aliases = {
  c: ["h"],
  cpp: ["c++", "cc", "cxx", "hpp"],
  csharp: ["cs", "c#"],
  css: [],
  dart: [],
  diff: ["patch"],
  docker: ["dockerfile"],
  go: ["golang"],
  groovy: ["gradle"],
  hcl: ["tf", "terraform"],
  html: ["htm", "vue", "svelte"],
  ini: ["properties", "env"],
  java: [],
  jsonc: ["json", "json5", "jsonl"],
  kotlin: ["kt", "kts"],
  lua: [],
  make: ["makefile", "mk"],
  markdown: ["md"],
  php: [],
  powershell: ["ps1", "pwsh"],
  proto: ["protobuf"],
  python: ["py", "pyi"],
  ruby: ["rb"],
  rust: ["rs"],
  scala: ["sbt"],
  scss: ["less"],
  shellscript: ["sh", "bash", "zsh", "shell", "console"],
  sql: [],
  swift: [],
  toml: [],
  tsx: ["jsx"],
  typescript: ["ts", "mts", "cts", "js", "mjs", "cjs", "javascript"],
  xml: ["svg", "iml"],
  yaml: ["yml"],
} satisfies Record<string, string[]>;

export type Grammar = keyof typeof aliases;

const grammarsByName = new Map(
  Object.entries(aliases).flatMap(([grammar, names]) => [grammar, ...names].map((name) => [name, grammar as Grammar])),
);

export function grammarNamed(name: string): Grammar | undefined {
  return grammarsByName.get(name.toLowerCase());
}

export function grammarOfFile(path: string): Grammar | undefined {
  const name = baseName(path);
  return grammarNamed(name.slice(name.lastIndexOf(".") + 1));
}
